"""allauth's pages, where they need more than a form and a template of ours."""

import logging
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tournament.actions.owners import site_owners
from tournament.models import User
from tournament.pages.accounts.forms import ChangePasswordForm, ResetForm, SignUpForm
from tournament.pages.limits import limited
from tournament.web import View

logger = logging.getLogger(__name__)


def needs_passwords(view: View) -> View:
    """On a site that uses only its provider, lead to that instead."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: str) -> HttpResponseBase:
        if settings.SOCIALACCOUNT_ONLY:
            return redirect_to_login(request.GET.get("next", "/"))
        return view(request, **kwargs)

    return guarded


def needs_provider(view: View) -> View:
    """allauth fetches the provider's configuration outside its own handling of errors."""

    @wraps(view)
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponseBase:
        try:
            return view(request, provider_id)
        except OSError:
            logger.exception("The identity provider could not be reached")
            return render(request, "socialaccount/authentication_error.html", {"down": True}, status=502)

    return guarded


class SignUpView(allauth.SignupView):  # type: ignore[misc]
    form_class = SignUpForm

    def form_valid(self, form: SignUpForm) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:
            # The name was taken while the password was being hashed, most often by a double click.
            form.full_clean()
            return self.form_invalid(form)


class ResetView(allauth.PasswordResetView):  # type: ignore[misc]
    form_class = ResetForm

    def dispatch(self, request: HttpRequest) -> Any:
        if settings.MAIL_ENABLED:
            return super().dispatch(request)
        return render(request, "account/password_reset_without_mail.html", {"owners": site_owners()})

    def form_valid(self, form: ResetForm) -> Any:
        try:
            return super().form_valid(form)
        except OSError:
            logger.exception("A password reset could not be mailed")
            form.add_error(
                None, _("The mail could not be sent. Try later, or ask the site owner for a link.")
            )
            return self.form_invalid(form)


class ChangePasswordView(allauth.PasswordChangeView):  # type: ignore[misc]
    form_class = ChangePasswordForm

    def dispatch(self, request: HttpRequest) -> Any:
        if isinstance(request.user, User) and not request.user.has_usable_password():
            return redirect("account")
        return super().dispatch(request)


provider_login = limited("login", needs_provider(oidc.login))
provider_callback = needs_provider(oidc.callback)
