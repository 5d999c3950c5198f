"""What the checker found, in a form that can be stored and sent."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any, Self

# Raise this whenever a stored finding might differ from a fresh one.
CHECKER_VERSION = 2

Report = tuple[Fraction, ...]


class Verdict(StrEnum):
    STRICTLY_PROPER = "strictly_proper"
    PROPER = "proper"
    IMPROPER = "improper"
    NOT_FINITE = "not_finite"
    UNDECIDED = "undecided"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Comparison:
    """A belief `p` and a different report `q`."""

    p: Report
    q: Report

    def as_json(self) -> dict[str, list[str]]:
        return {"p": _texts(self.p), "q": _texts(self.q)}

    @classmethod
    def from_json(cls, data: dict[str, list[str]]) -> Self:
        return cls(_report(data["p"]), _report(data["q"]))


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    outcomes: int
    explanation: str
    usable: bool = False
    witness: Comparison | None = None  # q has a lower expected loss than the truth
    tie: Comparison | None = None  # q has the same expected loss as the truth
    undefined_at: Report | None = None
    timed_out: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "outcomes": self.outcomes,
            "explanation": self.explanation,
            "usable": self.usable,
            "witness": self.witness.as_json() if self.witness else None,
            "tie": self.tie.as_json() if self.tie else None,
            "undefined_at": _texts(self.undefined_at) if self.undefined_at else None,
            "timed_out": self.timed_out,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            Verdict(data["verdict"]),
            data["outcomes"],
            data["explanation"],
            data["usable"],
            Comparison.from_json(data["witness"]) if data["witness"] else None,
            Comparison.from_json(data["tie"]) if data["tie"] else None,
            _report(data["undefined_at"]) if data["undefined_at"] else None,
            data["timed_out"],
        )


def exact_text(number: Fraction) -> str:
    """A decimal if one is exact, and otherwise a fraction.

    >>> exact_text(Fraction(7, 10)), exact_text(Fraction(1, 3))
    ('0.7', '1/3')
    """
    places = number.denominator.bit_length()
    digits, remainder = divmod(number.numerator * 10**places, number.denominator)
    return str(number) if remainder else f"{Decimal(f'{digits}e-{places}'):f}".rstrip("0").rstrip(".")


def _texts(report: Report) -> list[str]:
    return [exact_text(entry) for entry in report]


def _report(texts: Iterable[str]) -> Report:
    return tuple(map(Fraction, texts))
