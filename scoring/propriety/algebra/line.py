"""Terms that depend on the report through one number, cut into pieces on which they are smooth."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from scoring.formula.exact import Undefined
from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, constant, variable
from scoring.propriety.algebra.intervals import Box
from scoring.propriety.algebra.regions import Region
from scoring.propriety.algebra.signs import IrrationalRoot, RootAt, middle, sign_between

_MAX_PIECES = 400
_IRRATIONAL = "it changes form at a point that is not a fraction"


class UndefinedAt(Stuck):
    """A term has no value where the statistic is `near[0]`."""


class PoleNear(Stuck):
    """A term has no value at an irrational point, where the statistic is close to `near[0]`."""


@dataclass(frozen=True)
class Piece:
    """A single point, or an open interval, with the terms' normal forms there."""

    low: Fraction
    high: Fraction
    values: Sequence[Expr]

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def centre(self) -> Fraction:
        return middle(self.low, self.high)

    @property
    def t(self) -> Expr:
        return constant(self.low) if self.is_point else variable()


@dataclass(frozen=True, eq=False)
class Line:
    """The range of t = sum(statistic*q), where the statistic's least entry is 0 and its greatest 1."""

    statistic: Vector
    low: Fraction
    high: Fraction

    @property
    def is_entry(self) -> bool:
        """Whether t is simply one entry of the report."""
        return sum(map(bool, self.statistic)) == 1

    def pieces(self, terms: Sequence[Term]) -> list[Piece]:
        """Points and open intervals in turn, from one end to the other.

        Where a `max` or `abs` changes branch at an irrational point, a tiny interval around that point
        comes twice running, once with each branch. The terms are continuous across it.
        """
        found: list[Piece] = []
        pending = [(self.low, self.high), (self.high, self.high), (self.low, self.low)]
        while pending:
            low, high = pending.pop()
            try:
                found.append(self._piece(terms, low, high, {}))
            except RootAt as root:
                pending += [(low, root.point), (root.point, high), (root.point, root.point)]
            except _Kink as kink:
                left, right = kink.bracket(low, high)
                found += [
                    self._piece(terms, left, right, {kink.expr: side}) for side in kink.sides(left, right)
                ]
                pending += [(low, left), (right, high), (left, left), (right, right)]
            if len(found) > _MAX_PIECES:
                raise Stuck("it has too many pieces")
        return sorted(found, key=lambda piece: (piece.low, piece.high))

    def _piece(self, terms: Sequence[Term], low: Fraction, high: Fraction, chosen: dict[Expr, int]) -> Piece:
        at_point = Region(partial(self.linear, constant(low)))
        region = at_point if low == high else _Stretch(self, low, high, chosen)
        try:
            return Piece(low, high, [region.convert(term) for term in terms])
        except (Undefined, RootAt, Stuck) as trouble:
            near = [*getattr(trouble, "near", ()), middle(low, high)]
            if chosen:  # only part of the interval really takes this branch, so nothing is certain
                raise Stuck(_IRRATIONAL, near, self.statistic) from None
            if isinstance(trouble, Undefined):
                raise UndefinedAt("it may be undefined", near, self.statistic) from None
            if isinstance(trouble, Stuck):
                trouble.near, trouble.statistic = near, self.statistic
            raise

    def linear(self, t: Expr, weights: Vector) -> Expr:
        at_zero, at_one = weights[self.statistic.index(0)], weights[self.statistic.index(1)]
        return t * (at_one - at_zero) + at_zero


class _Kink(Stuck):
    def __init__(self, expr: Expr, point: Fraction) -> None:
        super().__init__(_IRRATIONAL, [point])
        self.expr = expr

    def bracket(self, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
        point = self.near[0]
        radius = min(point - low, high - point) / 10**6
        if radius <= 0:
            raise self
        return middle(point - radius, point), middle(point, point + radius)

    def sides(self, *ends: Fraction) -> list[int]:
        sides = [Box.at(end).bounds(self.expr).sign for end in ends]
        if sorted(sides) != [-1, 1]:
            raise self
        return sides


class _Stretch(Region):
    def __init__(self, line: Line, low: Fraction, high: Fraction, chosen: dict[Expr, int]) -> None:
        super().__init__(partial(line.linear, variable()), Box.at(middle(low, high)))
        self.low, self.high = low, high
        self.chosen = chosen | {-expr: -side for expr, side in chosen.items()}

    def sign_of_choice(self, expr: Expr) -> int:
        try:
            return self.chosen.get(expr) or self.sign(expr)
        except IrrationalRoot as root:
            raise _Kink(expr, root.near[0]) from None

    def sign(self, expr: Expr) -> int:
        return sign_between(expr, self.low, self.high)

    def sign_of_singular(self, expr: Expr) -> int:
        try:
            return self.sign(expr)
        except IrrationalRoot as root:
            raise PoleNear("it may be undefined", root.near) from None
