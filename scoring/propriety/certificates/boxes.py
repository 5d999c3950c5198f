"""Any other smooth loss, for a few outcomes.

Theorem. Write x for the report without its first entry. If sum(q[y] * dS_y/dx_j) is zero for every j,
then the least expected loss has Hessian -M, where M[i][j] = d(S_0 - S_i)/dx_j, and the loss is its
tangent plane. If M is positive definite, uniformly over all reports, the loss is strictly proper.
"""

from collections.abc import Sequence

from scoring.formula.terms import Term
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, total
from scoring.propriety.algebra.intervals import Interval
from scoring.propriety.algebra.simplex import Cell, Simplex
from scoring.propriety.certificates import Proof
from scoring.propriety.problem import Problem

MAX_OUTCOMES = 5
_WORK = 250_000  # terms bounded before giving up

_REASON = (
    "The expected loss is level at the honest report, and interval arithmetic over all reports "
    "shows that it curves upwards from there."
)


def prove_by_boxes(problem: Problem, losses: Sequence[Term]) -> Proof:
    simplex = Simplex(problem.count, problem.floor, eliminated=True)
    free = range(1, problem.count)
    slopes = [[simplex.convert(loss).derivative(j) for j in free] for loss in losses]
    entries = [simplex.convert(problem.terms.entry(i)) for i in range(problem.count)]
    for column in zip(*slopes, strict=True):
        if not total(entry * slope for entry, slope in zip(entries, column, strict=True)).is_zero:
            raise Stuck("the expected loss was not shown to be level at the honest report")
    # M is symmetric, being a Hessian, so its lower triangle is enough.
    triangle = [[slopes[0][j] - slopes[i][j] for j in range(i)] for i in free]
    size = 10 + sum(len(entry) for row in triangle for entry in row)
    if not simplex.everywhere(lambda cell: _is_definite(triangle, cell), _WORK // size):
        raise Stuck("it was not shown to curve the right way in every direction")
    return Proof([_REASON], strict=True)


def _is_definite(triangle: Sequence[Sequence[Expr]], cell: Cell) -> bool:
    """Cholesky's elimination, in intervals."""
    box = cell.box
    rows = [[box.bounds(entry) for entry in row] for row in triangle]
    while rows:
        (pivot,), *rest = rows
        if pivot.sign <= 0:
            return False
        rows = [_eliminated(row, [other[0] for other in rest], pivot**-1) for row in rest]
    return True


def _eliminated(row: list[Interval], column: list[Interval], inverse: Interval) -> list[Interval]:
    first, *others, diagonal = row
    return [
        *(x - first * y * inverse for x, y in zip(others, column, strict=False)),
        diagonal - first**2 * inverse,
    ]
