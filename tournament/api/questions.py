"""Reading questions."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from django.core.exceptions import PermissionDenied
from django.db.models import Case, OuterRef, QuerySet, Value, When
from django.http import HttpResponse
from django.utils.translation import gettext as _
from ninja import Query, Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from tournament.api.access import READERS, TOKEN_OPTIONAL, TournamentRequest
from tournament.api.errors import replies
from tournament.api.wire import Key, Paging, long_reply
from tournament.models import Forecast, Question, State, Timing
from tournament.models.questions import cutoff_from, state_filters
from tournament.queries.crowd import visible_crowd
from tournament.visibility import SMALLEST_LIVE_CROWD, Viewer

router = Router(auth=READERS, tags=["Questions"])


class QuestionFilters(Paging):
    state: State | None = Field(None, description="Only organisers see `draft` and `upcoming` questions.")
    unanswered: bool = Field(False, description="Only those on which your token has no standing forecast.")


class QuestionReply(TypedDict):
    key: str
    text: str
    description: Annotated[str, Field(description="Markdown.")]
    outcomes: Annotated[list[str], Field(description="No and Yes, on a binary question.")]
    state: State
    cutoff: Annotated[
        datetime | None, Field(description="Forecasts count only before this. Null if not yet set.")
    ]
    timing: Timing
    floor: Annotated[float, Field(description="The lowest probability allowed on any outcome.")]
    opens: datetime | None
    closes: Annotated[datetime | None, Field(description="The planned close.")]
    weight: float
    outcome: Annotated[str | None, Field(description="What happened, once resolved.")]
    known_at: datetime | None
    forecasters: Annotated[int, Field(description="How many people have forecast.")]


class CrowdReply(BaseModel):
    forecasters: int = Field(description="How many forecasts stood when it last moved, or at the cutoff.")
    probability: float | None = Field(description="The chance of Yes, on a binary question.")
    probabilities: dict[str, float] | None = Field(description="Their mean. Null if there are none.")


@router.get(
    "/{slug}/questions",
    response=replies(list[QuestionReply]),
    url_name="questions",
    openapi_extra=TOKEN_OPTIONAL,
)
def list_questions(request: TournamentRequest, slug: str, filters: Query[QuestionFilters]) -> HttpResponse:
    """In the order in which they were added."""
    viewer = request.auth
    questions = viewer.previewable().in_state(filters.state) if filters.state else viewer.previewable()
    if filters.unanswered and viewer.entry:
        unanswered = Forecast.objects.none_standing(question=OuterRef("pk"), participant=viewer.entry)
        questions = questions.filter(unanswered)
    return long_reply(_listed(viewer, questions, filters.page))


@router.get(
    "/{slug}/questions/{key}",
    response=replies(QuestionReply),
    url_name="question",
    openapi_extra=TOKEN_OPTIONAL,
)
def read_question(request: TournamentRequest, slug: str, key: Key) -> QuestionReply:
    return shown(request.auth, request.auth.question(key))


@router.get(
    "/{slug}/questions/{key}/crowd",
    response=replies(CrowdReply, 403),
    url_name="crowd",
    openapi_extra=TOKEN_OPTIONAL,
)
def read_crowd(request: TournamentRequest, slug: str, key: Key) -> CrowdReply:
    """Refused with 403 while the tournament's `crowd_display` hides it, or too few have forecast."""
    viewer, question = request.auth, request.auth.question(key)
    crowd = visible_crowd(viewer, question)
    if crowd is None:
        message = _(
            "The crowd is hidden. It shows %(when)s, and before the close needs %(fewest)d forecasters."
        )
        when = viewer.tournament.get_crowd_display_display().lower()
        raise PermissionDenied(message % {"when": when, "fewest": SMALLEST_LIVE_CROWD})
    if not crowd.forecasters:
        return CrowdReply(forecasters=0, probability=None, probabilities=None)
    return CrowdReply(
        forecasters=crowd.forecasters,
        probability=crowd.probabilities[1] if question.is_binary else None,
        probabilities=dict(zip(question.outcomes, crowd.probabilities, strict=True)),
    )


def shown(viewer: Viewer, question: Question) -> QuestionReply:
    """The question as it is now stored."""
    return _listed(viewer, Question.objects.filter(pk=question.pk), slice(1))[0]


def _listed(viewer: Viewer, questions: QuerySet[Question], page: slice) -> list[QuestionReply]:
    """From bare values, as thousands of model instances would take three times as long."""
    state = Case(*(When(condition, then=Value(name.value)) for name, condition in state_filters().items()))
    rows = questions.values(
        *("key", "text", "description", "outcomes", "timing", "opens", "closes", "closed_at", "weight"),
        *("forecaster_count", "resolution__outcome", "resolution__known_at"),
        current=state,
    )
    floor = float(viewer.tournament.board.loss.floor)
    return [_reply(row, floor) for row in rows[page]]


def _reply(row: Mapping[str, Any], floor: float) -> QuestionReply:
    outcome, known_at = row["resolution__outcome"], row["resolution__known_at"]
    return {
        "key": row["key"],
        "text": row["text"],
        "description": row["description"],
        "outcomes": row["outcomes"],
        "state": row["current"],
        "cutoff": cutoff_from(row["closes"], row["closed_at"], known_at),
        "timing": row["timing"],
        "floor": floor,
        "opens": row["opens"],
        "closes": row["closes"],
        "weight": row["weight"],
        "outcome": None if outcome is None else row["outcomes"][outcome],
        "known_at": known_at,
        "forecasters": row["forecaster_count"],
    }
