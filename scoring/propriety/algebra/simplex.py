"""Terms that are smooth functions of the whole report."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, total, variable
from scoring.propriety.algebra.intervals import Box, Interval
from scoring.propriety.algebra.regions import Region
from scoring.propriety.algebra.signs import plain_sign

_SIGN_CELLS = 300


@dataclass(frozen=True)
class Cell:
    """The reports whose entries lie between two sets of bounds."""

    lows: Vector
    highs: Vector

    @property
    def box(self) -> Box:
        return Box([Interval.between(*side) for side in zip(self.lows, self.highs, strict=True)])

    def cut(self, index: int, at: Fraction) -> tuple["Cell", "Cell"]:
        lower = Cell(self.lows, (*self.highs[:index], at, *self.highs[index + 1 :]))
        return lower, Cell((*self.lows[:index], at, *self.lows[index + 1 :]), self.highs)

    def halves(self) -> Iterator["Cell"]:
        widest = max(range(len(self.lows)), key=lambda i: self.highs[i] - self.lows[i])
        for half in self.cut(widest, (self.lows[widest] + self.highs[widest]) / 2):
            spare, excess = 1 - sum(half.lows), sum(half.highs) - 1
            if spare >= 0 and excess >= 0:  # as the entries sum to 1, each bound tightens the others
                sides = list(zip(half.lows, half.highs, strict=True))
                yield Cell(
                    tuple(max(low, high - excess) for low, high in sides),
                    tuple(min(high, low + spare) for low, high in sides),
                )


class Simplex(Region):
    """The inside of the set of reports. What converts here is also continuous up to the edges.

    Variable i is q[i]. If `eliminated`, q[0] is written as 1 minus the rest, so that a form is zero
    for all reports only when it is zero for all values of its variables.
    """

    def __init__(self, count: int, floor: Fraction, *, eliminated: bool = False) -> None:
        super().__init__(self._linear, Box.at(*[Fraction(1, count)] * count))
        self.count, self.eliminated = count, eliminated
        self.whole = Cell((floor,) * count, (1 - (count - 1) * floor,) * count)
        self._signs: dict[Expr, int] = {}

    def _linear(self, weights: Vector) -> Expr:
        if self.eliminated:
            offset = weights[0]
        else:
            counts = Counter(weights)
            offset = max(counts, key=lambda weight: (counts[weight], weight == 0))
        return (
            total(variable(i) * (weight - offset) for i, weight in enumerate(weights) if weight != offset)
            + offset
        )

    def _convert(self, term: Term) -> Expr:
        if term.op in ("positive", "zero", "where") and not term.is_constant:
            raise Stuck("it jumps in a way that no certificate covers")
        return super()._convert(term)

    def sign(self, expr: Expr) -> int:
        return plain_sign(expr) or self._linear_sign(expr) or self.sign_of_singular(expr)

    def _linear_sign(self, expr: Expr) -> int:
        """A linear function that is nowhere negative at the corners is positive inside."""
        if not expr.is_polynomial or any(sum(power for _, power in monomial) > 1 for monomial, _ in expr):
            return 0
        slopes = [expr.derivative(i).terms.get(frozenset(), 0) for i in range(self.count)]
        low, high = self.whole.lows[0], self.whole.highs[0]
        base = expr.terms.get(frozenset(), 0) + low * sum(slopes)
        least, greatest = base + (high - low) * min(slopes), base + (high - low) * max(slopes)
        return int(least >= 0 and greatest > 0) - int(greatest <= 0 and least < 0)

    def sign_of_singular(self, expr: Expr) -> int:
        """The sign of an expression that stays away from zero, even at the edges."""
        if expr not in self._signs:
            side = self.sample_sign(expr)
            if expr.variables and not (side and self._keeps_sign(expr, side)):
                raise Stuck("it could not be shown to be smooth and defined for every report")
            self._signs[expr] = side
        return self._signs[expr]

    def _keeps_sign(self, expr: Expr, side: int) -> bool:
        def holds(cell: Cell) -> bool:
            return cell.box.bounds(expr).sign == side

        # Some entry is at least 1/K, which is what keeps sum(q**2) from zero.
        cover = (self.whole.cut(i, Fraction(1, self.count))[1] for i in range(self.count))
        return holds(self.whole) or all(map(holds, cover)) or self.everywhere(holds, _SIGN_CELLS)

    def everywhere(self, holds: Callable[[Cell], bool], budget: int) -> bool:
        """Whether halving finds cells that cover every report and on each of which the test holds."""
        pending = [self.whole]
        for cell in pending:
            if len(pending) > budget:
                return False
            if not holds(cell):
                pending.extend(cell.halves())
        return True
