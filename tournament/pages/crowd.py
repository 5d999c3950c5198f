"""The part of a question's page that is about everyone else."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.views.decorators.http import require_safe

from tournament.charts.question import crowd_figure, main_outcome, spread_figure
from tournament.models import Question
from tournament.pages.forecast_cell import in_brief
from tournament.pages.images import image_policy, svg_response
from tournament.queries.answers import Answers, visible_answers
from tournament.queries.crowd import may_see_crowd, visible_crowd
from tournament.visibility import SMALLEST_LIVE_CROWD, Viewer, viewer_of
from tournament.web import page_of

PEOPLE_PER_PAGE = 25


def crowd_section(request: HttpRequest, viewer: Viewer, question: Question) -> dict[str, Any]:
    """What partials/crowd.html needs, as `crowd`."""
    tournament = viewer.tournament
    section: dict[str, Any] = {"smallest": SMALLEST_LIVE_CROWD}
    if crowd := visible_crowd(viewer, question):
        means = list(zip(question.outcomes, crowd.probabilities, strict=True))
        section |= {
            "forecasters": crowd.forecasters,
            "means": means[1:] if question.is_binary else means,
            "over_time": crowd_figure(question, crowd, tournament.zone),
            "over_time_url": reverse("crowd_chart", args=[tournament.slug, question.key]),
        }
    else:
        section["too_few"] = may_see_crowd(viewer, question)
    if answers := visible_answers(viewer, question):
        section |= _everyone(request, viewer, question, answers)
    return section


def _everyone(request: HttpRequest, viewer: Viewer, question: Question, answers: Answers) -> dict[str, Any]:
    has_rationales = answers.rationales().exists()
    filtered = has_rationales and "rationales" in request.GET
    order = answers.order(main_outcome(question, answers), with_rationale=filtered)
    page = page_of(request, range(len(order)), PEOPLE_PER_PAGE)
    spread = spread_figure(question, answers)
    return {
        "revealed": True,
        "spread": spread,
        "spread_url": reverse("spread_chart", args=[viewer.tournament.slug, question.key]),
        "quartiles": spread
        and not question.is_binary
        and [*zip(question.outcomes, answers.quartiles, strict=True)],
        "scores": answers.scores,
        "own_loss": answers.loss_of(viewer.entry.pk) if viewer.entry else None,
        "has_rationales": has_rationales,
        "filtered": filtered,
        "page": page,
        "answers": [(one, in_brief(question, one.forecast)) for one in answers.at(order[[*page]])],
    }


@require_safe
@image_policy
def crowd_chart(request: HttpRequest, slug: str, key: str) -> HttpResponseBase:
    viewer = viewer_of(request.user, slug)
    question = viewer.question(key)
    crowd = visible_crowd(viewer, question)
    figure = crowd_figure(question, crowd, viewer.tournament.zone) if crowd else None
    return svg_response(request, figure.plot if figure else None)


@require_safe
@image_policy
def spread_chart(request: HttpRequest, slug: str, key: str) -> HttpResponseBase:
    viewer = viewer_of(request.user, slug)
    question = viewer.question(key)
    answers = visible_answers(viewer, question)
    figure = spread_figure(question, answers) if answers else None
    return svg_response(request, figure.plot if figure else None)
