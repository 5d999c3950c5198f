"""Asking, changing and deleting one question."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tournament.actions.questions import delete_question, is_in_play, save_question
from tournament.admin.access import tournaments_in_view
from tournament.admin.base import link, list_url, page_url
from tournament.admin.forms import EditForm, confirm_page, explained, field_of, form_page, free_slug
from tournament.admin.times import LocalTimeField, use_zone
from tournament.models import Question, State, Timing
from tournament.models.questions import BINARY
from tournament.web import posted, signed_in, succeeds

TIMING_NOTES = {
    Timing.FINAL: _(
        "For an outcome that nobody can know before the close, such as a match or an election. Not for"
        " “will it happen by 31 December?”: there it would pay to hold 100% and switch at the last minute."
    ),
    Timing.AVERAGED: _(
        "For an outcome that could come on any day, or to reward being right early. Every moment from the"
        " opening to the close counts, so it needs a closing time."
    ),
}


def timing_choices() -> list[tuple[str, str]]:
    return [(timing.value, explained(timing.label, note)) for timing, note in TIMING_NOTES.items()]


class OutcomesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3, "placeholder": _("Yes\nNo")})

    def prepare_value(self, value: Any) -> Any:
        return ("" if value == BINARY else "\n".join(value)) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self._lines(self.prepare_value(initial)) != self._lines(data)

    def clean(self, value: Any) -> list[str]:
        outcomes = self._lines(super().clean(value))
        if len(outcomes) == 1:
            raise ValidationError(_("Give at least two outcomes, each on a line of its own."))
        return outcomes

    def _lines(self, text: str | None) -> list[str]:
        return (text or "").strip().splitlines()


class QuestionForm(EditForm):
    text = field_of(Question, "text", widget=forms.TextInput(attrs={"class": "wide", "autocomplete": "off"}))
    outcomes = OutcomesField(
        label=_("Outcomes"), required=False, help_text=_("Leave empty for Yes or No. Otherwise, one a line.")
    )
    description = field_of(
        Question,
        "description",
        help_text=_("Optional: background, and how you will decide the outcome. Markdown works."),
        widget=forms.Textarea(attrs={"rows": 4}),
    )
    timing = forms.ChoiceField(
        label=_("Which forecasts count?"),
        choices=timing_choices,
        widget=forms.RadioSelect,
        help_text=_("This is fixed by the first forecast."),
        error_messages={"required": _("Choose which forecasts count.")},
    )
    closes = LocalTimeField(
        label=_("Closes"), required=False, help_text=_("Leave empty to keep it open until you close it.")
    )
    opens = LocalTimeField(
        label=_("Opens"), required=False, help_text=_("Hidden until then. Leave empty to open it at once.")
    )
    weight = field_of(Question, "weight", help_text=_("A weight of 2 counts as much as two questions."))
    key = field_of(
        Question,
        "key",
        required=False,
        help_text=_("Names it in addresses, spreadsheets and bots. Leave empty to have one made."),
    )
    draft = field_of(Question, "draft", label=_("Keep as a draft"))

    def __init__(self, data: QueryDict | None, question: Question) -> None:
        super().__init__(data, question)
        use_zone(self, question.tournament.zone)
        self.folded = [] if question.pk else ["opens", "weight", "key", "draft"]
        if is_in_play(question):
            self._show_as_fixed("timing", "opens", "draft")
            if question.timing == Timing.AVERAGED:
                self._show_as_fixed("closes")
            self.fields["outcomes"].help_text = _("You can fix a typo, but not add, remove or reorder.")

    def _show_as_fixed(self, *names: str) -> None:
        for name in names:
            # A page from before the first forecast may still send a change, which the action then refuses.
            self.fields[name].disabled = name not in self.data
            self.fields[name].help_text = _("This was fixed by the first forecast.")

    def completed(self) -> Question:
        """The question, with what may be left empty filled in."""
        question: Question = self.instance
        if question.timing == Timing.AVERAGED and not (question.opens or question.draft):
            question.opens = timezone.now()
        if not question.key:
            others = question.tournament.questions.exclude(pk=question.pk)
            # Most likely the form was sent twice.
            if others.filter(text=question.text).exists():
                raise ValidationError(
                    {"text": _("You have asked this already. To ask it again, give it a key.")}
                )
            question.key = free_slug(question.text, "q", lambda key: others.filter(key__iexact=key).exists())
        return question


def add(request: HttpRequest) -> HttpResponse:
    candidates = list(tournaments_in_view(request))
    if len(candidates) != 1:
        return render(request, "admin/question_where.html", {"tournaments": candidates})
    [tournament] = candidates
    form = QuestionForm(posted(request), Question(tournament=tournament))
    if succeeds(form, lambda: save_question(form.completed(), signed_in(request))):
        _announce(request, form.instance)
        if "_addanother" in request.POST:
            return redirect(request.get_full_path())
        return redirect("admin:hub", tournament.slug)
    return form_page(
        request,
        form,
        "admin/question_add.html",
        tournament=tournament,
        title=_("New question"),
        button=_("Add question"),
    )


def change(request: HttpRequest, question: Question) -> HttpResponse:
    # A second instance, so that refused values do not reach the rest of the page.
    form = QuestionForm(posted(request), question.tournament.questions.get(pk=question.pk))
    if succeeds(form, lambda: save_question(form.completed(), signed_in(request))):
        _announce(request, form.instance)
        return redirect(list_url("question", tournament=question.tournament.slug))
    return form_page(
        request,
        form,
        "admin/question_change.html",
        tournament=question.tournament,
        question=question,
        title=question.text,
        button=_("Save"),
    )


def delete(request: HttpRequest, question: Question) -> HttpResponse:
    return confirm_page(
        request,
        lambda: delete_question(question),
        done=_("The question is deleted."),
        then=list_url("question", tournament=question.tournament.slug),
        tournament=question.tournament,
        title=_("Delete this question?"),
        lede=question.text,
        button=_("Delete"),
        back=page_url(question, "change"),
    )


def _announce(request: HttpRequest, question: Question) -> None:
    text = _("Saved: {question} ({state}).")
    page = link(question.get_absolute_url(), question.text)
    messages.success(request, format_html(str(text), question=page, state=question.state.label.lower()))
    if question.state == State.CLOSED and not (question.closed_at or question.forecast_count):
        doubt = _("Its closing time has passed, so nobody can answer it. {edit}")
        edit = link(page_url(question, "change"), _("Change the time"))
        messages.warning(request, format_html(str(doubt), edit=edit))
