"""Changing, disqualifying and removing one participant."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from tournament.actions import rules
from tournament.actions.participants import is_removable, remove_participant, save_participant
from tournament.admin.base import list_url, page_url
from tournament.admin.forms import EditForm, Form, confirm_page, field_of, form_page
from tournament.models import Participant, User
from tournament.queries.leaderboard import leaderboard
from tournament.web import posted, signed_in, succeeds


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
        max_length=rules.REASON_LENGTH,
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
        removable=is_removable(entry),
        title=entry.name,
        button=_("Save"),
    )


def remove(request: HttpRequest, entry: Participant) -> HttpResponse:
    name = entry.real_name or entry.name
    return confirm_page(
        request,
        lambda: remove_participant(entry),
        done=_("%s is removed.") % name,
        then=list_url("participant", tournament=entry.tournament.slug),
        tournament=entry.tournament,
        title=_("Remove %s?") % name,
        warning=_("Their details and personal link go. Take them out of your roster file too."),
        button=_("Remove"),
        back=page_url(entry, "change"),
    )


def disqualify(request: HttpRequest, entry: Participant) -> HttpResponse:
    return _ask_reason(
        request,
        entry,
        rules.disqualify,
        done=_("%s is disqualified.") % entry.name,
        title=_("Disqualify %s?") % entry.name,
        lede=entry.real_name,
        warning=_("They leave the leaderboard and the crowd, and cannot forecast. You can reinstate them."),
        button=_("Disqualify"),
        danger=True,
    )


def reinstate(request: HttpRequest, entry: Participant) -> HttpResponse:
    return _ask_reason(
        request,
        entry,
        rules.reinstate,
        done=_("%s is reinstated.") % entry.name,
        title=_("Reinstate %s?") % entry.name,
        lede=_("Their forecasts will count again."),
        button=_("Reinstate"),
    )


def _ask_reason(
    request: HttpRequest,
    entry: Participant,
    action: Callable[[Participant, User, str], None],
    done: str,
    **context: Any,
) -> HttpResponse:
    form, back = ReasonForm(posted(request)), page_url(entry, "change")
    if succeeds(form, lambda: action(entry, signed_in(request), form.cleaned_data["reason"])):
        messages.success(request, done)
        return redirect(back)
    return form_page(request, form, tournament=entry.tournament, back=back, **context)
