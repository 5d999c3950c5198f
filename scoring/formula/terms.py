"""Scalar expressions in the entries of a report, simplified as they are built.

Equal terms are one object, so work done on one outcome's loss is shared with the others. Every
simplification keeps both the value and the set of reports at which the term is defined.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from scoring.formula.limits import MAX_BITS, MAX_POWER, bits

Vector = tuple[Fraction, ...]
ZERO, ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True, eq=False)
class Term:
    """One of: number, linear, add, mul, div, pow, log, exp, abs, max, positive, zero, where.

    A `linear` term is sum(weights*q); as q sums to 1, that covers added constants too. `positive`
    and `zero` test their argument and give 1 or 0.
    """

    op: str
    args: tuple["Term", ...] = field(default=(), repr=False)
    value: Fraction = ZERO
    weights: Vector = ()
    serial: int = 0

    @cached_property
    def is_total(self) -> bool:
        """Whether it is plainly defined everywhere."""
        return not self.can_fail and all(arg.is_total for arg in self.args)

    @property
    def can_fail(self) -> bool:
        return self.op in ("div", "log") or (self.op == "pow" and not self.args[1].is_natural)

    @property
    def is_natural(self) -> bool:
        return self.op == "number" and self.value.denominator == 1 and self.value >= 0

    @cached_property
    def is_never_negative(self) -> bool:
        """Whether its form alone shows that."""
        if self.op == "pow" and self.args[1].op == "number" and self.args[1].value % 2 != 1:
            return True
        if self.op in ("add", "mul", "div", "pow"):
            return all(arg.is_never_negative for arg in self.args)
        if self.op in ("number", "linear"):
            return min(self.weights, default=self.value) >= 0
        return self.op in ("exp", "abs", "positive", "zero")

    @cached_property
    def is_constant(self) -> bool:
        return self.op != "linear" and all(arg.is_constant for arg in self.args)


def subterms(roots: Iterable[Term]) -> Iterator[Term]:
    """Each term under the roots once, arguments first."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        seen.add(term)
        for arg in term.args:
            if arg not in seen:
                yield from visit(arg)
        yield term

    for root in roots:
        if root not in seen:
            yield from visit(root)


