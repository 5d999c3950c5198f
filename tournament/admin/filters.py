"""The drop-downs that narrow an admin list."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from tournament.admin.access import chosen_tournament
from tournament.visibility import organised_tournaments


class Choice(admin.SimpleListFilter):
    """A filter that is shown as a drop-down, or carried along unseen if it has no options."""

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return []

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (value := self.value()):
            return queryset
        return queryset.none() if "\0" in value else self.narrow(request, queryset, value)

    def narrow(self, request: HttpRequest, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset


class TournamentChoice(Choice):
    """`get_queryset` does the narrowing, through `tournaments_in_view`."""

    title = _("Tournament")
    parameter_name = "tournament"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        if chosen_tournament(request):
            return []
        return list(organised_tournaments(request.user).values_list("slug", "title"))
