"""Any other smooth loss, for a few outcomes.

Theorem. Write x for the report without its first entry. If sum(q[y] * dS_y/dx_j) is zero for every j,
then the least expected loss has Hessian -M, where M[i][j] = d(S_0 - S_i)/dx_j, and the loss is its
tangent plane. If M is positive definite, uniformly over all reports, the loss is strictly proper.
"""

from collections.abc import Sequence

from scoring.formula.terms import Term
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, total
from scoring.propriety.algebra.intervals import Box, Interval
from scoring.propriety.algebra.simplex import Cell, Simplex
from scoring.propriety.certificates import Proof
from scoring.propriety.problem import Problem

MAX_OUTCOMES = 5
_WORK = 500_000  # terms bounded before giving up

_UNSHOWN = "it was not shown to curve the right way in every direction"
_REASON = (
    "The expected loss is level at the honest report, and interval arithmetic over all reports "
    "shows that it curves upwards from there."
)


def prove_by_boxes(problem: Problem, losses: Sequence[Term]) -> Proof:
    _require_level(problem, losses)
    # With q[0] kept as a variable there is less to cancel, so intervals are tighter.
    simplex, free = problem.simplex, range(1, problem.count)
    first = simplex.convert(losses[0])
    # M is symmetric, being a Hessian, so its lower triangle is enough.
    triangle = [[_Entry(_slope(first - simplex.convert(losses[i]), j), free) for j in free[:i]] for i in free]
    size = 10 + sum(entry.size for row in triangle for entry in row)

    def is_definite(cell: Cell) -> bool:
        box, centre = simplex.box(cell), Box.at(*cell.centre)
        middles = [[centre.bounds(entry.expr) for entry in row] for row in triangle]
        if not _is_definite(middles):
            raise Stuck(_UNSHOWN)  # smaller boxes would not help
        return _is_definite(
            [
                [entry.bounds(box, centre, at) for entry, at in zip(*rows, strict=True)]
                for rows in zip(triangle, middles, strict=True)
            ]
        )

    if not simplex.everywhere(is_definite, _WORK // size):
        raise Stuck(_UNSHOWN)
    return Proof([_REASON], strict=True)


def _require_level(problem: Problem, losses: Sequence[Term]) -> None:
    simplex = Simplex(problem.terms, eliminated=True)
    pairs = [
        (simplex.convert(problem.terms.entry(y)), simplex.convert(loss)) for y, loss in enumerate(losses)
    ]
    for j in range(1, problem.count):
        if not total(entry * loss.derivative(j) for entry, loss in pairs).is_zero:
            raise Stuck("the expected loss was not shown to be level at the honest report")


def _slope(expr: Expr, index: int) -> Expr:
    """As probability moves from the first outcome to this one."""
    return expr.derivative(index) - expr.derivative(0)


class _Entry:
    def __init__(self, expr: Expr, free: range) -> None:
        self.expr, self.slopes = expr, {j: _slope(expr, j) for j in free}
        self.size = 2 * len(expr) + sum(map(len, self.slopes.values()))

    def bounds(self, box: Box, centre: Box, around: Interval) -> Interval:
        """Directly, and by the mean value theorem, which is far tighter on a small box."""
        for j, slope in self.slopes.items():
            around += box.bounds(slope) * (box.sides[j] - centre.sides[j])
        return box.bounds(self.expr) & around


def _is_definite(rows: list[list[Interval]]) -> bool:
    """Cholesky's elimination, in intervals."""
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
