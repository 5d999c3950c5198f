"""What every model's admin shares."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from tournament.admin.access import chosen_tournament
from tournament.web import View, is_id


class List(ChangeList):
    def is_searchable(self) -> bool:
        """An empty list needs no search form, unless a search is what emptied it."""
        return bool(self.search_fields and (self.result_count or self.params.keys() - {"tournament"}))

    def page(self) -> "Page[Any]":
        page: Page[Any] = self.paginator.get_page(self.page_num)
        return page


class CandorAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Django's list, with views of our own for every write.

    The stock forms save straight to the database, inside a transaction; ours call actions, outside any.
    `get_queryset` decides both what is listed and which objects those views can be given.
    """

    # Views by name, at add/ and at ID/NAME/. All but "add" are given the object.
    pages: dict[str, Callable[..., HttpResponse]] = {}
    empty_value_display = ""
    list_per_page = 100
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        routes = [("", "changelist", self.admin_site.admin_view(self.changelist_view))] + [
            ("add/" if name == "add" else f"<int:object_id>/{name}/", name, self._guarded(view))
            for name, view in self.pages.items()
        ]
        return [path(route, view, name=f"{prefix}_{name}") for route, name, view in routes]

    def _guarded(self, view: Callable[..., HttpResponse]) -> View:
        def guarded(request: HttpRequest, object_id: int | None = None) -> HttpResponse:
            if object_id is not None:
                return view(request, get_object_or_404(self.get_queryset(request), pk=object_id))
            if not self.has_add_permission(request):
                raise PermissionDenied
            return view(request)

        return self.admin_site.admin_view(guarded)

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if not all(map(is_id, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise BadRequest
        context = {"tournament": chosen_tournament(request), "title": self.opts.verbose_name_plural}
        return super().changelist_view(request, context | self.list_context(request))

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return List

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        return {}

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only the list's own filters, or any field could be probed through the query string."""
        return any(lookup == getattr(choice, "parameter_name", None) for choice in self.list_filter)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return "add" in self.pages

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Turns off the stock action that deletes in bulk."""
        return False


def page_url(instance: Any, page: str) -> str:
    """The address of one of the `pages` of an object's admin."""
    return reverse(f"admin:{instance._meta.app_label}_{instance._meta.model_name}_{page}", args=[instance.pk])


def list_url(model: str, **filters: object) -> str:
    return reverse(f"admin:tournament_{model}_changelist", query=filters)


def link(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)


def badge(text: object, tone: str = "") -> str:
    return format_html('<span class="badge {}">{}</span>', tone, text)
