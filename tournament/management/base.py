from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from tournament.models import Tournament
from tournament.operations import schema


class CandorCommand(BaseCommand):
    """A command whose refusals are a plain message on stderr and exit status 1."""

    # The checks import every page, which would double the time to start.
    requires_system_checks: list[str] = []
    requires_migrations_checks = True

    def check_migrations(self) -> None:
        if schema.is_new():
            schema.migrate()
        elif schema.is_behind():
            raise CommandError(
                "The database is from an older version of Candor. Run `candor serve` once to upgrade it."
            )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except ValidationError as refusal:
            raise CommandError("\n".join(refusal.messages)) from refusal


def tournament_named(slug: str) -> Tournament:
    try:
        return Tournament.objects.select_related("board__loss").get(slug=slug)
    except Tournament.DoesNotExist:
        raise CommandError(f"There is no tournament called {slug!r}.") from None
