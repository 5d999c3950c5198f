"""Losses of degree at most two, decided in full.

Theorem. Write x for the report without its first entry. Such a loss is proper exactly when, up to
constants, S_0 = G(x) and S_y = G(x) - dG/dx_y for a positive semidefinite quadratic form G. The
regret is then G(q - p), which is zero only along the kernel of G.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from flint import arb, arb_mat, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from scoring.formula.exact import fraction, rational
from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, Monomial, product
from scoring.propriety.algebra.intervals import Box

# Coefficients such as 1/log(2) are kept apart: one rational polynomial for each irrational constant.
Mixed = dict[Monomial, fmpq_mpoly]


class Polynomials:
    """Polynomials in q[1:], with q[0] written as 1 minus the rest."""

    def __init__(self, count: int) -> None:
        self.ring = fmpq_mpoly_ctx.get(("x", count - 1))
        self.zero = self.ring.constant(0)
        free = self.ring.gens()
        self.entries = [1 - sum(free, self.zero), *free]
        self._known: dict[Term, fmpq_mpoly | None] = {}

    def linear(self, weights: Vector) -> fmpq_mpoly:
        return sum(
            (rational(w) * entry for w, entry in zip(weights, self.entries, strict=True) if w), self.zero
        )

    def of_term(self, term: Term) -> fmpq_mpoly | None:
        """The term, if it is plainly a polynomial of degree at most two with rational coefficients."""
        if term not in self._known:
            self._known[term] = self._of_term(term)
        return self._known[term]

    def _of_term(self, term: Term) -> fmpq_mpoly | None:
        if not term.args:
            return self.linear(term.weights) if term.weights else self.ring.constant(rational(term.value))
        squared = term.op == "pow" and term.args[1].is_natural and term.args[1].value == 2
        if term.op not in ("add", "mul") and not squared:
            return None
        args = [self.of_term(term.args[0] if squared else arg) for arg in term.args]
        known = [arg for arg in args if arg is not None]
        if len(known) < len(args):
            return None
        if term.op == "add":
            return sum(known, self.zero)
        return known[0] * known[1] if known[0].total_degree() + known[1].total_degree() <= 2 else None

    def of_monomial(self, monomial: Monomial) -> fmpq_mpoly:
        return prod((self.entries[atom.number] ** int(n) for atom, n in monomial), start=self.zero + 1)


def add_to(mixed: Mixed, coefficient: Expr, polynomial: fmpq_mpoly) -> None:
    for constant, factor in coefficient:
        part = polynomial if factor == 1 else polynomial * rational(factor)
        mixed[constant] = mixed[constant] + part if constant in mixed else part


def regret_form(losses: Sequence[Mixed], ring: Polynomials) -> Mixed:
    """Check the identity, and give G."""
    form = {}
    for constant in {constant for loss in losses for constant in loss}:
        first, *others = (loss.get(constant, ring.zero) for loss in losses)
        slopes = [first.derivative(i) for i in range(len(others))]
        origin = [0] * len(others)
        if any(slope(*origin) for slope in slopes) or not all(
            (loss - first + slope).is_constant() for loss, slope in zip(others, slopes, strict=True)
        ):
            raise Stuck("the expected loss was not shown to be level at the honest report")
        form[constant] = first - first(*origin)
    return form


def hessian(polynomial: fmpq_mpoly, size: int) -> fmpq_mat:
    matrix = fmpq_mat(size, size)
    for i in range(size):
        for exponents, coefficient in polynomial.derivative(i).terms():
            if 1 in exponents:
                matrix[i, exponents.index(1)] = coefficient
    return matrix


def semidefinite_rows(form: Mixed, size: int) -> list[list[Any]]:
    """Check that the form is never negative, and give independent rows whose common kernel is the form's.

    Restricted to the pivot columns of those rows it must be positive definite, which ball arithmetic
    can show because there is no zero left to hit exactly.
    """
    matrices = {
        constant: hessian(polynomial, size)
        for constant, polynomial in form.items()
        if not polynomial.is_zero()
    }
    echelon = _echelon([row for matrix in matrices.values() for row in matrix.tolist()])
    pivots = list(echelon)
    restricted = arb_mat(len(pivots), len(pivots))
    for constant, matrix in matrices.items():
        bounds = Box().bounds(product(constant))
        restricted += arb_mat([[matrix[i, j] for j in pivots] for i in pivots]) * bounds.low.union(
            bounds.high
        )
    if not _is_positive_definite(restricted.tolist()):
        raise Stuck("it was not shown to curve the right way in every direction")
    return list(echelon.values())


def _is_positive_definite(rows: list[list[arb]]) -> bool:
    while rows:
        (pivot, *top), *rest = rows
        if not pivot > 0:
            return False
        rows = [
            [x - ratio * y for x, y in zip(row[1:], top, strict=True)]
            for row in rest
            for ratio in [row[0] / pivot]
        ]
    return True


def _echelon(rows: list[list[Any]]) -> dict[int, list[Any]]:
    """The reduced rows, by their pivot columns."""
    if not rows:
        return {}
    reduced, rank = fmpq_mat(rows).rref()
    return {next(j for j, entry in enumerate(row) if entry): row for row in reduced.tolist()[:rank]}


def unseen_directions(rows: list[list[Any]], statistics: Iterable[Vector], count: int) -> list[Vector]:
    """A basis of the changes to a report that neither the rows nor the statistics notice."""
    echelon = _echelon(rows + [[rational(entry - each[0]) for entry in each[1:]] for each in statistics])
    directions = []
    for free in (column for column in range(count - 1) if column not in echelon):
        change = [
            -fraction(echelon[j][free]) if j in echelon else Fraction(j == free) for j in range(count - 1)
        ]
        directions.append((-sum(change, Fraction(0)), *change))
    return directions
