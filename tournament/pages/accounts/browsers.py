"""Knowing a browser that has signed in before, so that others' wrong passwords cannot lock it out."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from tournament.models import User

COOKIE = "known_browser"
LIFETIME = timedelta(days=365)


def remember_browser(response: HttpResponse, user: User) -> HttpResponse:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, _mark(user), LIFETIME, secure=secure, httponly=True, samesite="Lax")
    return response


def known_mark(request: HttpRequest, users: list[User]) -> str | None:
    """This browser's mark, if it is that of the only one of `users`."""
    mark = request.COOKIES.get(COOKIE, "")
    return mark if len(users) == 1 and constant_time_compare(mark, _mark(users[0])) else None


def _mark(user: User) -> str:
    """It ends with the user's sessions, as on a new password."""
    return salted_hmac(COOKIE, f"{user.pk} {user.get_session_auth_hash()}", algorithm="sha256").hexdigest()
