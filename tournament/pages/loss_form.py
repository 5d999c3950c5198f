"""The form on /losses/."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from scoring.formula import FormulaError
from scoring.losses import LossFunction
from scoring.models import MAX_OUTCOMES
from scoring.propriety.finding import exact_text
from scoring.propriety.isolated import validate
from tournament.probabilities import both_sides, check_forecast, parse_percentage


class LossForm(forms.Form):
    formula = forms.CharField(
        label=_("Loss S(q, y)"),
        max_length=1000,
        widget=forms.Textarea({"rows": 2, "class": "mono", "spellcheck": "false", "autocapitalize": "off"}),
    )
    binary = forms.BooleanField(label=_("Binary form: q is the chance of Yes"), required=False)
    outcomes = forms.IntegerField(label=_("Outcomes, K"), min_value=1, max_value=MAX_OUTCOMES, required=False)
    floor = forms.DecimalField(
        label=_("Floor, such as 0.001"), min_value=0, max_digits=13, decimal_places=12, required=False
    )
    belief = forms.CharField(label=_("Your belief p, in %"), max_length=1000, required=False)
    report = forms.CharField(label=_("Another report q, in %"), max_length=1000, required=False)

    # The part of the formula at fault, over a line of carets.
    marked = ""

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        data["outcomes"] = data["outcomes"] or 2
        try:
            data["loss"] = LossFunction(data["formula"], data["binary"], data["floor"] or 0)
            validate(data["loss"], data["outcomes"])
        except FormulaError as error:
            self.marked = error.marked()
            raise ValidationError({"formula": str(error)}) from error
        for field in ("belief", "report"):
            try:
                data[field] = _probabilities(data[field], data["outcomes"], data["floor"] or Decimal(0))
            except ValidationError as error:
                self.add_error(field, error)


def fields_for(loss: LossFunction, outcomes: int = 2, belief: str = "", report: str = "") -> dict[str, Any]:
    form = {"formula": loss.formula, "binary": loss.binary, "floor": exact_text(loss.floor)}
    return form | {"outcomes": outcomes, "belief": belief, "report": report}


def _probabilities(text: str, count: int, floor: Decimal) -> list[float] | None:
    if not text or count == 1:
        return None
    parts = re.split(r"[;,]?\s+|;", text.replace("%", " ").strip("() "))
    if len(parts) == 1 and count > 2:  # Then its commas cannot be decimal commas.
        parts = parts[0].split(",")
    values = [parse_percentage(part) for part in parts if part]
    if count == 2 and len(values) == 1:
        values = both_sides(values[0])
    if len(values) != count:
        wanted = _("Give %(count)d percentages with spaces between them, or leave this empty.")
        raise ValidationError(
            _("Give one percentage, the chance of Yes.") if count == 2 else wanted % {"count": count}
        )
    return check_forecast(values, floor)
