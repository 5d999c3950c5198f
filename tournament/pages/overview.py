"""A tournament's front page, which lists its questions."""

from typing import Any

from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournament.models import State
from tournament.models.questions import QuestionQuerySet, state_filters
from tournament.queries.leaderboard import leaderboard
from tournament.queries.progress import standing_forecasts, unanswered
from tournament.queries.states import state_counts, state_order
from tournament.visibility import Viewer, viewer_of
from tournament.web import page_of, search_text

LISTED_STATES = [State.OPEN, State.CLOSED, State.RESOLVED, State.ANNULLED]
QUESTIONS_PER_PAGE = 30
LEADERS = 5


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    counts = _counts(viewer)
    state = next((state for state in counts if state == request.GET.get("state")), None)
    search = search_text(request, "q")
    page = page_of(request, _listed(viewer, state, search), QUESTIONS_PER_PAGE)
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
    counted = viewer.questions().aggregate(**state_counts(LISTED_STATES))
    return {state: count for state in LISTED_STATES if (count := counted[f"{state}_count"])}


def _listed(viewer: Viewer, state: State | None, search: str) -> QuestionQuerySet:
    """Open questions first, by deadline; then those that wait; then the newest resolutions."""
    questions = viewer.questions().defer("description").filter(state_filters()[state] if state else Q())
    if search:
        questions = questions.filter(Q(text__icontains=search) | Q(key__iexact=search))
    stage = state_order(LISTED_STATES)
    return questions.order_by(stage, F("resolution_id").desc(), F("closes").asc(nulls_last=True), "pk")
