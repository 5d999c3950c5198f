"""When the request being handled had been read in full, which may be well before its turn came."""

from contextvars import ContextVar
from datetime import datetime

from django.utils import timezone

arrived_at: ContextVar[datetime | None] = ContextVar("arrived_at", default=None)


def arrival_time() -> datetime:
    return arrived_at.get() or timezone.now()
