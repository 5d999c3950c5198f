"""Losses that charge for a decision, such as a median or a ranking, chosen by linear tests on the report.

Theorem. Such a loss is constant on each of finitely many convex cells. It is proper exactly when each
cell's losses are the best on offer for every belief in that cell and, as the expected loss is linear
in the belief, it is enough to check the cell's vertices. It is never strictly proper.
"""

from collections.abc import Iterator, Sequence

from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, total, variable
from scoring.propriety.algebra.polytopes import Polytope
from scoring.propriety.algebra.regions import Region, constants
from scoring.propriety.algebra.simplex import linear_weights
from scoring.propriety.certificates.parts import Parts, combined
from scoring.propriety.problem import Problem

REASON = (
    "It charges for a decision made from the report, and an honest report always leads to a best decision."
)
_WORK = 150_000  # coordinates of vertices, and terms, handled before giving up
_TOO_MANY = "it has too many cases to go through"


def is_stepped(term: Term) -> bool:
    """Whether the report enters only through comparisons."""
    return (
        term.is_constant
        or term.op in ("positive", "zero")
        or (bool(term.args) and all(map(is_stepped, term.args)))
    )


def require_best_decisions(problem: Problem, parts: Sequence[Parts]) -> None:
    vertices: dict[tuple[Expr, ...], set[Vector]] = {}
    for polytope, losses in _cells(problem, parts):
        vertices.setdefault(losses, set()).update(vertex.report for vertex in polytope.vertices)
    beliefs = set().union(*vertices.values())
    if len(beliefs) * len(vertices) * problem.count > _WORK:
        raise Stuck(_TOO_MANY)
    exact = constants()
    for belief in beliefs:
        expected = {
            own: total(loss * p for loss, p in zip(own, belief, strict=True) if p) for own in vertices
        }
        for honest in {expected[own] for own in vertices if belief in vertices[own]}:
            if any(exact.sign(other - honest) < 0 for other in set(expected.values())):
                raise Stuck("an honest report does not always lead to its best decision")


class _Crosses(Exception):
    def __init__(self, weights: Vector) -> None:
        self.weights = weights


class _Cell(Region):
    def __init__(self, polytope: Polytope, count: int) -> None:
        super().__init__(lambda weights: total(variable(i) * w for i, w in enumerate(weights) if w))
        self.polytope, self.count = polytope, count

    def sign(self, expr: Expr) -> int:
        if not expr.variables:
            return self.sample_sign(expr)
        if (weights := linear_weights(expr, self.count)) is None:
            raise Stuck("it jumps in a way that no certificate covers")
        side, *others = self.polytope.signs(weights)
        if others:
            raise _Crosses(weights)
        return side

    def sample_sign(self, expr: Expr) -> int:
        if expr.variables:
            raise Stuck("it jumps in a way that no certificate covers")
        return super().sample_sign(expr)


def _cells(problem: Problem, parts: Sequence[Parts]) -> Iterator[tuple[Polytope, tuple[Expr, ...]]]:
    pending, work = [Polytope.whole(problem)], 0
    while pending:
        polytope = pending.pop()
        work += len(polytope.vertices) ** 2 * problem.count // 4 + len(problem.subterms)
        if work > _WORK:
            raise Stuck(_TOO_MANY)
        try:
            yield polytope, tuple(combined(_Cell(polytope, problem.count), parts))
        except _Crosses as test:
            pending.extend(polytope.cut(test.weights))
