"""Changing and confirming one's e-mail address."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tournament.actions.addresses import change_email, confirm_email, needs_confirming, send_confirmation
from tournament.models import User
from tournament.pages.accounts.forms import EmailForm
from tournament.web import posted, signed_in, succeeds


@never_cache
@login_required
@sensitive_post_parameters()
def change(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = EmailForm(user, posted(request), initial={"email": user.email})
    if succeeds(form, lambda: change_email(user, form.cleaned_data["email"])):
        messages.success(
            request, _("Your address is saved.") if user.email else _("Your address is removed.")
        )
        ask_to_confirm(request, user)
        return redirect("account")
    return render(request, "account/address.html", {"form": form})


@login_required
@require_POST
def resend(request: HttpRequest) -> HttpResponse:
    ask_to_confirm(request, signed_in(request))
    return redirect("account")


@never_cache
@login_required
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    try:
        confirm_email(signed_in(request), token)
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    else:
        messages.success(request, _("Your address is confirmed."))
    return redirect("account")


def ask_to_confirm(request: HttpRequest, user: User) -> None:
    if not needs_confirming(user):
        return
    try:
        send_confirmation(user)
    except ValidationError as refusal:
        messages.warning(request, refusal.message)
    else:
        messages.info(request, _("To get reminders, open the link that was just mailed to %s.") % user.email)
