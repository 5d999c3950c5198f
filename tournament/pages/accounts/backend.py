"""Signing in by an address that several accounts may have typed."""

from allauth.account.auth_backends import AuthenticationBackend

from tournament.actions.addresses import accounts_at
from tournament.models import User


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def _authenticate_by_email(self, email: str, password: str) -> User | None:
        """allauth would hash the password once for each of them, however many."""
        return next((user for user in accounts_at(email) if self._check_password(user, password)), None)
