"""A throwaway site, so that a benchmark can never touch a real one's data, cache or mail."""

import os
import secrets
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

PREFIX = "candor_bench_"
SITE_SETTINGS = ("CANDOR_", "DATABASE_URL", "CACHE_URL", "EMAIL_URL", "DJANGO_")


def postgres_url():
    """Only the server in DATABASE_URL is used. Any SQLite file that it names is left alone."""
    url = os.environ.get("DATABASE_URL", "").strip()
    return url if url.startswith(("postgres://", "postgresql://")) else None


@contextmanager
def scratch_environment():
    """For the duration, processes started from this one see an empty site with the usual settings."""
    before, server = dict(os.environ), postgres_url()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=PREFIX))
        chosen = {"CANDOR_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tournament.settings"}
        if server:
            chosen["DATABASE_URL"] = stack.enter_context(_new_database(server))
        for name in [name for name in before if name.startswith(SITE_SETTINGS)]:
            del os.environ[name]
        os.environ.update(chosen)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


def start_site():
    """In a process started within `scratch_environment`."""
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection

    django.setup()
    # Asked of the open connection, since an option in the address could override the name.
    connection.ensure_connection()
    postgres = connection.vendor == "postgresql"
    name = (
        connection.connection.info.dbname if postgres else Path(connection.settings_dict["NAME"]).parent.name
    )
    if not name.startswith(PREFIX):
        raise RuntimeError(f"{name} is not a scratch database, so nothing was run.")
    settings.SUBMISSIONS_PER_MINUTE = 10**9  # Still counted, but never reached.
    call_command("migrate", verbosity=0)


def scratch_file(name):
    return Path(os.environ["CANDOR_DATA_DIR"]) / name


@contextmanager
def _new_database(server):
    import psycopg

    name, address = PREFIX + secrets.token_hex(8), urlsplit(server)
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{address.scheme}://{address.netloc}/{name}?{address.query}".removesuffix("?")
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
