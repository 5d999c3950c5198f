"""A tournament's participants: their groups, who has not answered, and disqualifying."""

import math
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from tournament.actions.groups import set_group
from tournament.actions.participants import save_participant
from tournament.actions.rules import REASON_LENGTH, set_disqualified
from tournament.admin.access import actor, chosen_tournament, tournaments_in_view
from tournament.admin.base import CandorAdmin, Choice, TournamentChoice, badge, is_id, list_url, page_url
from tournament.admin.forms import EditForm, Form, field_of, form_page, posted, succeeds
from tournament.clock import to_micros
from tournament.models import Forecast, Participant, Question, State
from tournament.models.questions import QuestionQuerySet
from tournament.queries.leaderboard import leaderboard
from tournament.templatetags.candor import loss

OFFERED_QUESTIONS = 100


class ParticipantForm(EditForm):
    name = field_of(Participant, "name", help_text=_("Shown on the leaderboard."))
    group = field_of(Participant, "group", help_text=_("A team or class section, shown on the leaderboard."))
    is_bot = field_of(Participant, "is_bot", label=_("Label as a bot"))
    real_name = field_of(Participant, "real_name", help_text=_("Only organisers see this and what follows."))
    email = field_of(Participant, "email")
    student_id = field_of(Participant, "student_id")


class ReasonForm(Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=REASON_LENGTH,
        help_text=_("It goes in the public log beside their public name, so leave personal details out."),
        widget=forms.Textarea(attrs={"rows": 3}),
    )


def change(request: HttpRequest, entry: Participant) -> HttpResponse:
    form = ParticipantForm(posted(request), Participant.objects.get(pk=entry.pk))
    if succeeds(form, lambda: save_participant(form.instance)):
        messages.success(request, _("Saved: %s.") % form.instance.name)
        return redirect(list_url("participant", tournament=entry.tournament.slug))
    return form_page(
        request,
        form,
        "admin/participant.html",
        tournament=entry.tournament,
        entry=entry,
        row=leaderboard(entry.tournament).row_of(entry.pk),
        title=entry.name,
        button=_("Save"),
    )


def disqualify(request: HttpRequest, entry: Participant) -> HttpResponse:
    return _ask_reason(
        request,
        entry,
        disqualified=True,
        done=_("%s is disqualified.") % entry.name,
        title=_("Disqualify %s?") % entry.name,
        warning=_("They leave the leaderboard and the crowd, and cannot forecast. You can reinstate them."),
        button=_("Disqualify"),
        danger=True,
    )


def reinstate(request: HttpRequest, entry: Participant) -> HttpResponse:
    return _ask_reason(
        request,
        entry,
        disqualified=False,
        done=_("%s is reinstated.") % entry.name,
        title=_("Reinstate %s?") % entry.name,
        lede=_("Their forecasts will count again."),
        button=_("Reinstate"),
    )


def _ask_reason(
    request: HttpRequest, entry: Participant, disqualified: bool, done: str, **context: Any
) -> HttpResponse:
    form, back = ReasonForm(posted(request)), page_url(entry, "change")
    if succeeds(
        form,
        lambda: set_disqualified(
            entry, actor(request), form.cleaned_data["reason"], disqualified=disqualified
        ),
    ):
        messages.success(request, done)
        return redirect(back)
    return form_page(request, form, tournament=entry.tournament, back=back, **context)


class GroupChoice(Choice):
    title = _("Group")
    parameter_name = "group"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        entries = Participant.objects.filter(tournament__in=tournaments_in_view(request)).exclude(group="")
        return [
            (group, group) for group in entries.order_by("group").values_list("group", flat=True).distinct()
        ]

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(group=value)


class UnansweredChoice(Choice):
    title = _("Has not answered")
    parameter_name = "unanswered"
    unfiltered = "–"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        questions = _questions(request).in_state(State.OPEN).order_by("closes", "pk")[:OFFERED_QUESTIONS]
        if is_id(value := self.value() or ""):
            questions = _questions(request).filter(
                pk__in=[*(offered.pk for offered in questions), int(value)]
            )
        return [
            ("all", _("Anything at all")),
            *((str(pk), text) for pk, text in questions.values_list("pk", "text")),
        ]

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        entries, theirs = (
            queryset.filter(disqualified=False),
            Forecast.objects.filter(participant=OuterRef("pk")),
        )
        if not is_id(value):
            return entries.filter(~Exists(theirs))
        question = get_object_or_404(_questions(request), pk=value)
        if question.cutoff:
            theirs = theirs.filter(at__lt=to_micros(question.cutoff))
        newest = theirs.filter(question=question).order_by("-at", "-pk").values("probabilities")[:1]
        withdrawal = Value([math.nan] * len(question.outcomes), Forecast._meta.get_field("probabilities"))
        standing = Coalesce(Subquery(newest), withdrawal)
        return entries.filter(Exact(standing, withdrawal), tournament=question.tournament_id)


class StatusChoice(Choice):
    title = _("Show")
    parameter_name = "status"
    KINDS: dict[str, tuple[Any, dict[str, Any]]] = {
        "disqualified": (_("Disqualified"), {"disqualified": True}),
        "bots": (_("Bots"), {"is_bot": True}),
        "unclaimed": (_("Without an account"), {"user": None}),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(kind, label) for kind, (label, _condition) in self.KINDS.items()]

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(**self.KINDS[value][1]) if value in self.KINDS else queryset.none()


def _questions(request: HttpRequest) -> QuestionQuerySet:
    return Question.objects.filter(tournament__in=tournaments_in_view(request))


@admin.register(Participant)
class ParticipantAdmin(CandorAdmin):
    pages = {"change": change, "disqualify": disqualify, "reinstate": reinstate}
    actions = ["put_in_group"]
    change_list_template = "admin/participants.html"
    list_display_links = ["name"]
    list_filter = [TournamentChoice, GroupChoice, UnansweredChoice, StatusChoice]
    list_select_related = ()
    ordering = ["tournament_id", "folded_name"]
    search_fields = ["name", "folded_name", "real_name", "email", "student_id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Participant]:
        entries = Participant.objects.filter(tournament__in=tournaments_in_view(request))
        return entries.prefetch_related("tournament")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        tournament = chosen_tournament(request)
        if not tournament:
            return ["name", "tournament", "group", "real_name", "email", "labels"]
        board = leaderboard(tournament)

        @admin.display(description=_("rank (mean loss)"))
        def standing(entry: Participant) -> str:
            row = board.row_of(entry.pk)
            return f"{row.rank or '–'} ({loss(row.mean_loss)})" if row else "–"

        return ["name", "group", "real_name", "email", standing, "labels"]

    @admin.display(description=_("notes"))
    def labels(self, entry: Participant) -> str:
        labels = [
            (entry.disqualified, badge(_("Disqualified"), "error")),
            (entry.is_bot, badge(_("Bot"), "info")),
            (not entry.user_id, badge(_("No account"))),
        ]
        return format_html_join(" ", "{}", ([label] for applies, label in labels if applies))

    @admin.action(description=_("Set their group"))
    def put_in_group(self, request: HttpRequest, queryset: QuerySet[Participant]) -> None:
        try:
            set_group(queryset, request.POST.get("group", ""))
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
        else:
            messages.success(request, _("The groups are saved."))
