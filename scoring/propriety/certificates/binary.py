"""The proof for two outcomes.

Theorem (Schervish's representation; Gneiting and Raftery 2007, section 3). Let S0 and S1 be the
losses for No and Yes at report t. The loss is proper exactly when, as t rises, every change in
them, smooth or sudden, has t*dS1 + (1-t)*dS0 = 0 and dS0 - dS1 >= 0. It is strictly proper when
there is no interval on which they stand still.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from scoring.formula.terms import Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, variable
from scoring.propriety.algebra.line import Line, Piece
from scoring.propriety.algebra.regions import limit, sign_of
from scoring.propriety.algebra.signs import require_positive
from scoring.propriety.certificates import Proof
from scoring.propriety.problem import Problem

_REASON = (
    "For every belief, the expected loss never rises as the report moves towards that belief "
    "(Schervish's test, applied to each piece of the formula)."
)


def prove_binary(problem: Problem) -> Proof:
    line = problem.line_of((Fraction(0), Fraction(1)))
    pieces = line.pieces(problem.losses)
    try:
        flat = flat_pieces(weights(pieces))
    except Stuck as stuck:
        raise Stuck(str(stuck), stuck.near + landmarks(pieces), line.statistic) from None
    return Proof([_REASON], strict=not flat, flat_pairs=[pair_in(problem, line, piece) for piece in flat])


def imbalance(no: Expr, yes: Expr) -> Expr:
    """The slope of the expected loss at the truthful report."""
    t = variable()
    return t * yes.derivative() - (t - 1) * no.derivative()


def weights(pieces: Sequence[Piece]) -> list[Piece]:
    """Check the balance of every piece and jump of (S0, S1), and give S0' - S1' on each interval."""
    for piece in pieces:
        if not piece.is_point and not imbalance(*piece.values).is_zero:
            raise Stuck("the expected loss was not shown to be level at the honest report", [piece.centre])
    for before, after in pairwise(pieces):
        if not (before.is_point or after.is_point):
            continue  # two branches of a continuous choice
        t = after.low
        no, yes = (limit(b, t) - limit(a, t) for a, b in zip(before.values, after.values, strict=True))
        if not (yes * t + no * (1 - t)).is_zero or sign_of(no - yes) < 0:
            raise Stuck("it jumps in a way that may reward a lie", [t])
    return [
        Piece(piece.low, piece.high, [(piece.values[0] - piece.values[1]).derivative()])
        for piece in pieces
        if not piece.is_point
    ]


def flat_pieces(weighted: Sequence[Piece]) -> list[Piece]:
    """Check that no weight is negative. A smooth weight is zero throughout or only at isolated points."""
    for piece in weighted:
        if not piece.values[0].is_zero:
            require_positive(piece.values[0], piece.low, piece.high)
    return [piece for piece in weighted if piece.values[0].is_zero]


def landmarks(pieces: Sequence[Piece]) -> list[Fraction]:
    return [piece.centre for piece in pieces]


def pair_in(problem: Problem, line: Line, piece: Piece) -> tuple[Vector, Vector]:
    """Two reports whose statistics are round numbers inside an interval."""
    step = Fraction(1, 10)
    while 4 * step > piece.high - piece.low:
        step /= 10
    first, last = (piece.low // step + 1) * step, (-(-piece.high // step) - 1) * step
    return problem.report_where(line.statistic, first), problem.report_where(line.statistic, last)
