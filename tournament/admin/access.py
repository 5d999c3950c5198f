"""Finding the tournament that an admin page is about, among those of its visitor."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from tournament.models import Tournament
from tournament.visibility import organised_tournaments
from tournament.web import View


def managed_tournament(request: HttpRequest, slug: str) -> Tournament:
    """To anyone but its organisers, a tournament does not exist in the admin."""
    return get_object_or_404(organised_tournaments(request.user).select_related("board__loss"), slug=slug)


def chosen_tournament(request: HttpRequest) -> Tournament | None:
    """The tournament that the query string names, looked up once a request."""
    memo = vars(request)
    if "chosen_tournament" not in memo:
        slug = request.GET.get("tournament")
        if slug and not slug.isprintable():
            raise Http404
        memo["chosen_tournament"] = managed_tournament(request, slug) if slug else None
    return cast(Tournament | None, memo["chosen_tournament"])


def tournaments_in_view(request: HttpRequest) -> QuerySet[Tournament]:
    chosen = chosen_tournament(request)
    return Tournament.objects.filter(pk=chosen.pk) if chosen else organised_tournaments(request.user)


def organiser_view(view: Callable[Concatenate[HttpRequest, Tournament, ...], HttpResponseBase]) -> View:
    """Make an admin view that is given the tournament named by its address's `slug`."""

    @wraps(view)
    def with_tournament(request: HttpRequest, slug: str, **kwargs: Any) -> Any:
        return view(request, managed_tournament(request, slug), **kwargs)

    return admin.site.admin_view(with_tournament)
