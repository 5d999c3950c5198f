"""Times as scripts and operators type them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tournament.clock import clocks_change_around

# Clear of the ends of the calendar, where changing zone overflows.
FIRST_YEAR, LAST_YEAR = 1000, 9000


def parse_moment(text: str, zone: ZoneInfo) -> datetime:
    """An ISO 8601 time, read in `zone` unless it gives its own offset."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        message = _("“%s” is not a time. Write one like 2030-06-30T18:00 or 2030-06-30T18:00+02:00.")
        raise ValidationError(message % text[:40]) from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValidationError(
            _("The year must be from %(first)d to %(last)d.") % {"first": FIRST_YEAR, "last": LAST_YEAR}
        )
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
        if clocks_change_around(moment):
            message = _("The clocks in %(zone)s change around %(time)s. Add an offset, such as +01:00.")
            raise ValidationError(message % {"zone": zone, "time": text.strip()})
    return moment.astimezone(UTC)
