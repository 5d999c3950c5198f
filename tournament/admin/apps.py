from importlib import import_module

from django.contrib.admin.apps import SimpleAdminConfig


class CandorAdminConfig(SimpleAdminConfig):
    """Without autodiscovery, so that other apps' models stay out of the admin."""

    default_site = "tournament.admin.site.CandorAdminSite"

    def ready(self) -> None:
        super().ready()
        for module in ("tournaments", "questions", "participants", "forecasts", "losses", "users"):
            import_module(f"tournament.admin.{module}")
