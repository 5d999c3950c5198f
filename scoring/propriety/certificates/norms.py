"""Spherical losses and their relatives, which tie all the entries together under one root or logarithm.

Theorem (Savage's representation). For a convex G, the loss -G(q) - (o - q).grad G(q) is proper, and
strictly so if G is strictly convex on the simplex. Here G = c * N**b / b, or c * log(N) for b = 0:

- N = sum(w * q**a) with w > 0, perhaps plus a positive constant. By Minkowski's inequality
  N**(1/a) is convex for a > 1 and concave for a < 1, and linear only along rays from the origin.
  So G is convex if a > 1, c > 0 and a*b >= 1, or if a < 1, c*a < 0 and a*b <= 1.
- N a quadratic that is never negative, which is the case a = 2 in other coordinates.
- N = sum(w * exp(k*q)), whose logarithm is convex by Hoelder's inequality: c > 0 and b >= 0.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import (
    NOTHING,
    Atom,
    Expr,
    Monomial,
    Rational,
    degree,
    is_polynomial,
    logarithm,
    product,
    total,
    variable,
)
from scoring.propriety.algebra.regions import limit, sign_of
from scoring.propriety.certificates.quadratic import Mixed, Polynomials, add_to, semidefinite_rows

REASON = "It is built on a norm of the report, as the spherical loss is, and Hölder's inequality applies."
_MOST_SUMS, _MOST_TERMS = 3, 3000
_UNKNOWN = "it ties the probabilities together in a way that no certificate covers"


def remove_norms(
    losses: Sequence[Expr], sums: Iterable[Expr]
) -> tuple[list[dict[Monomial, Expr]], list[bool]]:
    """What is left of each loss, a quadratic, and for each proper loss taken out whether it is strict.

    `sums` are those in the formula. A whole power of one has been multiplied out and left no trace.
    """
    count, strictness = len(losses), []
    whole_powers = [(Atom("group", 0, each), power) for each in sums for power in (2, 1)]
    for norm, power in _candidates(losses) + whole_powers[: 2 * _MOST_SUMS]:
        if _is_natural(power):
            losses = [loss.multiplied_out() for loss in losses]
        scale = _scale(losses, norm, power)
        if (
            not scale.is_zero
            and (strict := _strictness(norm.inner, power + 1, sign_of(scale), count)) is not None
        ):
            strictness.append(strict)
            losses = [
                loss + tangent * scale
                for loss, tangent in zip(losses, _tangents(norm, power, count), strict=True)
            ]
    left = {loss: _as_quadratic(loss, count) for loss in set(losses)}
    return [left[loss] for loss in losses], strictness


def _candidates(losses: Sequence[Expr]) -> list[tuple[Atom, Rational]]:
    """Each N, with the power b-1 that the gradient of G would hold."""
    found = {
        (atom, power): None
        for loss in losses
        for monomial, _ in loss
        for atom, power in monomial
        if atom.kind == "group" and len(atom.variables) > 1
    }
    return sorted(found, key=lambda pair: pair[1])


def _is_natural(power: Rational) -> bool:
    return power.denominator == 1 and power > 0


def _raised(norm: Atom, power: Rational) -> Expr:
    return norm.inner**power.numerator if _is_natural(power) else product([(norm, power)])


def _scale(losses: Sequence[Expr], norm: Atom, power: Rational) -> Expr:
    """The only c that could work, since two outcomes' losses differ by c times the difference in slopes."""
    if _is_natural(power) and len(norm.inner) ** (power + 1) > _MOST_TERMS:
        return NOTHING
    one, other = sorted(norm.variables)[:2]
    slopes = (norm.inner.derivative(one) - norm.inner.derivative(other)) * _raised(norm, power)
    telling = [(monomial, c) for monomial, c in slopes if all(atom.variables for atom, _ in monomial)]
    if not telling:
        return NOTHING
    monomial, coefficient = max(telling, key=lambda term: len(term[0]))
    return (losses[other] - losses[one]).collected().get(monomial, NOTHING) * (1 / Fraction(coefficient))


def _tangents(norm: Atom, power: Rational, count: int) -> list[Expr]:
    """G(q) + (o - q).grad G(q) for each outcome, with c = 1."""
    factor = _raised(norm, power)
    slopes = [norm.inner.derivative(i) * factor for i in range(count)]
    height = logarithm(norm) if power == -1 else _raised(norm, power + 1) * (1 / Fraction(power + 1))
    shared = height - total(slope * variable(i) for i, slope in enumerate(slopes))
    return [shared + slope for slope in slopes]


def _strictness(norm: Expr, power: Rational, side: int, count: int) -> bool | None:
    """Whether G is strictly convex; None if it is not known to be convex at all."""
    shapes = set(_shapes(norm))
    everyone = len(norm.variables) == count
    if len(shapes) == 1 and None not in shapes:
        kind, a = shapes.pop() or ("", 0)
        if kind == "exp" and side > 0 and power >= 0:
            return everyone
        if kind == "variable" and a > 1 and side > 0 and a * power >= 1:
            return everyone
        if kind == "variable" and a < 1 and side * a < 0 and a * power <= 1:
            return everyone
    elif side > 0 and 2 * power >= 1:
        with suppress(Stuck):
            return _is_definite_quadratic(norm, count)
    return None


def _shapes(norm: Expr) -> Iterator[tuple[str, Rational] | None]:
    """For each term, the power of the entry, or of its exponential, that it is; None for anything else."""
    for monomial, coefficient in norm.collected().items():
        if sign_of(coefficient) <= 0 or len(monomial) > 1:
            yield None
        for atom, power in monomial:
            of_entry = atom.kind == "exp" and atom.inner == variable(min(atom.variables))
            yield (atom.kind, power) if of_entry or atom.kind == "variable" else None


def _is_definite_quadratic(norm: Expr, count: int) -> bool:
    """Made homogeneous by multiplying with sum(q), it must be a semidefinite form in all K entries."""
    ring = Polynomials(count + 1)
    entries = ring.entries[1:]
    form: Mixed = {}
    for monomial, coefficient in _quadratic_terms(norm).items():
        polynomial = sum(entries, ring.zero) ** (2 - degree(monomial))
        for atom, power in monomial:
            polynomial *= entries[atom.number] ** int(power)
        add_to(form, coefficient, polynomial)
    return len(semidefinite_rows(form, count)) == count


def _as_quadratic(loss: Expr, count: int) -> dict[Monomial, Expr]:
    """The terms that are not polynomial must cancel to a constant."""
    terms = loss.collected()
    knotted = total(product(monomial) * c for monomial, c in terms.items() if not is_polynomial(monomial))
    if not knotted.is_zero and not (knotted - limit(knotted, *[Fraction(1, count)] * count)).is_zero:
        return _quadratic_terms(loss.multiplied_out())
    return _quadratic_terms(loss - knotted)


def _quadratic_terms(expr: Expr) -> dict[Monomial, Expr]:
    terms = expr.collected()
    if not all(is_polynomial(monomial) and degree(monomial) <= 2 for monomial in terms):
        raise Stuck(_UNKNOWN)
    return terms
