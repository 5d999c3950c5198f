"""Counter-examples in plain sentences."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

from flint import arb

from scoring.formula.exact import Number
from scoring.propriety.finding import Comparison, Report, exact_text

_MOST_LISTED = 8
_MOST_PLACES = 8
_TINIEST = arb(2) ** -1000
_UNDEFINED = "Nothing may be infinite: log(0), 1/0 and even 0*log(0) are undefined."


def lie(witness: Comparison, honest: Number, lying: Number) -> str:
    belief, report = describe(witness.p), describe(witness.q)
    if not _TINIEST < honest - lying < 1 / _TINIEST:
        return (
            f"Someone who believes {belief} expects to lose less by reporting {report} than by being honest."
        )
    gain = _decimal(honest - lying)
    places = max(2, 1 - gain.adjusted())
    if places > _MOST_PLACES or not abs(honest) + abs(lying) < 10**9:
        return (
            f"Someone who believes {belief} expects to lose {gain:.2g} less "
            f"by reporting {report} than by being honest."
        )
    return (
        f"Someone who believes {belief} expects {_decimal(honest):z.{places}f} by reporting {belief}, "
        f"but {_decimal(lying):z.{places}f} by reporting {report}."
    )


def tie(pair: Comparison) -> str:
    return (
        f"But some lies cost nothing: someone who believes {describe(pair.p)} expects "
        f"the same loss by reporting {describe(pair.q)}."
    )


def undefined(report: Report, outcome: int | None, exactly: bool) -> str:
    if not exactly:
        report = tuple(round(entry, 6) for entry in report)
    place = f"a report {'of' if exactly else 'near'} {describe(report)}"
    if outcome is not None and len(report) > 1:
        place += f" when the outcome is {('No', 'Yes')[outcome] if len(report) == 2 else f'y={outcome}'}"
    return f"The formula has no value for {place}. {_UNDEFINED}"


def describe(report: Report) -> str:
    """With two outcomes, the chance of Yes."""
    if len(report) <= 2:
        return _percent(report[-1])
    usual, times = Counter(report).most_common(1)[0]
    if len(report) <= _MOST_LISTED or len(report) - times > _MOST_LISTED:
        return f"({', '.join(map(_percent, report))})"
    named = [f"{_percent(entry)} on y={y}" for y, entry in enumerate(report) if entry != usual]
    return f"({', '.join([*named, _percent(usual)])} on each {'other ' if named else ''}outcome)"


def _percent(probability: Fraction) -> str:
    text = exact_text(100 * probability)
    return f"{exact_text(probability)}" if "/" in text else f"{text}%"


def _decimal(number: Number) -> Decimal:
    if abs(number) < _TINIEST:
        return Decimal(0)
    digits, _, exponent = arb(number).mid().mid_rad_10exp(30)
    return Decimal(f"{digits}e{exponent}")
