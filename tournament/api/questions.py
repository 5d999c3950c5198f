"""Reading questions."""

from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef
from django.utils.translation import gettext as _
from ninja import Query, Router
from pydantic import BaseModel, Field

from tournament.api.access import READERS, TOKEN_OPTIONAL, TournamentRequest
from tournament.api.errors import replies
from tournament.api.wire import Paging
from tournament.models import Forecast, Question, State, Timing
from tournament.queries.crowd import visible_crowd
from tournament.visibility import SMALLEST_LIVE_CROWD, Viewer

router = Router(auth=READERS, tags=["Questions"])


class QuestionFilters(Paging):
    state: State | None = Field(None, description="Only organisers see `draft` and `upcoming` questions.")
    unanswered: bool = Field(False, description="Only those on which your token has no standing forecast.")


class QuestionReply(BaseModel):
    key: str
    text: str
    description: str = Field(description="Markdown.")
    outcomes: list[str] = Field(description="No and Yes, on a binary question.")
    state: State
    cutoff: datetime | None = Field(description="Forecasts count only before this. Null if not yet set.")
    timing: Timing
    floor: float = Field(description="The lowest probability allowed on any outcome.")
    opens: datetime | None
    closes: datetime | None = Field(description="The planned close.")
    weight: float
    outcome: str | None = Field(description="What happened, once resolved.")
    known_at: datetime | None
    forecasters: int = Field(description="How many people have forecast.")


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
def list_questions(
    request: TournamentRequest, slug: str, filters: Query[QuestionFilters]
) -> list[QuestionReply]:
    """In the order in which they were added."""
    viewer = request.auth
    questions = viewer.previewable().in_state(filters.state) if filters.state else viewer.previewable()
    if filters.unanswered and viewer.entry:
        unanswered = Forecast.objects.none_standing(question=OuterRef("pk"), participant=viewer.entry)
        questions = questions.filter(unanswered)
    return [shown(viewer, question) for question in questions[filters.page]]


@router.get(
    "/{slug}/questions/{key}",
    response=replies(QuestionReply),
    url_name="question",
    openapi_extra=TOKEN_OPTIONAL,
)
def read_question(request: TournamentRequest, slug: str, key: str) -> QuestionReply:
    return shown(request.auth, request.auth.question(key))


@router.get(
    "/{slug}/questions/{key}/crowd",
    response=replies(CrowdReply, 403),
    url_name="crowd",
    openapi_extra=TOKEN_OPTIONAL,
)
def read_crowd(request: TournamentRequest, slug: str, key: str) -> CrowdReply:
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
    return QuestionReply(
        key=question.key,
        text=question.text,
        description=question.description,
        outcomes=question.outcomes,
        state=question.state,
        cutoff=question.cutoff,
        timing=Timing(question.timing),
        floor=float(viewer.tournament.board.loss.floor),
        opens=question.opens,
        closes=question.closes,
        weight=question.weight,
        outcome=question.outcome,
        known_at=question.resolution.known_at if question.resolution else None,
        forecasters=question.forecaster_count,
    )
