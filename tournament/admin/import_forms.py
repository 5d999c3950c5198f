"""Choosing files to import, and saying how to read them."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tournament.admin.forms import options_html
from tournament.models import Timing
from tournament.sheets.columns import IGNORE
from tournament.sheets.limits import UPLOAD, UnreadableFile
from tournament.sheets.options import Options
from tournament.sheets.report import ColumnUse, Reading, Report

KINDS = ("questions", "forecasts", "archive")
TABLES = forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.zip"})
AUTOMATIC = ("", _("Work it out from the file"))
ORDERS = [AUTOMATIC, ("dmy", _("Day first: 31/01/2030")), ("mdy", _("Month first: 1/31/2030"))]
# With more choices than this on the page, a column is offered only the roles that no other column has.
MOST_CHOICES = 20_000


def validate_size(file: "UploadedFile[bytes]") -> None:
    try:
        UPLOAD.check_size(file.name or "", file.size or 0)
    except UnreadableFile as error:
        raise forms.ValidationError(str(error)) from error


class UploadForm(forms.Form):
    forecasts = forms.FileField(
        label=_("Forecasts"),
        help_text=_(
            "The responses just as Google Forms or Microsoft Forms saved them, or a probability a row."
        ),
        required=False,
        validators=[validate_size],
        widget=TABLES,
    )
    questions = forms.FileField(
        label=_("Questions and outcomes"),
        help_text=_(
            "A question a row. Without this file, questions can be made from the forecasts' headers."
        ),
        required=False,
        validators=[validate_size],
        widget=TABLES,
    )
    archive = forms.FileField(
        label=_("Archive"),
        help_text=_("A zip file exported from Candor. This tournament must still be empty."),
        required=False,
        validators=[validate_size],
        widget=forms.FileInput({"accept": ".zip"}),
    )

    def clean(self) -> None:
        if not self.files:
            raise forms.ValidationError(_("Choose a file to import."))
        if "archive" in self.files and len(self.files) > 1:
            raise forms.ValidationError(_("Choose spreadsheets or an archive, not both."))


class OptionsForm(forms.Form):
    scale = forms.ChoiceField(
        label=_("Plain numbers are"),
        choices=[
            AUTOMATIC,
            ("percent", _("Percentages: 1 means 1%")),
            ("fraction", _("Fractions: 1 means certain")),
            ("0-10", _("Out of 10: 7 means 70%")),
            ("1-5", _("From 1 to 5: 0%, 25%, 50%, 75%, 100%")),
        ],
        required=False,
    )
    dates = forms.ChoiceField(label=_("Dates of forecasts"), choices=ORDERS, required=False)
    question_dates = forms.ChoiceField(label=_("Dates of questions"), choices=ORDERS, required=False)
    timing = forms.ChoiceField(
        label=_("Timing, where the file has none"),
        choices=[("", _("Ask me if it matters")), *Timing.choices],
        required=False,
    )
    number_from = forms.IntegerField(label=_("Number the rows from"), min_value=1, required=False)
    make_questions = forms.BooleanField(label=_("Make these questions"), required=False)
    keep_open = forms.BooleanField(
        label=_("Keep the new questions open for more forecasts"),
        required=False,
    )
    skip_invalid = forms.BooleanField(label=_("Import the rest, leaving these out"), required=False)

    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data, label_suffix="")
        self.is_valid()  # A choice that is not on offer is simply not made.
        self.roles = {name: str(role) for name, role in data.items() if name.startswith("column.") and role}

    @property
    def options(self) -> Options:
        mapping = []
        for name, role in self.roles.items():
            kind, _dot, place = name.removeprefix("column.").partition(".")
            mapping.append((f"{kind}.{role}", f"#{place}"))
        return Options(**self.cleaned_data, mapping=mapping)

    def doubts(self, report: Report) -> list[dict[str, Any]]:
        return [{"message": doubt.message, "field": self[doubt.option]} for doubt in report.doubts]

    def settings(self, report: Report) -> list[forms.BoundField]:
        """The choices that bear on these files, apart from those being asked about."""
        applies = {
            "scale": "forecasts" in report.readings,
            "dates": "forecasts" in report.readings,
            "question_dates": "questions" in report.readings,
            "timing": "questions" in report.readings or bool(report.offer),
            "number_from": self.options.number_from,
            "keep_open": report.closes_questions or self.options.keep_open,
        }
        asked = {doubt.option for doubt in report.doubts}
        return [self[name] for name, shown in applies.items() if shown and name not in asked]

    def tables(self, report: Report) -> list[dict[str, Any]]:
        return [
            {"reading": reading, "columns": list(self._columns(kind, reading))}
            for kind, reading in report.readings.items()
        ]

    def _columns(self, kind: str, reading: Reading) -> Iterator[dict[str, Any]]:
        roles = reading.roles
        if len(roles) * len(reading.columns) > MOST_CHOICES:
            used = {use.role for use in reading.columns}
            spare = [role for role in roles if role not in used][: MOST_CHOICES // len(reading.columns)]
            roles = {role: roles[role] for role in spare}
        for place, use in enumerate(reading.columns, 1):
            name = f"column.{kind}.{place}"
            chosen = self.roles.get(name, "")
            yield {"use": use, "name": name, "select": _select(name, chosen, _choices(use, chosen, roles))}


def _select(name: str, chosen: str, choices: list[tuple[str, Any]]) -> str:
    return format_html('<select id="{0}" name="{0}">{1}</select>', name, options_html(choices, chosen))


def _choices(use: ColumnUse, chosen: str, roles: dict[str, str]) -> list[tuple[str, Any]]:
    as_found = _("Decide by its header") if chosen else use.meaning or _("Ignored")
    own = {chosen: use.meaning} if chosen and use.role else {}
    return [("", as_found), (IGNORE, _("Ignore this column")), *(roles | own).items()]
