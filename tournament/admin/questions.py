"""The list of questions."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tournament.actions.questions import save_questions
from tournament.admin import question_form, resolving
from tournament.admin.access import chosen_tournament, tournaments_in_view
from tournament.admin.base import CandorAdmin, badge, link, list_url, page_url
from tournament.admin.filters import Choice, TournamentChoice
from tournament.formats import NO_VALUE, written
from tournament.models import Question, State, Tournament
from tournament.models.questions import state_filters
from tournament.queries.states import state_counts, state_order
from tournament.web import signed_in

# What needs an organiser comes first.
STATE_LABELS = {
    State.CLOSED: _("To resolve"),
    **{
        state: state.label
        for state in (State.OPEN, State.UPCOMING, State.DRAFT, State.RESOLVED, State.ANNULLED)
    },
}


class StateChoice(Choice):
    title = _("State")
    parameter_name = "state"

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(state_filters()[State(value)]) if value in State.values else queryset.none()


@admin.register(Question)
class QuestionAdmin(CandorAdmin):
    pages = {
        "add": question_form.add,
        "change": question_form.change,
        "delete": question_form.delete,
        "resolve": resolving.resolve,
        "annul": resolving.annul,
        "undo": resolving.undo,
        "close": resolving.close,
        "reopen": resolving.reopen,
    }
    actions = ["publish"]
    change_list_template = "admin/questions.html"
    list_display_links = ["text"]
    list_filter = [TournamentChoice, StateChoice]
    list_select_related = ["resolution"]
    search_fields = ["text", "key"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Question]:
        questions = Question.objects.filter(tournament__in=tournaments_in_view(request))
        return questions.defer("description").prefetch_related("tournament")

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [state_order(STATE_LABELS).asc(), "pk"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        where = [] if chosen_tournament(request) else ["contest"]
        return ["text", *where, "status", "deadline", "forecaster_count", "forecasts_made", "next_step"]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return super().get_actions(request) if self.get_queryset(request).filter(draft=True).exists() else {}

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        counts = self.get_queryset(request).aggregate(**state_counts())
        states = [(state.value, label, counts[f"{state}_count"]) for state, label in STATE_LABELS.items()]
        return {"counts": counts, "states": states}

    @admin.display(description=_("tournament"))
    def contest(self, question: Question) -> str:
        return question.tournament.title

    @admin.display(description=_("state"))
    def status(self, question: Question) -> str:
        state = question.state
        return format_html("{} {}", badge(STATE_LABELS[state], state), question.outcome or "")

    @admin.display(description=_("cutoff"), ordering="closes")
    def deadline(self, question: Question) -> str:
        return written(question.cutoff, question.tournament.zone) if question.cutoff else NO_VALUE

    @admin.display(description=_("forecasts"), ordering="forecast_count")
    def forecasts_made(self, question: Question) -> str:
        url = list_url("forecast", tournament=question.tournament.slug, question=question.pk)
        return link(url, question.forecast_count) if question.forecast_count else "0"

    @admin.display(description=_("next step"))
    def next_step(self, question: Question) -> str:
        if question.state not in (State.OPEN, State.CLOSED):
            return ""
        tone = "secondary" if question.state == State.OPEN else ""
        url = page_url(question, "resolve")
        return format_html('<a class="button small {}" href="{}">{}</a>', tone, url, _("Resolve"))

    @admin.action(description=_("Publish the selected drafts"))
    def publish(self, request: HttpRequest, queryset: QuerySet[Question]) -> None:
        for tournament in Tournament.objects.filter(pk__in=queryset.order_by().values("tournament")):
            drafts = list(tournament.questions.filter(pk__in=queryset.order_by().values("pk"), draft=True))
            for question in drafts:
                question.draft = False
            try:
                save_questions(tournament, signed_in(request), drafts)
            except ValidationError as refusal:
                messages.error(request, " ".join(refusal.messages))
            else:
                text = ngettext("Published %d question.", "Published %d questions.", len(drafts))
                messages.success(request, text % len(drafts))
