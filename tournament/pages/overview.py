"""A tournament's front page, which lists its questions, and its public log."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, Count, F, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.models import State
from tournament.models.questions import QuestionQuerySet, state_filters
from tournament.pages.progress import standing_forecasts, unanswered
from tournament.queries.leaderboard import leaderboard
from tournament.visibility import Viewer, viewer_of

LISTED_STATES = [State.OPEN, State.CLOSED, State.RESOLVED, State.ANNULLED]
QUESTIONS_PER_PAGE = 30
LINES_PER_PAGE = 50
LEADERS = 5


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    counts = _counts(viewer)
    state = next((state for state in counts if state == request.GET.get("state")), None)
    search = request.GET.get("q", "").replace("\0", "").strip()[:200]
    page = Paginator(_listed(viewer, state, search), QUESTIONS_PER_PAGE).get_page(request.GET.get("page"))
    standing = standing_forecasts(viewer, [*page])
    context = {
        "tournament": viewer.tournament,
        "viewer": viewer,
        "counts": counts.items(),
        "total": sum(counts.values()),
        "open_count": counts.get(State.OPEN, 0),
        "unanswered_count": unanswered(viewer).count() if viewer.may_forecast else None,
        "state": state,
        "search": search,
        "searchable": sum(counts.values()) > QUESTIONS_PER_PAGE,
        "page": page,
        "rows": [(question, standing.get(question.pk)) for question in page],
    }
    return render(request, "tournament/overview.html", context | _leaders(viewer))


@require_safe
def log_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    page = Paginator(viewer.log(), LINES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"tournament": viewer.tournament, "viewer": viewer, "page": page}
    return render(request, "tournament/log.html", context)


def _leaders(viewer: Viewer) -> dict[str, Any]:
    """The top of the board, and the viewer wherever they stand."""
    board = leaderboard(viewer.tournament)
    leaders = [row for row in board.rows()[:LEADERS] if row.rank]
    own_row = board.row_of(viewer.entry.pk) if viewer.entry else None
    if own_row and own_row not in leaders:
        leaders.append(own_row)
    return {"leaders": leaders, "own_row": own_row}


def _counts(viewer: Viewer) -> dict[State, int]:
    """How many questions are in each state that has any."""
    filters = state_filters()
    counted = viewer.questions().aggregate(
        **{state.value: Count("pk", filter=filters[state]) for state in LISTED_STATES}
    )
    return {state: counted[state] for state in LISTED_STATES if counted[state]}


def _listed(viewer: Viewer, state: State | None, search: str) -> QuestionQuerySet:
    """Open questions first, by deadline; then those that wait; then the newest resolutions."""
    filters = state_filters()
    questions = viewer.questions().defer("description").filter(filters[state] if state else Q())
    if search:
        questions = questions.filter(Q(text__icontains=search) | Q(key__iexact=search))
    stage = Case(*(When(filters[listed], then=place) for place, listed in enumerate(LISTED_STATES)))
    return questions.order_by(stage, F("resolution_id").desc(), F("closes").asc(nulls_last=True), "pk")
