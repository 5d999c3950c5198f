"""What makes a forecast valid. Checks are in decimals, in which 0.49 + 0.49 is exactly 0.02 short of 1."""

from collections.abc import Sequence
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from scoring import reports

SUM_TOLERANCE = Decimal(str(reports.SUM_TOLERANCE))
# Far below anything meant, and keeps exponents within what decimals and floats can hold.
SMALLEST = Decimal("1e-300")


def exact_percent(fraction: Decimal) -> str:
    """Unrounded: 0.001 is 0.1%."""
    value = (fraction * 100).normalize()
    return f"{value:f}%" if abs(value.adjusted()) < 20 else f"{value}%"


def parse_percentage(text: str) -> Decimal:
    """The fraction that someone means by 70, 70% or 70,5."""
    try:
        return Decimal(text.strip().removesuffix("%").replace(",", ".")) / 100
    except ArithmeticError:
        raise ValidationError(
            _("“%(text)s” is not a number. Type a percentage, such as 70.") % {"text": text[:40]}
        ) from None


def check_probability(value: Decimal) -> None:
    if not value.is_finite():
        raise ValidationError(_("%(value)s is not a probability.") % {"value": value})
    if value < 0:
        raise ValidationError(_("A probability cannot be negative."))
    if value > 1:
        raise ValidationError(_("A probability cannot be over 100%."))
    if 0 < value < SMALLEST:
        raise ValidationError(_("That probability is too small to store. Use 0."))


def both_sides(chance_of_yes: Decimal) -> list[Decimal]:
    check_probability(chance_of_yes)
    return [1 - chance_of_yes, chance_of_yes]


def check_forecast(values: Sequence[Decimal], floor: Decimal = Decimal(0)) -> list[float]:
    """The probabilities to store: as given, since they are normalised when scored."""
    for value in values:
        check_probability(value)
    total = sum(values, Decimal(0))
    if abs(total - 1) > SUM_TOLERANCE:
        raise ValidationError(
            _("The probabilities add up to %(sum)s. They must add up to 100%%.")
            % {"sum": exact_percent(total)}
        )
    if min(values) < floor:
        raise ValidationError(
            _("The lowest probability allowed on any outcome is %(low)s, so the highest is %(high)s.")
            % {"low": exact_percent(floor), "high": exact_percent(1 - floor * (len(values) - 1))}
        )
    return [abs(float(value)) for value in values]  # abs: -0 is stored as 0.
