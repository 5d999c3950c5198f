"""Interval arithmetic, rounded outwards. Unlike a ball, an interval can end exactly at 0 or infinity."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from flint import arb, ctx

from scoring.formula.exact import PRECISION, rational
from scoring.propriety.algebra.expressions import Atom, Expr, Rational

_ZERO, _INFINITY = arb(0), arb.pos_inf()


@dataclass(slots=True)
class Interval:
    low: arb
    high: arb

    @classmethod
    def between(cls, low: Rational, high: Rational) -> Self:
        return cls(arb(rational(low)).lower(), arb(rational(high)).upper())

    @property
    def sign(self) -> int:
        """1 or -1 if certain, and otherwise 0."""
        return int(self.low > 0) - int(self.high < 0)

    def __add__(self, other: "Interval") -> "Interval":
        return _outward(self.low + other.low, self.high + other.high)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        if self.low >= 0 and other.low >= 0:
            return _outward(self.low * other.low, _times(self.high, other.high))
        ends = [_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        hulls = [_outward(end, end) for end in ends]
        return Interval(min(hull.low for hull in hulls), max(hull.high for hull in hulls))

    def __pow__(self, exponent: Rational) -> "Interval":
        """A fractional power is only ever taken of something known not to be negative."""
        if exponent == 1:
            return self
        if self.low >= 0 or exponent.denominator != 1:
            ends = [_power(end, exponent) for end in (self.low, self.high)]
            return _outward(*(ends if exponent > 0 else ends[::-1]))
        if self.high <= 0:
            return -((-self) ** exponent) if exponent % 2 else (-self) ** exponent
        if exponent < 0:
            return Interval(-_INFINITY, _INFINITY)
        left, right = Interval(self.low, _ZERO) ** exponent, Interval(_ZERO, self.high) ** exponent
        return Interval(min(left.low, right.low), max(left.high, right.high))

    def __and__(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))


def _outward(low: arb, high: arb) -> Interval:
    return Interval(
        low.lower() if low.is_finite() else -_INFINITY, high.upper() if high.is_finite() else _INFINITY
    )


@lru_cache(maxsize=1024)
def _magnitude(number: Rational) -> Interval:
    with ctx.workprec(PRECISION):
        size = max(number, -number)
        return Interval.between(size, size)


def _times(left: arb, right: arb) -> arb:
    return _ZERO if left.is_zero() or right.is_zero() else left * right


def _power(base: arb, exponent: Rational) -> arb:
    if base <= 0 or base == _INFINITY:
        return _ZERO if (base <= 0) == (exponent > 0) else _INFINITY
    return base ** (exponent.numerator if exponent.denominator == 1 else arb(rational(exponent)))


class Box:
    """An interval for each variable, and bounds on expressions within it."""

    def __init__(self, sides: Sequence[Interval] = ()) -> None:
        self.sides = sides
        self._known: dict[tuple[Atom, Rational], Interval] = {}

    @classmethod
    def at(cls, *values: Rational) -> Self:
        return cls([Interval.between(value, value) for value in values])

    def assume(self, atom: Atom, bounds: Interval) -> None:
        self._known[atom, 1] = bounds

    def bounds(self, expr: Expr) -> Interval:
        result = Interval(_ZERO, _ZERO)
        for monomial, coefficient in expr:
            term = _magnitude(coefficient)
            for factor in monomial:
                term *= self._factor(*factor)
            result += term if coefficient > 0 else -term
        return result

    def _factor(self, atom: Atom, power: Rational) -> Interval:
        if (atom, power) not in self._known:
            self._known[atom, power] = self._atom(atom) if power == 1 else self._factor(atom, 1) ** power
        return self._known[atom, power]

    def _atom(self, atom: Atom) -> Interval:
        if atom.kind == "variable":
            return self.sides[atom.number]
        if atom.kind == "prime":
            return Interval.between(atom.number, atom.number)
        inner = self.bounds(atom.inner)
        if atom.kind == "log":
            return _outward(inner.low.log(), inner.high.log())
        if atom.kind == "exp":
            inner = _outward(inner.low.exp(), inner.high.exp())
        return inner & Interval(_ZERO, _INFINITY)
