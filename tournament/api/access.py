"""Who is calling, and whether they may. This is settled before the body of a request is looked at.

Only tokens count, never the session cookie, so another site cannot make a browser call the API as its user.
"""

from collections.abc import Callable

from allauth.account.adapter import get_adapter
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import AuthenticationError, Throttled
from ninja.security.http import HttpAuthBase

from tournament.actions.tokens import owner_of
from tournament.limits import seconds_to_wait
from tournament.visibility import Anyone, Viewer, viewer_of

# For an account or, without a token, an address. It stops a runaway loop and no busy script.
REQUESTS_PER_MINUTE = 6000


class SiteRequest(HttpRequest):
    auth: Anyone


class TournamentRequest(HttpRequest):
    auth: Viewer


class Token(HttpAuthBase):
    """Sets `request.auth` to what `admit` makes of the caller and the tournament in the address."""

    openapi_scheme = "bearer"

    def __init__(self, admit: Callable[[Anyone, str], Anyone | Viewer], *, counted: bool = True) -> None:
        super().__init__()
        self.admit, self.counted = admit, counted

    def __call__(self, request: HttpRequest) -> Anyone | Viewer:
        slug = request.resolver_match.kwargs.get("slug", "") if request.resolver_match else ""
        caller = _caller(request.META.get("HTTP_AUTHORIZATION"))
        who = self.counted and (caller.pk or _address(request))
        if who and (wait := seconds_to_wait("api", who, REQUESTS_PER_MINUTE)):
            raise Throttled(wait)
        return self.admit(caller, slug)


def _caller(header: str | None) -> Anyone:
    if header is None:
        return AnonymousUser()
    scheme, _space, secret = header.partition(" ")
    if scheme.lower() != "bearer":
        raise _token_needed()
    if user := owner_of(secret.strip()):
        return user
    raise AuthenticationError(
        message=_(
            "This token is not valid. It may have been revoked, or its owner may need to sign in again."
        )
    )


def _address(request: HttpRequest) -> str:
    """Behind a Unix socket there may be none, which is no reason to refuse a reader."""
    try:
        return str(get_adapter().get_client_ip(request))
    except PermissionDenied:
        return "unknown"


def _token_needed() -> AuthenticationError:
    return AuthenticationError(
        message=_("Send a token from your account page in the header “Authorization: Bearer TOKEN”.")
    )


def _token_holder(user: Anyone, slug: str) -> Viewer:
    if not user.is_authenticated:
        raise _token_needed()
    return viewer_of(user, slug)


def _organiser(user: Anyone, slug: str) -> Viewer:
    viewer = _token_holder(user, slug)
    if not viewer.organises:
        raise PermissionDenied(_("Only this tournament's organisers can do that."))
    return viewer


ANYONE = Token(lambda user, slug: user)
READERS = Token(viewer_of)
TOKEN_HOLDERS = Token(_token_holder)
# Submissions have their own limit, so that too much reading cannot cost a bot a deadline.
SUBMITTERS = Token(_token_holder, counted=False)
ORGANISERS = Token(_organiser)

# OpenAPI's way to say that an operation also works without credentials.
TOKEN_OPTIONAL: dict[str, object] = {"security": [{}]}