class Terms:
    """Builds terms for reports on `count` outcomes whose entries are all at least `floor`."""

    def __init__(self, count: int, floor: Fraction = ZERO) -> None:
        self.count, self.floor = count, floor
        self._known: dict[object, Term] = {}
        self._made: dict[tuple[str, tuple[Term, ...]], Term] = {}
        self.zero, self.one, self.minus_one = self.number(0), self.number(1), self.number(-1)

    def number(self, value: Fraction | int) -> Term:
        if value not in self._known:
            self._known[value] = Term("number", value=Fraction(value), serial=len(self._known))
        return self._known[value]

    def linear(self, weights: Vector) -> Term:
        if all(weight == weights[0] for weight in weights):
            return self.number(weights[0])
        return self._known.setdefault(weights, Term("linear", weights=weights, serial=len(self._known)))

    def entry(self, index: int) -> Term:
        return self.linear(tuple(ONE if i == index else ZERO for i in range(self.count)))

    def negative(self, term: Term) -> Term:
        return self.make("mul", self.minus_one, term)

    def minus(self, left: Term, right: Term) -> Term:
        return self.make("add", left, self.negative(right))

    def span(self, weights: Vector) -> tuple[Fraction, Fraction]:
        """The least and greatest values of sum(weights*q)."""
        base, spare = self.floor * sum(weights) if self.floor else ZERO, 1 - self.count * self.floor
        return base + spare * min(weights), base + spare * max(weights)

    def make(self, op: str, *args: Term) -> Term:
        if (op, args) not in self._made:
            self._made[op, args] = self._simplified(op, args) or self._plain(op, args)
        return self._made[op, args]

    def _plain(self, op: str, args: Iterable[Term]) -> Term:
        args = tuple(sorted(args, key=lambda arg: arg.serial) if op in ("add", "mul", "max") else args)
        return self._known.setdefault((op, args), Term(op, args, serial=len(self._known)))

    def _simplified(self, op: str, args: tuple[Term, ...]) -> Term | None:
        first, last = args[0], args[-1]
        match op:
            case "add":
                return self._sum(args)
            case "mul" if first is last:
                return self.make("pow", first, self.number(2))
            case "mul":
                return self._scaled(first, last) or self._scaled(last, first)
            case "div" if last.op == "number" and last.value:
                return self.make("mul", self.number(1 / last.value), first)
            case "pow" if last.op == "number":
                return self._power(first, last.value)
            case "log" if first is self.one:
                return self.zero
            case "exp" if first is self.zero:
                return self.one
            case "max":
                return self._largest(args)
            case "abs" | "positive" | "zero" if _is_flat(first):
                return self._by_sign(op, first)
            case "abs" if first.is_never_negative:
                return first
            case "where" if first.op == "number":
                return args[1] if first.value else args[2]
        return None

    def _sum(self, args: tuple[Term, ...]) -> Term:
        constant = sum((arg.value for arg in args if arg.op == "number" and arg is not self.zero), ZERO)
        rows = [arg.weights for arg in args if arg.op == "linear"]
        columns = zip(*rows, strict=True)
        flat = (
            self.linear(tuple(sum(filter(None, c), constant) for c in columns))
            if rows
            else self.number(constant)
        )
        parts = [arg for arg in args if not _is_flat(arg)]
        if flat is not self.zero or not parts:
            parts.append(flat)
        return parts[0] if len(parts) == 1 else self._plain("add", parts)

    def _scaled(self, factor: Term, term: Term) -> Term | None:
        if factor is self.one:
            return term
        if factor is self.zero and term.is_total:
            return factor
        if factor.op != "number" or not _is_flat(term):
            return None
        if term.op == "number":
            return self.number(factor.value * term.value)
        return self.linear(tuple(weight and factor.value * weight for weight in term.weights))

    def _power(self, base: Term, exponent: Fraction) -> Term | None:
        if exponent == 1 or base is self.one or (base is self.zero and exponent > 0):
            return base
        if exponent == 0 and base.is_total:
            return self.one
        if base.op == "abs" and exponent % 2 == 0:
            return self.make("pow", base.args[0], self.number(exponent))
        if base.op == "pow" and base.args[0].is_never_negative and min(base.args[1].value, exponent) > 0:
            return self.make("pow", base.args[0], self.number(base.args[1].value * exponent))
        small = abs(exponent) <= MAX_POWER and bits(base.value) * abs(exponent) <= MAX_BITS
        if base.op == "number" and base.value and exponent.denominator == 1 and small:
            return self.number(base.value**exponent.numerator)
        return None

    def _largest(self, args: tuple[Term, ...]) -> Term:
        kept = list(dict.fromkeys(args))
        spans = {arg: self._span(arg) for arg in kept if _is_flat(arg)}
        if spans:
            best = max(spans, key=spans.__getitem__)
            kept = [arg for arg in kept if arg is best or arg not in spans or spans[arg][1] > spans[best][0]]
        return kept[0] if len(kept) == 1 else self._plain("max", kept)

    def _by_sign(self, op: str, term: Term) -> Term | None:
        low, high = self._span(term)
        if op == "abs":
            return term if low >= 0 else self.negative(term) if high <= 0 else None
        if op == "positive":
            return self.one if low > 0 else self.zero if high <= 0 else None
        return self.zero if low > 0 or high < 0 else self.one if low == high else None

    def _span(self, term: Term) -> tuple[Fraction, Fraction]:
        return self.span(term.weights) if term.weights else (term.value, term.value)


def _is_flat(term: Term) -> bool:
    return term.op in ("number", "linear")
