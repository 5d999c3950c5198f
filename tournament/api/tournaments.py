"""Tournaments and their leaderboards."""

from typing import Annotated

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from scoring.timeline import Skips
from scoring.uncertainty import RankLuck
from tournament.api.access import ANYONE, READERS, TOKEN_OPTIONAL, SiteRequest, TournamentRequest
from tournament.api.errors import replies
from tournament.api.wire import Paging, ShortPaging, long_reply
from tournament.models import CrowdDisplay, Tournament, Visibility
from tournament.queries.leaderboard import Row, leaderboard
from tournament.queries.luck import rank_luck
from tournament.visibility import readable_tournaments

router = Router(auth=READERS, tags=["Tournaments"])


class LossReply(BaseModel):
    name: str
    formula: str
    floor: float = Field(description="The lowest probability allowed on any outcome.")


class TournamentReply(BaseModel):
    slug: str
    title: str
    description: str = Field(description="Markdown.")
    time_zone: str
    visibility: Visibility
    crowd_display: CrowdDisplay
    loss: LossReply
    skips: Skips = Field(description="What a skipped question costs.")
    coverage: float = Field(description="Under `omit`, the share of the weight to answer for a rank.")


class BoardFilters(ShortPaging):
    search: str = Field("", max_length=200, description="Part of a name.")
    group: str = Field("", max_length=200)
    bots: bool | None = Field(None, description="True for bots alone, false for people alone.")


class BoardRow(TypedDict):
    rank: Annotated[
        int | None, Field(description="Null if too few questions were answered. Filters never change it.")
    ]
    participant: str
    mean_loss: float
    answered: int
    rank_interval: Annotated[
        tuple[int, int] | None,
        Field(
            description="Holds the rank in 90% of resamples of the questions. Null before five are resolved."
        ),
    ]
    first_share: Annotated[
        float | None, Field(description="The share of those resamples in which they come first.")
    ]
    answered_mean_loss: Annotated[float, Field(description="The mean over the answered questions alone.")]
    movement: Annotated[int | None, Field(description="Places gained with the latest resolution.")]
    group: str
    bot: bool
    organiser: bool


class BoardReply(TypedDict):
    count: Annotated[int, Field(description="How many rows match the filters, on all pages.")]
    items: list[BoardRow]
    resolved: Annotated[int, Field(description="How many questions count.")]
    provisional: Annotated[bool, Field(description="Whether any question is still to be resolved.")]
    uniform_mean_loss: Annotated[float | None, Field(description="The score of always giving an even guess.")]
    crowd_mean_loss: Annotated[float | None, Field(description="The score of the mean forecast.")]
    you: Annotated[BoardRow | None, Field(description="Your token's row, wherever it is on the board.")]


@router.get(
    "",
    response=replies(list[TournamentReply]),
    auth=ANYONE,
    url_name="tournaments",
    openapi_extra=TOKEN_OPTIONAL,
)
def list_tournaments(request: SiteRequest, paging: Query[Paging]) -> list[TournamentReply]:
    """Newest first. A private one is listed only for its members."""
    tournaments = readable_tournaments(request.auth).select_related("board__loss")
    return [_shown(tournament) for tournament in tournaments[paging.page]]


@router.get("/{slug}", response=replies(TournamentReply), url_name="tournament", openapi_extra=TOKEN_OPTIONAL)
def read_tournament(request: TournamentRequest, slug: str) -> TournamentReply:
    return _shown(request.auth.tournament)


@router.get(
    "/{slug}/leaderboard", response=replies(BoardReply), url_name="leaderboard", openapi_extra=TOKEN_OPTIONAL
)
def read_leaderboard(request: TournamentRequest, slug: str, filters: Query[BoardFilters]) -> HttpResponse:
    """Lowest mean loss first."""
    viewer = request.auth
    board, luck = leaderboard(viewer.tournament), rank_luck(viewer.tournament)
    rows = board.rows(filters.search, filters.group, filters.bots)
    own = board.row_of(viewer.entry.pk) if viewer.entry else None
    reply = BoardReply(
        count=len(rows),
        items=[_row(row, luck) for row in rows[filters.page]],
        resolved=board.resolved,
        provisional=board.provisional,
        uniform_mean_loss=board.uniform_mean,
        crowd_mean_loss=board.crowd_mean,
        you=_row(own, luck) if own else None,
    )
    return long_reply(reply)


def _shown(tournament: Tournament) -> TournamentReply:
    loss, rules = tournament.board.loss, tournament.board.rules
    return TournamentReply(
        slug=tournament.slug,
        title=tournament.title,
        description=tournament.description,
        time_zone=tournament.time_zone,
        visibility=Visibility(tournament.visibility),
        crowd_display=CrowdDisplay(tournament.crowd_display),
        loss=LossReply(name=loss.name, formula=loss.formula, floor=float(loss.floor)),
        skips=rules.skips,
        coverage=rules.coverage,
    )


def _row(row: Row, luck: RankLuck | None) -> BoardRow:
    drawn = luck.get(row.participant_id) if luck else None
    return BoardRow(
        rank=row.rank,
        participant=row.name,
        mean_loss=row.mean_loss,
        answered=row.answered,
        rank_interval=(drawn.low, drawn.high) if drawn else None,
        first_share=drawn.first if drawn else None,
        answered_mean_loss=row.answered_mean,
        movement=row.movement,
        group=row.group,
        bot=row.is_bot,
        organiser=row.is_organiser,
    )
