"""Terms that depend on one statistic t = sum(a*q): an entry, a cumulative sum, any other mean.

Theorem. If (S0, S1) is a proper loss for two outcomes, then (1 - a[y])*S0(t) + a[y]*S1(t) is proper
for K, and its regret is the binary regret at the true and reported values of t.

A formula seldom holds such a loss whole: the log loss lacks a term t for each outcome, because
together those sum to 1. So each group borrows the quadratics that it needs, and the debts go to the
quadratic certificate, which must find them proper in total.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from scoring.formula.exact import fraction
from scoring.formula.terms import ONE, ZERO
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import NOTHING, Expr, constant, total
from scoring.propriety.algebra.intervals import Box
from scoring.propriety.algebra.line import Line, Piece
from scoring.propriety.algebra.regions import limit
from scoring.propriety.algebra.signs import middle
from scoring.propriety.certificates.binary import flat_pieces, imbalance, landmarks, weights
from scoring.propriety.certificates.parts import Parts

Quadratic = tuple[Expr, Expr, Expr]  # the coefficients of 1, t and t**2
_HALF = Fraction(1, 2)
_SAMPLES = 16


class Event:
    """One statistic's terms, as a balanced binary loss with `weights`, plus a quadratic for each outcome."""

    def __init__(self, line: Line, parts: Sequence[Parts]) -> None:
        self.line = line
        kinds = [(frozenset(own.items()), share) for own, share in zip(parts, line.statistic, strict=True)]
        distinct = list(dict.fromkeys(kinds))
        terms = list(dict.fromkeys(term for own in parts for term in own))
        pieces = []
        for piece in line.pieces(terms):
            value = dict(zip(terms, piece.values, strict=True))
            sums = [total(value[term] * coefficient for term, coefficient in own) for own, _ in distinct]
            pieces.append(Piece(piece.low, piece.high, sums))
        self.landmarks = landmarks(pieces)
        shares = [share for _, share in distinct]
        try:
            binary = _balanced(pieces, shares.index(ZERO), shares.index(ONE))
            self.weights = weights(binary)
            owed = {kind: _remainder(pieces, binary, i, shares[i]) for i, kind in enumerate(distinct)}
        except Stuck as stuck:
            raise self.located(stuck) from None
        self.remainders = [owed[kind] for kind in kinds]

    def located(self, stuck: Stuck) -> Stuck:
        return Stuck(str(stuck), stuck.near + self.landmarks, self.line.statistic)

    def flat_pieces(self, spared: Expr) -> list[Piece]:
        """Check that the weight is at least `spared`, and give the intervals on which it is no more."""
        try:
            return flat_pieces(
                [Piece(piece.low, piece.high, [piece.values[0] - spared]) for piece in self.weights]
            )
        except Stuck as stuck:
            raise self.located(stuck) from None

    def least_weight(self, spared: Expr) -> tuple[Expr, Fraction]:
        """The largest constant that could be shown to fit under the weight, beyond `spared`, and where."""
        lows = [_lowest(piece.values[0] - spared, piece) for piece in self.weights]
        estimate, t, weight = min(lows, key=lambda low: low[0])
        with suppress(Stuck):
            exact = limit(weight, t)
            self.flat_pieces(spared + exact)
            return exact, t
        return constant(estimate - abs(estimate) / 1000), t


def _balanced(pieces: Sequence[Piece], no: int, yes: int) -> list[Piece]:
    """The two extreme outcomes' losses, with the quadratics that level the first interval."""
    first = pieces[1]
    level, slope, bend = _quadratic(imbalance(first.values[no], first.values[yes]), first.centre)
    shared, extra = (NOTHING, level, slope * _HALF), (NOTHING, NOTHING, bend * _HALF)
    return [
        Piece(
            p.low,
            p.high,
            [p.values[no] - _at(shared, p.t), p.values[yes] - _at(shared, p.t) - _at(extra, p.t)],
        )
        for p in pieces
    ]


def _remainder(pieces: Sequence[Piece], binary: Sequence[Piece], index: int, share: Fraction) -> Quadratic:
    """What one outcome's terms hold beyond its mixture of the binary losses."""
    rests = [
        piece.values[index] - pair.values[0] * (1 - share) - pair.values[1] * share
        for piece, pair in zip(pieces, binary, strict=True)
    ]
    found = _quadratic(rests[1], pieces[1].centre)
    for piece, rest in zip(pieces, rests, strict=True):
        if not (rest - _at(found, piece.t)).is_zero:
            raise Stuck("its outcomes do not share one loss for each event", [piece.centre])
    return found


def _quadratic(expr: Expr, t: Fraction) -> Quadratic:
    """The Taylor polynomial at t. Whoever uses it checks that it is the whole expression."""
    slope = expr.derivative()
    c0, c1, c2 = (
        NOTHING if each.is_zero else limit(each, t) for each in (expr, slope, slope.derivative() * _HALF)
    )
    return c0 - c1 * t + c2 * t**2, c1 - c2 * (2 * t), c2


def _at(quadratic: Quadratic, t: Expr) -> Expr:
    return quadratic[0] + (quadratic[1] + quadratic[2] * t) * t


def _lowest(weight: Expr, piece: Piece) -> tuple[Fraction, Fraction, Expr]:
    """A guess at the weight's least value on a piece and where it is; it is proved afterwards."""

    def height(t: Fraction) -> tuple[bool, Fraction]:
        upper = Box.at(t).bounds(weight).high
        return (False, fraction(upper.fmpq())) if abs(upper) < 1e300 else (True, Fraction(0))

    low, high = piece.low, piece.high
    for _ in range(4):
        step = (high - low) / _SAMPLES
        best = min((low + step * i for i in range(_SAMPLES + 1)), key=height)
        low, high = max(low, best - step), min(high, best + step)
        if best in (piece.low, piece.high):
            break
    best = min(middle(low, high), best, key=height)
    return height(best)[1], best, weight
