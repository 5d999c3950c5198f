from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.contrib import admin


class CandorAdminSite(admin.AdminSite):
    def get_urls(self) -> list[Any]:
        names = [f"tournament.admin.{name}" for name in ("imports", "roster")]
        return [
            url for name in names if find_spec(name) for url in import_module(name).urls
        ] + super().get_urls()
