from importlib import import_module
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import include, path


class CandorAdminSite(admin.AdminSite):
    def get_urls(self) -> list[Any]:
        """None of the stock site's own views: its password forms and look-ups would go round our rules."""
        models = [
            path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
            for model, model_admin in self._registry.items()
        ]
        # Imported late, as those views are wrapped by this site.
        return [*import_module("tournament.admin.urls").urls, *models]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        """The pages have their own navigation, and no use for the list of apps."""
        return {}
