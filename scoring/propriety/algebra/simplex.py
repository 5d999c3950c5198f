"""Terms that are smooth functions of the whole report."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from scoring.formula.terms import Term, Terms, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import UNIT, Atom, Expr, degree, total, variable
from scoring.propriety.algebra.intervals import Box, Interval
from scoring.propriety.algebra.regions import Region
from scoring.propriety.algebra.signs import plain_sign

_SIGN_CELLS = 300
_MOST_TERMS = 2500


@dataclass(frozen=True)
class Cell:
    """The reports whose entries lie between two sets of bounds."""

    lows: Vector
    highs: Vector

    @property
    def centre(self) -> Vector:
        share = Fraction(1 - sum(self.lows), sum(self.highs) - sum(self.lows))
        return tuple(low + share * (high - low) for low, high in zip(self.lows, self.highs, strict=True))

    def cut(self, index: int, at: Fraction) -> tuple["Cell", "Cell"]:
        lower = Cell(self.lows, (*self.highs[:index], at, *self.highs[index + 1 :]))
        return lower, Cell((*self.lows[:index], at, *self.lows[index + 1 :]), self.highs)

    def halves(self) -> Iterator["Cell"]:
        widest = max(range(len(self.lows)), key=lambda i: self.highs[i] - self.lows[i])
        for half in self.cut(widest, (self.lows[widest] + self.highs[widest]) / 2):
            spare, excess = 1 - sum(half.lows), sum(half.highs) - 1
            if spare > 0 and excess > 0:  # as the entries sum to 1, each bound tightens the others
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

    def __init__(self, terms: Terms, *, eliminated: bool = False) -> None:
        count, floor = terms.count, terms.floor
        super().__init__(self._linear, Box.at(*[Fraction(1, count)] * count))
        self.terms, self.count, self.eliminated = terms, count, eliminated
        self.whole = Cell((floor,) * count, (1 - (count - 1) * floor,) * count)
        self._signs: dict[Expr, int] = {}
        self._positive_inside: set[Expr] = set()
        self._first_entry = Atom("group", 0, -total(map(variable, range(1, count))) + 1)

    def box(self, cell: Cell) -> Box:
        box = Box([Interval.between(*side) for side in zip(cell.lows, cell.highs, strict=True)])
        box.assume(self._first_entry, box.sides[0])
        return box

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
        expr = super()._convert(term)
        if term.op == "add" and term.is_never_negative:
            self._note_sum_of_squares(expr, [self.convert(arg) for arg in term.args])
        if term.op == "pow" and self._signs.get(self.convert(term.args[0])) == 1:
            self._signs[expr] = 1
        return expr

    def _note_sum_of_squares(self, expr: Expr, summands: list[Expr]) -> None:
        """Multiplied out, a sum of terms that are never negative would no longer look like one."""
        if any(plain_sign(summand) and not summand.variables for summand in summands):
            self._signs[expr] = 1
        elif any(map(plain_sign, summands)):
            self._positive_inside.add(expr)

    def _apply(self, op: str, args: list[Expr]) -> Expr:
        result = super()._apply(op, args)
        weights = linear_weights(result, self.count)  # sum(exp(log(q))) is 1, like sum(q)
        return result if weights is None else self._linear(weights)

    def sign(self, expr: Expr) -> int:
        """Inside the simplex; at the edges it may be zero."""
        if expr in self._positive_inside:
            return 1
        least, greatest = self._linear_span(expr)
        linear_sign = int(least >= 0 and greatest > 0) - int(greatest <= 0 and least < 0)
        return plain_sign(expr) or linear_sign or self._homogeneous_sign(expr) or self.sign_of_singular(expr)

    def sign_of_singular(self, expr: Expr) -> int:
        """The sign of an expression that stays away from zero, even at the edges."""
        if expr not in self._signs:
            side = self.sample.bounds(expr).sign if expr.variables else self.sample_sign(expr)
            least, greatest = self._linear_span(expr)
            if expr.variables and least * greatest <= 0 and not (side and self._keeps_sign(expr, side)):
                raise Stuck("it could not be shown to be smooth and defined for every report")
            self._signs[expr] = side
        return self._signs[expr]

    def _homogeneous_sign(self, expr: Expr) -> int:
        """A polynomial's terms often agree in sign once multiplying by sum(q) has given them one degree."""
        if not expr.variables or not expr.is_polynomial:
            return 0
        top, one = max(map(degree, expr.terms)), total(map(variable, range(self.count)))
        if self.count**top > _MOST_TERMS:
            return 0
        by_degree = (Expr(term for term in expr if degree(term[0]) == n) for n in range(top + 1))
        return plain_sign(total(part * one ** (top - n) for n, part in enumerate(by_degree)))

    def _linear_span(self, expr: Expr) -> tuple[Fraction, Fraction]:
        """Two zeros, which settle nothing, if the expression is not linear."""
        return self.terms.span(linear_weights(expr, self.count) or (Fraction(0),))

    def _keeps_sign(self, expr: Expr, side: int) -> bool:
        def holds(cell: Cell) -> bool:
            return self.box(cell).bounds(expr).sign == side

        # Some entry is at least 1/K, which is what keeps sum(q**2) from zero.
        cover = (self.whole.cut(i, Fraction(1, self.count))[1] for i in range(self.count))
        return (
            holds(self.whole)
            or bool(self.terms.floor and self._homogeneous_sign(expr))
            or all(map(holds, cover))
            or self.everywhere(holds, _SIGN_CELLS)
        )

    def everywhere(self, holds: Callable[[Cell], bool], budget: int) -> bool:
        """Whether halving finds cells that cover every report and on each of which the test holds."""
        pending = [self.whole]
        for cell in pending:
            if len(pending) > budget:
                return False
            if not holds(cell):
                pending.extend(cell.halves())
        return True


def linear_weights(expr: Expr, count: int) -> Vector | None:
    """The weights w for which the expression is sum(w*q), if there are any."""
    weights = [Fraction(expr.terms.get(UNIT, 0))] * count
    for monomial, coefficient in expr:
        for atom, power in monomial:
            if atom.kind != "variable" or power != 1 or len(monomial) > 1:
                return None
            weights[atom.number] += coefficient
    return tuple(weights)
