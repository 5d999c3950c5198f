"""Put terms into normal form on a connected set of reports.

Every branch, logarithm and root first asks the region for the sign of its argument, so success
also proves that the term is defined, and smooth, all over the region. An argument that is never
zero has factors that are never zero, so one sample point gives the sign of each.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq_poly, fmpz

from scoring.formula.exact import Undefined, fraction, rational
from scoring.formula.limits import MAX_DEGREE
from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import (
    NOTHING,
    UNIT,
    Atom,
    Expr,
    Monomial,
    Rational,
    constant,
    degree,
    logarithm,
    product,
    total,
    variable,
)
from scoring.propriety.algebra.intervals import Box


class Region:
    """A single report, unless a subclass says how to find signs over something larger."""

    def __init__(self, linear: Callable[[Vector], Expr], sample: Box | None = None) -> None:
        self.linear, self.sample = linear, sample or Box()
        self._known: dict[Term, Expr] = {}
        self._factors: dict[Expr, list[tuple[Atom, Rational]]] = {}

    def sign(self, expr: Expr) -> int:
        """The sign that the expression has throughout the region."""
        return self.sample_sign(expr)

    def sign_of_singular(self, expr: Expr) -> int:
        """The same, for a divisor or the argument of a logarithm."""
        return self.sign(expr)

    def sign_of_choice(self, expr: Expr) -> int:
        """The same, for the choice in an `abs` or a `max`, whose value does not jump when it changes."""
        return self.sign(expr)

    def sample_sign(self, expr: Expr) -> int:
        side = self.sample.bounds(expr).sign
        if not side and not expr.is_zero:
            raise Stuck("two of its numbers are too close to tell apart")
        return side

    def convert(self, term: Term) -> Expr:
        if term not in self._known:
            self._known[term] = self._convert(term)
        return self._known[term]

    def _convert(self, term: Term) -> Expr:
        match term.op:
            case "number":
                return constant(term.value)
            case "linear":
                return self.linear(term.weights)
            case "where":
                return self.convert(term.args[1 if self.sign(self.convert(term.args[0])) else 2])
        return self._apply(term.op, [self.convert(arg) for arg in term.args])

    def _apply(self, op: str, args: list[Expr]) -> Expr:
        first, last = args[0], args[-1]
        match op:
            case "add":
                return total(args)
            case "mul":
                return first * last
            case "div":
                return first * self.power(last, -1)
            case "pow" if not last.atoms:
                return self.power(first, last.terms.get(UNIT, 0))
            case "pow":
                return self._general_power(first, last)
            case "log":
                return self.log(first)
            case "exp":
                return self.exp(first)
            case "abs":
                return first * self.sign_of_choice(first)
            case "max":
                return reduce(lambda a, b: a if self.sign_of_choice(a - b) >= 0 else b, args)
            case "positive":
                return constant(int(self.sign(first) > 0))
        return constant(int(self.sign(first) == 0))

    def power(self, base: Expr, exponent: Rational) -> Expr:
        if not -MAX_DEGREE <= exponent <= MAX_DEGREE:
            raise Stuck("its powers are too large")
        whole = exponent.denominator == 1
        if whole and exponent >= 0:
            return base**exponent.numerator
        side = self.sign(base) if exponent > 0 else self.sign_of_singular(base)
        if (side == 0 and exponent < 0) or (side < 0 and not whole):
            raise Undefined
        if side == 0:
            return NOTHING
        factors = self._positive_factors(base)
        return product(((atom, power * exponent) for atom, power in factors), side if exponent % 2 else 1)

    def _general_power(self, base: Expr, exponent: Expr) -> Expr:
        side = self.sign(base)
        if side > 0:
            return self.exp(exponent * self.log(base))
        if side == 0 and self.sign(exponent) > 0 and self.sign_of_singular(exponent):
            return NOTHING
        raise Stuck("it raises a number that is not positive to a varying power")

    def log(self, argument: Expr) -> Expr:
        if self.sign_of_singular(argument) <= 0:
            raise Undefined
        return total(
            (atom.inner if atom.kind == "exp" else logarithm(atom)) * power
            for atom, power in self._positive_factors(argument)
        )

    def exp(self, argument: Expr) -> Expr:
        return product((_exponential(monomial), coefficient) for monomial, coefficient in argument)

    def _positive_factors(self, expr: Expr) -> list[tuple[Atom, Rational]]:
        """The absolute value of an expression that is never zero, as a product of positive atoms."""
        if expr not in self._factors:
            common, rest = expr.factored
            scale, parts = _irreducible(rest)
            parts += [(product([(atom, 1)]), power) for atom, power in common if atom.kind == "log"]
            self._factors[expr] = [
                *_primes(abs(scale)),
                *(factor for factor in common if factor[0].kind != "log"),
                *((self._positive(part), power) for part, power in parts),
            ]
        return self._factors[expr]

    def _positive(self, factor: Expr) -> Atom:
        factor *= self.sample_sign(factor)
        lone = (atom for atom in factor.atoms if len(factor) == 1 and factor == product([(atom, 1)]))
        return next(lone, Atom("group", 0, factor))


def _exponential(monomial: Monomial) -> Atom:
    if len(monomial) == 1:
        ((atom, power),) = monomial
        if atom.kind == "log" and power == 1:
            return next(iter(atom.inner.atoms))
    return Atom("exp", 0, Expr([(monomial, 1)]))


def _irreducible(expr: Expr) -> tuple[Fraction, list[tuple[Expr, Rational]]]:
    if not expr.atoms:
        return Fraction(expr.terms[UNIT]), []
    if len(expr.variables) == 1 and expr.is_polynomial:
        (index,) = expr.variables
        scale, factors = univariate(expr).factor()
        return fraction(scale), [
            (total(variable(index, n) * fraction(c) for n, c in enumerate(factor.coeffs())), power)
            for factor, power in factors
        ]
    largest = max(abs(Fraction(coefficient)) for _, coefficient in expr)
    return largest, [(expr * (1 / largest), 1)]


def univariate(expr: Expr) -> fmpq_poly:
    """A polynomial in one variable, for FLINT to factor."""
    by_degree = {degree(monomial): coefficient for monomial, coefficient in expr}
    if max(by_degree) > 4 * MAX_DEGREE:
        raise Stuck("its powers are too large")
    return fmpq_poly([rational(by_degree.get(n, 0)) for n in range(max(by_degree) + 1)])


def _primes(number: Fraction) -> Iterator[tuple[Atom, int]]:
    """A large factor may be left composite, which can only hide a cancellation."""
    for part, side in ((number.numerator, 1), (number.denominator, -1)):
        for prime, power in fmpz(part).factor_smooth(15):
            yield Atom("prime", int(prime), NOTHING), side * power


def at_report(report: Sequence[Fraction]) -> Region:
    return Region(lambda weights: constant(sum(w * p for w, p in zip(weights, report, strict=True) if w)))


def constants() -> Region:
    """A region for terms that do not depend on the report."""
    return at_report(())


def sign_of(number: Expr) -> int:
    return constants().sign(number)


def limit(expr: Expr, *point: Rational) -> Expr:
    """The exact value that an expression approaches at a point in or on the edge of its region."""
    try:
        return total(_limit_of_product(monomial, point) * coefficient for monomial, coefficient in expr)
    except Undefined:
        raise Stuck("it grows without bound", map(Fraction, point[:1])) from None


def _limit_of_product(monomial: Monomial, point: tuple[Rational, ...]) -> Expr:
    result, exact = constant(1), constants()
    # x**a * log(x)**n tends to 0 with x, so a logarithm beside a positive power of x may be passed over.
    outweighed = {product([(atom, 1)]) for atom, power in monomial if power > 0}
    for atom, power in monomial:
        if not atom.variables:
            result *= product([(atom, power)])
            continue
        inner = constant(point[atom.number]) if atom.kind == "variable" else limit(atom.inner, *point)
        if atom.kind == "exp":
            result *= exact.exp(inner * power)
        elif atom.kind != "log":
            result *= exact.power(inner, power)
        elif not (atom.inner in outweighed and inner.is_zero):
            result *= exact.power(exact.log(inner), power)
    return result
