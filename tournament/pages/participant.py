"""One person's page: their rank, how their mean adds up, and how well calibrated they are."""

from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from scoring.calibration import Confidence
from scoring.standings import UNRANKED
from tournament.charts.participant import FIGURES
from tournament.formats import NO_VALUE, loss, percent
from tournament.models import Timing, Tournament
from tournament.pages.forecast_cell import in_brief
from tournament.pages.images import image_policy, svg_response
from tournament.queries.leaderboard import leaderboard
from tournament.queries.luck import rank_luck
from tournament.queries.record import Line, Record, record_of
from tournament.visibility import viewer_of
from tournament.web import page_of

QUESTIONS_PER_PAGE = 50


@require_safe
def participant(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    viewer = viewer_of(request.user, slug)
    tournament, entry = viewer.tournament, viewer.participant(pk)
    board = leaderboard(tournament)
    context: dict[str, Any] = {"tournament": tournament, "viewer": viewer, "entry": entry, "board": board}
    if row := board.row_of(pk):
        record, luck = record_of(tournament, pk), rank_luck(tournament)
        context |= {
            "row": row,
            "ranked": (board.standings.entries["rank"] != UNRANKED).sum(),
            "luck": luck and luck.get(pk),
            "record": record,
            "figures": {name: figure(record) for name, figure in FIGURES.items()},
            "advice": record.calibration and advice(record.calibration.confidence),
            **_table(request, tournament, record),
        }
    return render(request, "tournament/participant.html", context)


@require_safe
@image_policy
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


def _table(request: HttpRequest, tournament: Tournament, record: Record) -> dict[str, Any]:
    newest_first = range(len(record))[::-1]
    page = page_of(request, newest_first, QUESTIONS_PER_PAGE)
    positions = [*page]
    lines = record.lines(positions)
    return {
        "page": page,
        "lines": [_cells(line, tournament) for line in lines],
        "has_averaged": any(line.question.timing == Timing.AVERAGED for line in lines),
        "other_weight": np.delete(record.weights, positions).sum(),
        "other_total": np.delete(record.weights * record.losses, positions).sum(),
    }


def _cells(line: Line, tournament: Tournament) -> dict[str, str | None]:
    """On a phone, `summary` stands in for the columns that do not fit."""
    counted = line.counted_weight > 0
    numbers = {
        "crowd": loss(line.crowd),
        "loss": loss(line.loss) if counted else NO_VALUE,
        "weight": f"{line.counted_weight:.7g}",
        "weighted_loss": loss(line.weighted_loss) if counted else _("not counted"),
    }
    return {
        **numbers,
        "url": reverse("question", args=[tournament.slug, line.question.key]),
        "text": line.question.text,
        "outcome": line.question.outcome,
        "forecast": _forecast(line),
        "summary": _("Loss %(loss)s, crowd %(crowd)s, weight %(weight)s") % numbers,
    }


def _forecast(line: Line) -> str:
    if line.forecast is None:
        return format_html('<span class="badge warning">{}</span>', _("skipped"))
    report = in_brief(line.question, line.forecast)
    if line.forecasts == 1 and line.share == 1:
        return report
    held = ngettext(
        "Stood for %(share)s of the window.",
        "The last of %(count)d, which stood for %(share)s of the window in all.",
        line.forecasts,
    ) % {"count": line.forecasts, "share": percent(line.share, 0)}
    return format_html('{}<div class="muted small">{}</div>', report, held)
