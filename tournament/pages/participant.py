"""One person's page: their rank, how their mean adds up, and how well calibrated they are."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.calibration import Confidence
from tournament.charts.participant import FIGURES
from tournament.leaderboard import leaderboard
from tournament.luck import rank_luck
from tournament.models import Participant, Timing
from tournament.pages.images import svg_response
from tournament.pages.reports import in_brief
from tournament.record import Record, record_of
from tournament.templatetags.candor import percent
from tournament.visibility import Viewer, revealed_questions, viewer_of

QUESTIONS_PER_PAGE = 50


@require_safe
def participant(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    tournament, entry = viewer.tournament, _entry(viewer, pk)
    board = leaderboard(tournament)
    context: dict[str, Any] = {"tournament": tournament, "viewer": viewer, "entry": entry, "board": board}
    if row := board.row_of(pk):
        record, luck = record_of(tournament, pk), rank_luck(tournament)
        context |= {
            "row": row,
            "ranked": (board.standings.entries["rank"] > 0).sum(),
            "luck": luck and luck.get(pk),
            "record": record,
            "figures": {name: figure(record) for name, figure in FIGURES.items()},
            "advice": record.calibration and advice(record.calibration.confidence),
            **_table(request, record),
        }
    return render(request, "tournament/participant.html", context)


@require_safe
def participant_chart(request: HttpRequest, slug: str, pk: int, chart: str) -> HttpResponseBase:
    tournament = viewer_of(request.user, slug).tournament
    if chart not in FIGURES or not leaderboard(tournament).row_of(pk):
        raise Http404
    figure = FIGURES[chart](record_of(tournament, pk))
    return svg_response(request, figure.plot if figure else None)


def advice(confidence: Confidence) -> str:
    words = {"chance": percent(confidence.chance, 0), "frequency": percent(confidence.frequency, 0)}
    if confidence.bias > 0:
        return (
            _(
                "Try being less sure: the favourite outcome was given %(chance)s on average, "
                "but happened only %(frequency)s of the time."
            )
            % words
        )
    if confidence.bias < 0:
        return (
            _(
                "Try being bolder: the favourite outcome was given only %(chance)s on average, "
                "but happened %(frequency)s of the time."
            )
            % words
        )
    return ""


def _entry(viewer: Viewer, pk: int) -> Participant:
    """Someone who is only on the roster, or whose forecasts are all still hidden, has no page for others."""
    entry = get_object_or_404(viewer.tournament.participants, pk=pk)
    own = entry == viewer.entry
    if not (own or viewer.organises or revealed_questions().filter(forecasts__participant=entry).exists()):
        raise Http404
    return entry


def _table(request: HttpRequest, record: Record) -> dict[str, Any]:
    newest_first = range(len(record))[::-1]
    page = Paginator(newest_first, QUESTIONS_PER_PAGE).get_page(request.GET.get("page"))
    lines = record.lines([*page])
    return {
        "page": page,
        "lines": [(line, in_brief(line.question, line.forecast)) for line in lines],
        "has_averaged": any(line.question.timing == Timing.AVERAGED for line in lines),
        "other_weight": record.weight - sum(line.counted_weight for line in lines),
        "other_total": record.total - sum(line.weighted_loss for line in lines),
    }
