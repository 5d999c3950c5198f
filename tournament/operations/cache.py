"""The cache that the workers of one machine share, in a SQLite file of its own."""

from functools import cache
from typing import Any

from diskcache import DjangoCache


class _KeptOpen(DjangoCache):  # type: ignore[misc]
    def close(self, **kwargs: Any) -> None:
        """Django calls this after each request, and reopening costs more than most requests."""


def file_cache(directory: str, params: dict[str, Any]) -> DjangoCache:
    """One for all threads. Setting up another would write, which a full disk would not allow."""
    return _opened(directory)


@cache
def _opened(directory: str) -> DjangoCache:
    return _KeptOpen(directory, {"SHARDS": 1})
