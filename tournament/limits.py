"""Rate limits, counted in the cache that all workers share."""

import time

from django.core.cache import cache


def seconds_to_wait(name: str, who: object, limit: int, period: int = 60) -> int:
    """Count one use. Returns 0 within `limit` uses a `period`, and beyond it the seconds until the next."""
    window, elapsed = divmod(int(time.time()), period)
    key = f"limit:{name}:{who}:{window}"
    try:
        uses = cache.incr(key)
    except ValueError:
        uses = 1 if cache.add(key, 1, 2 * period) else cache.incr(key)
    return period - elapsed if uses > limit else 0
