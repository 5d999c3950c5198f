"""Times as an organiser types them: on the tournament's clock."""

from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from tournament.admin.forms import options_html
from tournament.models.tournaments import time_zones

# Wide enough for any contest, and clear of the years in which converting between zones overflows.
YEARS = range(1900, 3000)


class ZoneSelect(forms.Widget):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        attrs = self.attrs | attrs | {"maxlength": None, "required": False}
        options = options_html(((zone, zone.replace("_", " ")) for zone in time_zones()), value)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs), options)


class LocalTimeInput(forms.DateTimeInput):
    """Asks which is meant when the clocks go back and the typed time happens twice."""

    input_type = "datetime-local"
    zone = ZoneInfo("UTC")

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        typed = data.get(name)
        return chosen if (chosen := data.get(f"{name}-which")) in self._readings(typed) else typed

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if not (readings := self._readings(value)):
            return super().render(name, value, attrs, renderer)
        box = super().render(name, datetime.fromisoformat(value).replace(tzinfo=None).isoformat(), attrs)
        question = _("First or second?")
        which = forms.Select({"aria-label": question}, [("", question), *readings.items()])
        return box + which.render(f"{name}-which", value)

    def _readings(self, text: str | None) -> dict[str, str]:
        """The two instants, with labels, if `text` is in a repeated hour."""
        try:
            first, second = _both_readings(datetime.fromisoformat(text or ""), self.zone)
        except ValueError:
            return {}
        if first.timestamp() >= second.timestamp():
            return {}
        return {
            first.isoformat(): _("The first: %s") % f"{first:%H:%M %Z}",
            second.isoformat(): _("The second: %s") % f"{second:%H:%M %Z}",
        }


class LocalTimeField(forms.Field):
    widget = LocalTimeInput(attrs={"max": f"{YEARS[-1]}-12-31T23:59"})

    def prepare_value(self, value: Any) -> Any:
        return (
            f"{value.astimezone(self.widget.zone):%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value
        )

    def to_python(self, value: Any) -> datetime | None:
        if value in self.empty_values:
            return None
        try:
            typed = datetime.fromisoformat(self.prepare_value(value).strip())
        except ValueError:
            raise ValidationError(_("Give a date and a time, such as 2030-03-31 18:00.")) from None
        if typed.year not in YEARS:
            raise ValidationError(_("The year must be from 1900 to 2999."))
        return typed

    def has_changed(self, initial: Any, data: Any) -> bool:
        # An initial value is either a stored instant or, from a hidden input, a time on the clock.
        shown = initial.astimezone(self.widget.zone) if initial and initial.tzinfo else initial
        return super().has_changed(shown and shown.replace(second=0, microsecond=0, tzinfo=None), data)

    def clean(self, value: Any) -> datetime | None:
        typed: datetime | None = super().clean(value)
        return typed if typed is None or typed.tzinfo else self._instant(typed)

    def _instant(self, typed: datetime) -> datetime:
        first, second = (time.astimezone(UTC) for time in _both_readings(typed, self.widget.zone))
        if first == second:
            return first
        message = (
            _("%(time)s happens twice that day in %(zone)s, as the clocks go back. Say which you mean.")
            if first < second
            else _(
                "There is no %(time)s that day in %(zone)s, as the clocks go forward. Choose another time."
            )
        )
        raise ValidationError(message % {"time": f"{typed:%H:%M}", "zone": self.widget.zone.key})


def _both_readings(typed: datetime, zone: ZoneInfo) -> list[datetime]:
    """They are one instant, except when the clocks change."""
    return [typed.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]


def use_zone(form: forms.BaseForm, zone: ZoneInfo) -> None:
    """Read and show the form's times in `zone`, and name it beside each."""
    for field in form.fields.values():
        if isinstance(field, LocalTimeField):
            field.widget.zone = zone
            field.label = _("%(label)s (%(zone)s time)") % {"label": field.label, "zone": zone.key}
