"""Forecasts are timed in whole microseconds since 1970, which load far faster than datetimes."""

from datetime import UTC, datetime, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


def to_micros(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND


def from_micros(micros: int) -> datetime:
    return EPOCH + micros * MICROSECOND


def clocks_change_around(local: datetime) -> bool:
    """Whether its zone shows this time twice, or skips it."""
    return local.utcoffset() != local.replace(fold=1).utcoffset()
