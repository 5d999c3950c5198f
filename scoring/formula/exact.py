"""Evaluate terms at one report without rounding: in fractions, or in balls sure to hold the value."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache, reduce
from threading import RLock
from typing import Any

from flint import arb, ctx, fmpq, fmpq_mat, fmpz

from scoring.formula.terms import Term

PRECISION = 400
_FINEST_PRECISION = 8000
_MAX_EXACT_BITS = 20_000
_PRECISION_LOCK = RLock()  # FLINT has one working precision for all threads

Number = Any  # fmpq or arb, which mix freely


class Undefined(ArithmeticError):
    """The term certainly has no value at this report."""


class Unsure(ArithmeticError):
    """A ball is too wide to tell which side of zero its value is on."""


@contextmanager
def precision(bits: int = PRECISION) -> Iterator[None]:
    """Work with at least this many bits."""
    with _PRECISION_LOCK, ctx.workprec(max(ctx.prec, bits)):
        yield


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def sign(value: Number) -> int:
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise Unsure


def power(base: Number, exponent: Number) -> Number:
    whole = isinstance(exponent, fmpq) and exponent.q == 1
    if whole and isinstance(base, arb) and exponent >= 0:
        return base**exponent.p
    if (side := sign(base)) == 0:
        if exponent < 0:
            raise Undefined
        return fmpq(sign(exponent) == 0)
    if side < 0 and not whole:
        raise Undefined if isinstance(exponent, fmpq) or not exponent.contains_integer() else Unsure
    if isinstance(base, fmpq) and isinstance(exponent, fmpq):
        root = base if whole else _root(base, exponent.q)
        if root is not None and root.height_bits() * abs(exponent.p) <= _MAX_EXACT_BITS:
            return root ** int(exponent.p)
    return arb(base) ** (exponent.p if whole else arb(exponent))


def _root(base: fmpq, degree: fmpz) -> fmpq | None:
    if degree > base.height_bits():
        return base if base == 1 else None
    root = fmpq(base.p.root(int(degree)), base.q.root(int(degree)))
    return root if root ** int(degree) == base else None


@lru_cache(maxsize=4096)
def _row(term: Term) -> fmpq_mat:
    return fmpq_mat([[rational(weight) for weight in term.weights]])


class Point:
    """A report, and the values that terms take there."""

    def __init__(self, report: Sequence[Fraction]) -> None:
        self._column = fmpq_mat(len(report), 1, [rational(entry) for entry in report])
        self._known: dict[Term, Number] = {}

    def value(self, term: Term) -> Number:
        with precision():
            return self._value(term)

    def _value(self, term: Term) -> Number:
        if term not in self._known:
            self._known[term] = self._work_out(term)
        return self._known[term]

    def _work_out(self, term: Term) -> Number:
        match term.op:
            case "number":
                return rational(term.value)
            case "linear":
                return (_row(term) * self._column)[0, 0]
            case "where":
                return self._value(term.args[1 if sign(self._value(term.args[0])) else 2])
        return self._apply(term.op, [self._value(arg) for arg in term.args])

    def _apply(self, op: str, args: list[Number]) -> Number:
        first, last = args[0], args[-1]
        match op:
            case "add":
                return sum(args)
            case "mul":
                return fmpq(0) if first == 0 or last == 0 else first * last
            case "div" if sign(last):
                return first / last
            case "pow":
                return power(first, last)
            case "log" if sign(first) > 0:
                return fmpq(0) if first == 1 else arb(first).log()
            case "exp":
                return fmpq(1) if first == 0 else arb(first).exp()
            case "abs":
                return abs(first)
            case "max":
                return reduce(lambda a, b: a if a >= b else b if b >= a else arb(a).max(arb(b)), args)
            case "positive":
                return fmpq(sign(first) > 0)
            case "zero":
                return fmpq(sign(first) == 0)
        raise Undefined


class _SnappingPoint(Point):
    """No precision shows that log(8)/log(2) is 3, so within 1e-1000 of a whole number is near enough."""

    def _work_out(self, term: Term) -> Number:
        value = super()._work_out(term)
        if (
            isinstance(value, arb)
            and value.rad() < arb("1e-1000")
            and (whole := value.unique_fmpz()) is not None
        ):
            return fmpq(whole)
        return value


def scored_value(term: Term, report: Sequence[Fraction]) -> float:
    """The nearest float, for scoring, which needs an answer even on a threshold. NaN if there is none."""
    for point, bits in ((Point, PRECISION), (_SnappingPoint, _FINEST_PRECISION)):
        with suppress(ArithmeticError), precision(bits):
            value = arb(point(report).value(term))
            if value.rad() <= abs(value.mid()) * 1e-18:
                return float(value)
    return float("nan")
