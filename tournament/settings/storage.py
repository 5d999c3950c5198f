import sqlite3
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from tournament.settings.environment import data_path, env, given

SQLITE = "django.db.backends.sqlite3"
DATABASE_OPTIONS: dict[str, dict[str, Any]] = {
    SQLITE: {
        # A transaction that starts as a reader fails at once, instead of waiting, when it comes to write.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        # FULL makes a commit outlast a power cut. The limit shrinks the log again after a large import.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=50000000"
        ),
    },
    "django.db.backends.postgresql": {"connect_timeout": 10},
}


def _database() -> dict[str, Any]:
    if not (url := given("DATABASE_URL")):
        path = data_path("candor.sqlite3")
        if not path.exists():
            path.touch(mode=0o600)  # SQLite gives its log the same permissions.
        chosen: dict[str, Any] = {"ENGINE": SQLITE, "NAME": str(path)}
    elif url.startswith(("postgres://", "postgresql://", "sqlite://")):
        chosen = env.db_url_config(url)
    else:
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    if chosen["ENGINE"] == SQLITE and sqlite3.sqlite_version_info < (3, 35):
        # Django takes older ones, but there a bulk insert returns no ids and a query holds only 999 values.
        raise ImproperlyConfigured(
            f"Candor needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}."
            " Use a newer Python, or PostgreSQL."
        )
    options = DATABASE_OPTIONS[chosen["ENGINE"]] | chosen.get("OPTIONS", {})
    return {**chosen, "OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _shared_cache() -> dict[str, Any]:
    if not (url := given("CACHE_URL")):
        data_path("cache").mkdir(mode=0o700, exist_ok=True)
        return {"BACKEND": "tournament.operations.cache.file_cache", "LOCATION": str(data_path("cache"))}
    if url == "dummycache://":
        return {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("CACHE_URL must start with redis://, rediss:// or unix://.")
    return {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": url,
        "OPTIONS": {"socket_connect_timeout": 5, "socket_timeout": 5},
    }


DATABASES = {"default": _database()}
CACHES = {
    # Shared by all workers: rate limits and sessions.
    "default": _shared_cache(),
    # One worker's rendered tables and charts, under keys that hold all that they depend on.
    "local": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 1000},
    },
}
SESSION_ENGINE = "django.contrib.sessions.backends.cached_db"
