"""Slow results, worked out once under keys that hold all that they depend on."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from threading import Lock
from typing import TypeVar

from django.core.cache import caches

T = TypeVar("T")

# Nothing kept can go stale. It expires only to make room.
A_WEEK = 7 * 24 * 3600


def digest(key: object) -> str:
    return sha256(repr(key).encode()).hexdigest()[:32]


def once(key: tuple[object, ...], compute: Callable[[], T], cache: str = "local") -> T:
    """The value kept under `key`. If a worker is asked twice at once, the second request waits."""
    name = digest(key)
    with _lock_for(name):
        value: T | None = caches[cache].get(name)
        if value is None:
            value = compute()
            caches[cache].set(name, value, A_WEEK)
    return value


@lru_cache(maxsize=1024)
def _lock_for(name: str) -> Lock:
    return Lock()
