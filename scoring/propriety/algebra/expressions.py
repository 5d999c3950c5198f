"""The normal form: a sum of rational multiples of products of powers of atoms.

Only true identities are ever applied, so a form that cancels to nothing is certainly zero. One that
does not cancel may still be zero; then a proof fails, and no harm is done.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import NamedTuple

from scoring.formula.limits import MAX_BITS
from scoring.propriety.algebra import Stuck

_MAX_PRODUCTS = 100_000

Rational = Fraction | int


class Atom(NamedTuple):
    """A `variable` or `prime` (with its number), or the `log`, `exp` or `group` of an inner expression.

    A group is a sum held together under a negative or fractional power. All but logs are positive.
    """

    kind: str
    number: int
    inner: "Expr"

    @property
    def variables(self) -> frozenset[int]:
        return frozenset([self.number]) if self.kind == "variable" else self.inner.variables


Monomial = frozenset[tuple[Atom, Rational]]
UNIT: Monomial = frozenset()


class Expr:
    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = {monomial: _plain(coefficient) for monomial, coefficient in total.items() if coefficient}

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self))

    def __add__(self, other: "Expr | Rational") -> "Expr":
        return total([self, other if isinstance(other, Expr) else constant(other)])

    def __sub__(self, other: "Expr | Rational") -> "Expr":
        return self + -other

    def __neg__(self) -> "Expr":
        return self * -1

    def __mul__(self, other: "Expr | Rational") -> "Expr":
        if not isinstance(other, Expr):
            return Expr((monomial, coefficient * other) for monomial, coefficient in self)
        if len(self) * len(other) > _MAX_PRODUCTS:
            raise Stuck("it is too large to multiply out")
        return Expr(
            _term([*left, *right], a * b) if left and right else (left or right, a * b)
            for left, a in self
            for right, b in other
        )

    def __pow__(self, exponent: int) -> "Expr":
        if exponent < 2:
            return self if exponent else constant(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        return frozenset(atom for monomial in self.terms for atom, _ in monomial)

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @property
    def is_zero(self) -> bool:
        return not self.factored[1]

    @property
    def is_polynomial(self) -> bool:
        return all(is_polynomial(monomial) for monomial in self.terms)

    @cached_property
    def factored(self) -> tuple[Monomial, "Expr"]:
        """A common factor, which takes in every denominator, and what is left, multiplied out."""
        if len(self) < 2:
            return next(iter(self.terms), UNIT), Expr((UNIT, coefficient) for _, coefficient in self)
        powers = [dict(monomial) for monomial in self.terms]
        lowest = {atom: min(power.get(atom, 0) for power in powers) for atom in self.atoms}
        common = frozenset((atom, exponent) for atom, exponent in lowest.items() if exponent)
        return common, (self * product((atom, -exponent) for atom, exponent in common)).multiplied_out()

    def multiplied_out(self) -> "Expr":
        """With every whole power of a group expanded."""
        if not any(
            atom.kind == "group" and power >= 1 for monomial in self.terms for atom, power in monomial
        ):
            return self
        parts = []
        for monomial, coefficient in self:
            whole = {atom: floor(power) for atom, power in monomial if atom.kind == "group" and power >= 1}
            part = product(((atom, power - whole.get(atom, 0)) for atom, power in monomial), coefficient)
            for atom, power in whole.items():
                part *= atom.inner**power
            parts.append(part)
        return total(parts).multiplied_out()

    def derivative(self, index: int = 0) -> "Expr":
        slopes = {atom: _slope(atom, index) for atom in self.atoms if index in atom.variables}
        return total(
            product([*monomial, (atom, -1)], coefficient * power) * slopes[atom]
            for monomial, coefficient in self
            for atom, power in monomial
            if atom in slopes
        )

    def collected(self) -> dict[Monomial, "Expr"]:
        """For each product of atoms that vary, the constant that multiplies it."""
        found: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
        for monomial, coefficient in self:
            varying = frozenset(factor for factor in monomial if factor[0].variables)
            found.setdefault(varying, []).append((monomial - varying, coefficient))
        return {monomial: Expr(terms) for monomial, terms in found.items()}


def is_polynomial(monomial: Monomial) -> bool:
    return all(atom.kind == "variable" and power.denominator == 1 and power > 0 for atom, power in monomial)


def degree(monomial: Monomial) -> int:
    """Of a polynomial's term."""
    return int(sum(power for _, power in monomial))


def constant(value: Rational) -> Expr:
    return Expr([(UNIT, value)])


def variable(index: int = 0, power: Rational = 1) -> Expr:
    return product([(Atom("variable", index, NOTHING), power)])


def logarithm(atom: Atom) -> Expr:
    inner = Expr([(frozenset([(atom, 1)]), 1)])  # not `product`, which would make a prime a coefficient
    return product([(Atom("log", 0, inner), 1)])


def total(parts: Iterable[Expr]) -> Expr:
    return Expr(term for part in parts for term in part)


def product(factors: Iterable[tuple[Atom, Rational]], coefficient: Rational = 1) -> Expr:
    return Expr([_term(factors, coefficient)])


def _term(factors: Iterable[tuple[Atom, Rational]], coefficient: Rational) -> tuple[Monomial, Rational]:
    powers: dict[Atom, Rational] = {}
    for atom, power in factors:
        powers[atom] = powers[atom] + power if atom in powers else power
    for atom, power in powers.items():
        if atom.kind == "prime" and (whole := floor(power)):
            if abs(whole) > MAX_BITS:
                raise Stuck("its numbers are too large")
            coefficient *= Fraction(atom.number) ** whole
            powers[atom] = power - whole
    return frozenset((atom, _plain(power)) for atom, power in powers.items() if power), coefficient


def _plain(number: Rational) -> Rational:
    """Integers add and hash many times faster than fractions."""
    return number.numerator if number.denominator == 1 else number


def _slope(atom: Atom, index: int) -> Expr:
    if atom.kind == "variable":
        return constant(1)
    inner = atom.inner.derivative(index)
    if atom.kind == "log":
        (argument,) = atom.inner.atoms  # the logarithm of a product is always split up
        return inner * product([(argument, -1)])
    return inner * product([(atom, 1)]) if atom.kind == "exp" else inner


NOTHING = Expr()
