from django.apps import AppConfig
from django.core import checks

from tournament.operations.checks import private_files


class TournamentConfig(AppConfig):
    name = "tournament"

    def ready(self) -> None:
        checks.register(private_files, checks.Tags.security)
