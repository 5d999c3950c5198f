"""Resolving, correcting, annulling, undoing, closing and reopening a question."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tournament.actions import resolutions
from tournament.admin.base import link, page_url
from tournament.admin.forms import Form, form_page
from tournament.admin.times import LocalTimeField, use_zone
from tournament.clock import to_micros
from tournament.models import Question, State, Timing
from tournament.web import posted, signed_in, succeeds


class ResolveForm(Form):
    outcome = forms.ChoiceField(
        label=_("What happened?"),
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose what happened.")},
    )
    known_at = LocalTimeField(
        label=_("Known from"),
        required=False,
        help_text=_(
            "Optional: the first moment at which a participant could have known the outcome."
            " Forecasts from then on are kept, but not scored. Leave empty to keep the cutoff as it is."
        ),
    )
    confirm = forms.BooleanField(
        label=_("Close it now: nobody can forecast on it any more"),
        error_messages={"required": _("The question is still open. Tick the box to close and resolve it.")},
    )

    def __init__(self, data: QueryDict | None, question: Question) -> None:
        super().__init__(data)
        self.question = question
        use_zone(self, question.tournament.zone)
        labels = question.outcomes[::-1] if question.is_binary else question.outcomes
        outcome: Any = self.fields["outcome"]
        outcome.choices = [(label, label) for label in labels]
        if question.state != State.OPEN:
            del self.fields["confirm"]

    def decision(self) -> resolutions.Decision:
        return resolutions.Decision(
            self.question, self.cleaned_data["outcome"], self.cleaned_data["known_at"]
        )


class ReopenForm(Form):
    closes = LocalTimeField(
        label=_("Closes"), required=False, help_text=_("Leave empty to keep it open until you close it.")
    )


def resolve(request: HttpRequest, question: Question) -> HttpResponse:
    form = ResolveForm(posted(request), question)
    is_sound = succeeds(form, lambda: resolutions.check_decision(question, form.decision()))
    known_at = form.decision().known_at if is_sound else None
    context = {
        "template": "admin/resolve.html",
        "title": _("Correct the outcome") if question.resolution else _("Resolve"),
        "button": _("Correct") if question.resolution else _("Resolve"),
        **_consequences(question, known_at),
    }
    if context["backdated"] and request.POST.get("backdated") != context["backdated"]:
        return _page(request, question, form, **context)

    if succeeds(form, lambda: _settle(request, question, form.cleaned_data["outcome"], known_at)):
        return _done(request, question, _("Resolved as “%s”.") % form.cleaned_data["outcome"])
    return _page(request, question, form, **context)


def annul(request: HttpRequest, question: Question) -> HttpResponse:
    return _confirm(
        request,
        question,
        lambda: _settle(request, question, None),
        _("Annulled."),
        title=_("Annul this question?"),
        warning=_(
            "It will count for nobody and take no more forecasts. Annul a question that was unclear or has no"
            " answer, never because of how it turned out."
        ),
        button=_("Annul"),
    )


def undo(request: HttpRequest, question: Question) -> HttpResponse:
    return _confirm(
        request,
        question,
        lambda: resolutions.undo(question, signed_in(request), _seen(request)),
        _("The resolution is undone."),
        title=_("Undo the resolution?"),
        warning=_("The question leaves the leaderboard and waits to be resolved again. It stays closed."),
        button=_("Undo"),
    )


def close(request: HttpRequest, question: Question) -> HttpResponse:
    return _confirm(
        request,
        question,
        lambda: resolutions.close_early(question, signed_in(request)),
        _("Closed."),
        title=_("Close this question now?"),
        warning=_("It will take no more forecasts, and everyone will see the forecasts that were made."),
        button=_("Close now"),
        **_consequences(question),
    )


def reopen(request: HttpRequest, question: Question) -> HttpResponse:
    keeps_close = question.timing == Timing.AVERAGED
    still_ahead = question.closes if question.closes and question.closes > timezone.now() else None
    form = (
        Form(posted(request)) if keeps_close else ReopenForm(posted(request), initial={"closes": still_ahead})
    )
    use_zone(form, question.tournament.zone)
    return _confirm(
        request,
        question,
        lambda: resolutions.reopen(
            question, signed_in(request), form.cleaned_data.get("closes", question.closes)
        ),
        _("Reopened."),
        form,
        title=_("Reopen this question?"),
        warning=_(
            "Its forecasts have been visible since it closed, so people may now copy one another."
            " The public log will say so."
        ),
        button=_("Reopen"),
    )


def _consequences(question: Question, known_at: datetime | None = None) -> dict[str, Any]:
    """What an early cutoff does. A `known_at` that changes any score is shown back before it is used."""
    cuts = question.timing == Timing.AVERAGED and bool(known_at or question.state == State.OPEN)
    share = resolutions.share_after_cutoff(question, known_at) if cuts else 0
    late = question.forecasts.filter(at__gte=to_micros(known_at)).count() if known_at else 0
    return {"share": share, "late": late, "backdated": str(known_at) if known_at and (share or late) else ""}


def _settle(
    request: HttpRequest, question: Question, outcome: str | None, known_at: datetime | None = None
) -> None:
    decision = resolutions.Decision(question, outcome, known_at, _seen(request))
    resolutions.settle(question.tournament, signed_in(request), [decision])


def _seen(request: HttpRequest) -> int:
    return forms.IntegerField(required=False).clean(request.POST.get("seen")) or 0


def _confirm(
    request: HttpRequest,
    question: Question,
    action: Callable[[], None],
    done: object,
    form: Form | None = None,
    **context: Any,
) -> HttpResponse:
    form = form or Form(posted(request))
    if succeeds(form, action):
        return _done(request, question, done)
    return _page(request, question, form, **context)


def _page(request: HttpRequest, question: Question, form: Form, **context: Any) -> HttpResponse:
    if form.errors:  # Perhaps because of someone else's decision, made since the question was read.
        question.refresh_from_db(fields=["resolution", "closed_at"])
    shared = {"template": "admin/question_confirm.html", "back": page_url(question, "change")}
    return form_page(request, form, tournament=question.tournament, question=question, **shared | context)


def _done(request: HttpRequest, question: Question, text: object) -> HttpResponse:
    slug = question.tournament.slug
    board = link(reverse("leaderboard", args=[slug]), _("See the leaderboard"))
    messages.success(request, format_html("{} {} {}", question.text, text, board))
    return redirect("admin:hub", slug)
