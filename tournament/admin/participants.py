"""The list of participants: their groups, and who has not answered."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import ValidationError
from django.db.models import Exists, F, Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from tournament.actions.participants import set_group
from tournament.admin import participant_form
from tournament.admin.access import chosen_tournament, tournaments_in_view
from tournament.admin.base import CandorAdmin, badge
from tournament.admin.filters import Choice, TournamentChoice
from tournament.clock import to_micros
from tournament.formats import NO_VALUE, loss
from tournament.models import Forecast, Participant, Question, State
from tournament.models.questions import QuestionQuerySet
from tournament.queries.leaderboard import leaderboard
from tournament.web import is_id

OFFERED_QUESTIONS = 100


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
    unfiltered = NO_VALUE

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        questions = _questions(request).in_state(State.OPEN).order_by("closes", "pk")[:OFFERED_QUESTIONS]
        if is_id(value := self.value() or ""):
            questions = _questions(request).filter(
                pk__in=[*(offered.pk for offered in questions), int(value)]
            )
        return [
            ("open", _("One of the open questions")),
            ("all", _("Anything at all")),
            *((str(pk), text) for pk, text in questions.values_list("pk", "text")),
        ]

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        entries = queryset.filter(disqualified=False)
        if value == "open":
            return entries.filter(Exists(_left_to_answer()))
        if not is_id(value):
            return entries.filter(~Exists(Forecast.objects.filter(participant=OuterRef("pk"))))
        question = get_object_or_404(_questions(request), pk=value)
        in_time = {"at__lt": to_micros(question.cutoff)} if question.cutoff else {}
        unanswered = Forecast.objects.none_standing(question=question, participant=OuterRef("pk"), **in_time)
        return entries.filter(unanswered, tournament=question.tournament_id)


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


def _left_to_answer() -> QuestionQuerySet:
    """A subquery for a participant: the open questions on which they have no standing forecast."""
    unanswered = Forecast.objects.none_standing(question=OuterRef("pk"), participant=OuterRef(OuterRef("pk")))
    return Question.objects.in_state(State.OPEN).filter(unanswered, tournament=OuterRef("tournament"))


@admin.register(Participant)
class ParticipantAdmin(CandorAdmin):
    pages = {
        "change": participant_form.change,
        "disqualify": participant_form.disqualify,
        "reinstate": participant_form.reinstate,
        "remove": participant_form.remove,
    }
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

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        """Counts for the page alone: in the list's own query, the database would count for everyone."""
        listing = super().get_changelist_instance(request)
        count = _left_to_answer().order_by().values(count=Func(F("pk"), function="COUNT"))
        shown = Participant.objects.filter(pk__in=[entry.pk for entry in listing.result_list])
        counts = dict(shown.values_list("pk", Subquery(count)))
        for entry in listing.result_list:
            entry.unanswered = NO_VALUE if entry.disqualified else counts.get(entry.pk)
        return listing

    @admin.display(description=_("open questions unanswered"))
    def unanswered(self, entry: Any) -> Any:
        return entry.unanswered

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        tournament = chosen_tournament(request)
        if not tournament:
            return ["name", "tournament", "group", "real_name", "email", "unanswered", "labels"]
        board = leaderboard(tournament)

        @admin.display(description=_("rank (mean loss)"))
        def standing(entry: Participant) -> str:
            row = board.row_of(entry.pk)
            return f"{row.rank or NO_VALUE} ({loss(row.mean_loss)})" if row else NO_VALUE

        return ["name", "group", "real_name", "email", standing, "unanswered", "labels"]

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
