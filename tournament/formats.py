"""Numbers and times as people read them, on pages and in the log and mail."""

from datetime import datetime, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from math import isnan

from django.utils import dateformat

NO_VALUE = "–"


def is_missing(value: float | str | None) -> bool:
    return value is None or isinstance(value, str) or isnan(value)


def percent(probability: float, places: int = 1) -> str:
    """A probability as a percentage, with more places wherever rounding would make it look certain."""
    if is_missing(probability):
        return NO_VALUE
    exact = Decimal(f"{probability:.15g}") * 100
    if doubt := min(exact, 100 - exact):
        places = max(places, -doubt.adjusted())
    if places > 13:
        return f"{exact:.0e}%"
    return f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP).normalize():f}%"


def loss(value: float, places: int = 4) -> str:
    """A loss to fixed places, so that a column lines up. One too small for that keeps two digits."""
    if is_missing(value):
        return NO_VALUE
    too_small = 1e-12 < abs(value) < 0.5 * 10**-places
    return (f"{value:.1e}" if too_small else f"{value:z.{places}f}").replace("-", "−")


def thousands(count: int) -> str:
    return f"{count:,}"


def written(when: datetime, zone: tzinfo) -> str:
    """The time on a zone's clock, with the zone named."""
    local = when.astimezone(zone)
    name = local.strftime("%Z")
    return f"{dateformat.format(local, 'j M Y, H:i')} {name if name.isalpha() else f'UTC{name}'}"
