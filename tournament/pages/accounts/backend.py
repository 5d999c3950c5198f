"""Signing in by an address that several accounts may have typed, or taken as a username."""

from collections.abc import Mapping

from allauth.account.auth_backends import AuthenticationBackend
from django.http import HttpRequest

from tournament.actions.addresses import accounts_at
from tournament.models import User


def candidates(credentials: Mapping[str, str]) -> list[User]:
    """The accounts on which the password is tried."""
    name = credentials.get("username", "")
    # Guesses are counted by the name in lower case, so no other spelling that the database accepts will do.
    named = [
        user for user in User.objects.filter(username__iexact=name) if user.username.lower() == name.lower()
    ]
    addressed = accounts_at(credentials["email"]) if "email" in credentials else []
    return list(dict.fromkeys([*named, *addressed]))


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def _authenticate(self, request: HttpRequest | None, **credentials: str) -> User | None:
        """allauth would try every account at the address, however many, and a username as an address too."""
        password = credentials["password"]
        return next((user for user in candidates(credentials) if self._check_password(user, password)), None)
