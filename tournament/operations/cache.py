from typing import Any

from diskcache import DjangoCache


class FileCache(DjangoCache):  # type: ignore[misc]
    """The cache that the workers of one machine share, in a SQLite file of its own."""

    def close(self, **kwargs: Any) -> None:
        """Stay open: Django calls this after each request, and reopening costs more than most requests."""
