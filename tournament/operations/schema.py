"""Whether the database's tables match this version of Candor, and making them match."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

MIGRATION_LOCK = int.from_bytes(b"candor")


def is_new() -> bool:
    return not MigrationRecorder(connection).applied_migrations()


def is_behind() -> bool:
    return lacks_migrations(MigrationRecorder(connection).applied_migrations(), "The database")


def lacks_migrations(applied: Collection[tuple[str, str]], what: str) -> bool:
    """Refuses what a newer Candor has changed, which this one could damage."""
    loader = MigrationLoader(None)
    replaced = {key for migration in loader.replacements.values() for key in migration.replaces}
    ours = {(app, name) for app, name in applied if app in ("tournament", "scoring")}
    if ours - replaced - set(loader.disk_migrations):
        raise ValidationError(f"{what} comes from a newer version of Candor. Upgrade Candor to use it.")
    return any(key not in applied for key in loader.graph.nodes)


def migrate() -> None:
    with _alone():
        call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _alone() -> Iterator[None]:
    """Web nodes that start together take turns."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
