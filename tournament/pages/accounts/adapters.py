"""Where Candor departs from allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from tournament.actions.access import SESSIONS_LAST
from tournament.actions.addresses import holder_of
from tournament.models import User
from tournament.pages.accounts.address import ask_to_confirm
from tournament.pages.accounts.backend import candidates
from tournament.pages.accounts.browsers import known_mark, remember_browser
from tournament.web import site_url

USERNAME_RULES = [
    UnicodeUsernameValidator(message=_("Use letters, digits, dots, hyphens or underscores, and no spaces."))
]
NO_MATCH = _("That username or address and that password do not match.")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("That username is taken. If it is yours, sign in instead."),
        "email_taken": _("An account already has that address. If it is yours, sign in instead."),
        "username_password_mismatch": NO_MATCH,
        "email_password_mismatch": NO_MATCH,
        "too_many_login_attempts": _(
            "Too many wrong passwords, perhaps typed by someone else. Try again in ten minutes. A browser "
            "where you have signed in before works now, and so does a reset link: see “Forgot your password?”"
        ),
    }

    def validate_unique_email(self, email: str) -> str:
        if holder_of(email):
            raise self.validation_error("email_taken")
        return email

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        """allauth counts wrong passwords by the name given here. Known browsers are counted apart."""
        mark = known_mark(request, candidates(credentials))
        super().pre_authenticate(request, **({"username": mark} if mark else credentials))

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        user: User | None = super().authenticate(request, **credentials)
        if user and len(candidates(credentials)) > 1:
            # A password that opens one of them was still a guess at the others, so it is counted after all.
            self.pre_authenticate(request, **credentials)
        return user

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        if "sociallogin" in (details["signal_kwargs"] or {}):
            request.session.set_expiry(SESSIONS_LAST)
        if details["signup"]:
            ask_to_confirm(request, user)
        return remember_browser(super().post_login(request, user, **details), user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return site_url(self.request) + reverse("account_reset_password_from_key", args=key.split("-", 1))


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultSocialAccountAdapter.error_messages | {
        "email_taken": _(
            "An account already has that address. If it is yours, sign in to it and connect %s on its "
            "account page. For a new account, change the address or leave it out."
        )
    }

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: object) -> str:
        return reverse("account")

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        """Take only what the newcomer typed or accepted: the provider's names for them stay out of sight."""
        user: User = sociallogin.user
        user.username = f"sso-{get_random_string(12).lower()}"
        user.public_name, user.email = form.cleaned_data["public_name"], form.cleaned_data["email"]
        user.set_unusable_password()
        sociallogin.email_addresses = [
            address for address in sociallogin.email_addresses if address.email.lower() == user.email
        ]
        sociallogin.save(request)
        return user
