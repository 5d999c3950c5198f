"""The way into every admin view that belongs to one tournament."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import admin
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from tournament.models import Tournament, User
from tournament.visibility import organised_tournaments

View = Callable[..., HttpResponseBase]


def actor(request: HttpRequest) -> User:
    """Whoever is signed in, as everyone inside the admin is."""
    assert isinstance(request.user, User)
    return request.user


def managed_tournament(request: HttpRequest, slug: str) -> Tournament:
    """To anyone but its organisers, a tournament does not exist in the admin."""
    return get_object_or_404(organised_tournaments(request.user).select_related("board__loss"), slug=slug)


def organiser_view(view: Callable[Concatenate[HttpRequest, Tournament, ...], HttpResponseBase]) -> View:
    """Make an admin view that is given the tournament named by its address's `slug`."""

    @wraps(view)
    def with_tournament(request: HttpRequest, slug: str, **kwargs: Any) -> Any:
        return view(request, managed_tournament(request, slug), **kwargs)

    return admin.site.admin_view(with_tournament)
