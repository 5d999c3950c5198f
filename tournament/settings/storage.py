from tournament.settings.environment import DATA_DIR, env

_database = env.db_url("DATABASE_URL", f"sqlite:///{DATA_DIR / 'candor.sqlite3'}")
_database["CONN_MAX_AGE"] = None
if "sqlite" in _database["ENGINE"]:
    _database["OPTIONS"] = {
        # A transaction that starts as a reader fails at once, instead of waiting, when it comes to write.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DATABASES = {"default": _database}

CACHES = {
    # Shared by all workers: rate limits and sessions.
    "default": (
        env.cache_url("CACHE_URL")
        if env.str("CACHE_URL", "")
        else {"BACKEND": "diskcache.DjangoCache", "LOCATION": str(DATA_DIR / "cache"), "SHARDS": 1}
    ),
    # One worker's rendered tables and charts, under keys that hold all that they depend on.
    "local": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 1000},
    },
}
SESSION_ENGINE = "django.contrib.sessions.backends.cached_db"
