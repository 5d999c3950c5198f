"""Forecasts and their losses, to read; and hiding a rationale."""

from typing import Any

import numpy as np
from django.contrib import admin, messages
from django.db.models import F, QuerySet, Sum
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tournament.actions.forecasts import hide_rationale
from tournament.admin.access import tournaments_in_view
from tournament.admin.base import CandorAdmin, badge, link, page_url
from tournament.admin.filters import Choice
from tournament.formats import NO_VALUE, loss, percent, written
from tournament.models import Forecast, Participant, Question, Rationale
from tournament.queries.leaderboard import question_scores
from tournament.visibility import forecasts_revealed, revealed_questions
from tournament.web import is_id

NEWEST = 1000


def subject(request: HttpRequest) -> Participant | Question | None:
    """The person or the question whose forecasts are listed, if there is one."""
    mine = tournaments_in_view(request)
    if pk := request.GET.get("participant"):
        return get_object_or_404(Participant, tournament__in=mine, pk=pk if is_id(pk) else None)
    if pk := request.GET.get("question"):
        return get_object_or_404(Question, tournament__in=mine, pk=pk if is_id(pk) else None)
    return None


def newest(request: HttpRequest) -> QuerySet[Forecast]:
    """The last to be stored, as no page could count or sort them all."""
    questions = Question.objects.filter(tournament__in=tournaments_in_view(request))
    total = questions.aggregate(total=Sum("forecast_count", default=0))["total"]
    # Adding 0 keeps the database off the index by question, so it reads back from the end and stops early.
    latest = Forecast.objects.alias(asked=F("question_id") + 0).filter(asked__in=questions.values("pk"))
    return Forecast.objects.filter(pk__in=latest.order_by("-pk")[: min(total, NEWEST)])


def carried(name: str) -> type[Choice]:
    """A parameter that `subject` reads, for Django's list to allow and keep."""
    return type("Carried", (Choice,), {"title": name, "parameter_name": name})


class RationaleChoice(Choice):
    title = _("Rationale")
    parameter_name = "rationale"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("shown", _("Shown")), ("hidden", _("Hidden"))]

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(rationale__hidden=value == "hidden", question__in=revealed_questions())


@admin.register(Forecast)
class ForecastAdmin(CandorAdmin):
    actions = ["hide", "show"]
    change_list_template = "admin/forecasts.html"
    list_display_links = None
    list_filter = [carried("tournament"), carried("question"), carried("participant"), RationaleChoice]
    list_select_related = ()
    ordering = ["-at", "-pk"]
    search_fields = ["participant__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Forecast]:
        owner = subject(request)
        forecasts = owner.forecasts.all() if owner else newest(request)
        # Not joined: the database would carry every question's text through the sort.
        return forecasts.prefetch_related(
            "participant", "rationale", "question__resolution", "question__tournament__board"
        )

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns = {"participant": "who", "question": "about"}
        varying = [column for parameter, column in columns.items() if not request.GET.get(parameter)]
        return [*varying, "numbers", "made", "cost", "note"]

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        owner = subject(request)
        return {"subject": owner, "tournament": owner.tournament} if owner else {"newest": NEWEST}

    @admin.display(description=_("participant"))
    def who(self, forecast: Forecast) -> str:
        return link(page_url(forecast.participant, "change"), forecast.participant.name)

    @admin.display(description=_("question"))
    def about(self, forecast: Forecast) -> str:
        return link(page_url(forecast.question, "change"), forecast.question.text)

    @admin.display(description=_("forecast"))
    def numbers(self, forecast: Forecast) -> str:
        if not forecasts_revealed(forecast.question):
            return badge(_("Hidden until the close"))
        if forecast.withdrawn:
            return badge(_("Withdrawn"))
        chances = list(zip(forecast.question.outcomes, forecast.probabilities.tolist(), strict=True))
        shown = chances[1:] if forecast.question.is_binary else chances
        return ", ".join(f"{label} {percent(chance)}" for label, chance in shown)

    @admin.display(description=_("made"), ordering="at")
    def made(self, forecast: Forecast) -> str:
        when = written(forecast.time, forecast.question.tournament.zone) if forecast.time else _("Imported")
        return format_html("{} {}", when, badge(_("Late"), "warning") if forecast.late else "")

    @admin.display(description=_("their loss on the question"))
    def cost(self, forecast: Forecast) -> str:
        question = forecast.question
        scores = question.resolution_id and question_scores(question.tournament).get(question.resolution_id)
        if not scores or forecast.participant.disqualified:
            return NO_VALUE
        found = np.flatnonzero(scores.participants == forecast.participant_id)
        return loss(scores.losses[found[0]] if len(found) else scores.fill)

    @admin.display(description=_("rationale"))
    def note(self, forecast: Forecast) -> str:
        if not (forecasts_revealed(forecast.question) and hasattr(forecast, "rationale")):
            return NO_VALUE
        rationale = forecast.rationale
        return format_html("{} {}", badge(_("Hidden"), "error") if rationale.hidden else "", rationale.text)

    @admin.action(description=_("Hide their rationales"))
    def hide(self, request: HttpRequest, queryset: QuerySet[Forecast]) -> None:
        messages.success(request, _("Rationales hidden: %d.") % _set_hidden(queryset, hidden=True))

    @admin.action(description=_("Show their rationales"))
    def show(self, request: HttpRequest, queryset: QuerySet[Forecast]) -> None:
        messages.success(request, _("Rationales shown: %d.") % _set_hidden(queryset, hidden=False))


def _set_hidden(forecasts: QuerySet[Forecast], hidden: bool) -> int:
    rationales = Rationale.objects.filter(forecast__in=forecasts.filter(question__in=revealed_questions()))
    for rationale in rationales:
        hide_rationale(rationale, hidden)
    return len(rationales)
