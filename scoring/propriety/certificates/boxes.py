"""Any other smooth loss, for a few outcomes.

Theorem. Write x for the report without its first entry. If sum(q[y] * dS_y/dx_j) is zero for every j,
then the least expected loss has Hessian -M, where M[i][j] = d(S_0 - S_i)/dx_j, and the loss is its
tangent plane. If M is positive definite, uniformly over all reports, the loss is strictly proper.
With three outcomes, a positive trace and a determinant that is always zero make it proper.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from scoring.formula.exact import fraction
from scoring.formula.terms import Term, Vector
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
    "shows that it never curves downwards."
)


def prove_by_boxes(problem: Problem, losses: Sequence[Term]) -> Proof:
    exact = _level_losses(problem, losses)
    # With q[0] kept as a variable there is less to cancel, so intervals are tighter.
    simplex, free = problem.simplex, range(1, problem.count)
    matrix = _curvature([simplex.convert(loss) for loss in losses])
    flat_pairs = []
    if singular := (problem.count == 3 and _is_singular(_curvature(exact))):
        flat_pairs = _along_kernel(problem, matrix)
        matrix = [[matrix[0][0] + matrix[1][1]]]
    triangle = [[_Entry(entry, free) for entry in row] for row in matrix]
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
    return Proof([_REASON], strict=not singular, flat_pairs=flat_pairs)


def _level_losses(problem: Problem, losses: Sequence[Term]) -> list[Expr]:
    """The losses without q[0], once the expected loss is shown to be level at the truth."""
    simplex = Simplex(problem.terms, eliminated=True)
    entries = [simplex.convert(problem.terms.entry(y)) for y in range(problem.count)]
    exact = [simplex.convert(loss) for loss in losses]
    for j in range(1, problem.count):
        if not total(entry * loss.derivative(j) for entry, loss in zip(entries, exact, strict=True)).is_zero:
            raise Stuck("the expected loss was not shown to be level at the honest report")
    return exact


def _curvature(losses: Sequence[Expr]) -> list[list[Expr]]:
    """The lower triangle of M, which is symmetric, being a Hessian."""
    return [[_slope(losses[0] - losses[i], j) for j in range(1, i + 1)] for i in range(1, len(losses))]


def _is_singular(matrix: list[list[Expr]]) -> bool:
    (a,), (b, c) = matrix
    with suppress(Stuck):  # too large to multiply out
        return (a * c - b * b).is_zero
    return False


def _along_kernel(problem: Problem, matrix: list[list[Expr]]) -> list[tuple[Vector, Vector]]:
    """A guess at a tie."""
    centre = problem.uniform
    a, b = (fraction(Box.at(*centre).bounds(row[0]).low.fmpq()) for row in matrix)
    direction = (-b, a) if a > 0 else (Fraction(1), Fraction(0))
    x, y = ((entry / max(map(abs, direction))).limit_denominator(10**6) for entry in direction)
    step = (centre[0] - problem.floor) / 4
    return [(centre, (centre[0] - (x + y) * step, centre[1] + x * step, centre[2] + y * step))]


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
