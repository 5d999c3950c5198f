"""A loss written out for one number of outcomes, and the geometry of its reports."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from scoring.formula.exact import Number, Point, Undefined, Unsure, rational
from scoring.formula.expand import expand
from scoring.formula.terms import Term, Terms, Vector, subterms
from scoring.losses import LossFunction
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import total
from scoring.propriety.algebra.line import Line
from scoring.propriety.algebra.regions import at_report
from scoring.propriety.algebra.simplex import Simplex
from scoring.propriety.finding import Report


class NotFinite(Exception):
    """The loss certainly has no value at `report` or, if not `exactly`, at a point very close to it."""

    def __init__(self, report: Report, outcome: int | None = None, *, exactly: bool = True) -> None:
        self.report, self.outcome, self.exactly = report, outcome, exactly


class Problem:
    def __init__(self, loss: LossFunction, count: int) -> None:
        self.loss, self.count, self.floor = loss, count, loss.floor
        self.terms = Terms(count, loss.floor)
        self.losses = expand(loss.tree, self.terms)
        self.uniform = (Fraction(1, count),) * count
        self._lines: dict[Vector, Line] = {}
        self._dependence: dict[Term, list[Line]] = {}
        self._values: dict[Report, list[Number]] = {}

    @cached_property
    def simplex(self) -> Simplex:
        return Simplex(self.terms)

    @cached_property
    def subterms(self) -> list[Term]:
        return list(subterms(self.losses))

    def line(self, term: Term) -> Line | None:
        """The one statistic through which a term depends on the report, if there is just one."""
        lines = self._depends_on(term)
        return lines[0] if len(lines) == 1 else None

    def line_of(self, weights: Vector) -> Line:
        """The same object for all weights that differ only by scale and shift."""
        low, high = min(weights), max(weights)
        scaled = {weight: (weight - low) / (high - low) for weight in set(weights)}
        statistic = tuple(scaled[weight] for weight in weights)
        # Of t and 1-t take the one that is usually smaller, so that an entry stands for itself.
        excess = 2 * sum(filter(None, statistic)) - self.count
        if (excess or next(2 * entry - 1 for entry in statistic if 2 * entry != 1)) > 0:
            statistic = tuple(1 - entry for entry in statistic)
        if statistic not in self._lines:
            self._lines[statistic] = Line(statistic, *self.terms.span(statistic))
        return self._lines[statistic]

    def _depends_on(self, term: Term) -> list[Line]:
        """At most two, as that is enough to tell one from many."""
        if term not in self._dependence:
            found = [self.line_of(term.weights)] if term.weights else []
            for arg in term.args:
                found += [line for line in self._depends_on(arg) if line not in found]
                if len(found) > 1:
                    break
            self._dependence[term] = found[:2]
        return self._dependence[term]

    def corner(self, outcome: int) -> Report:
        """The most confident report allowed."""
        top = 1 - (self.count - 1) * self.floor
        return tuple(top if i == outcome else self.floor for i in range(self.count))

    def allows(self, report: Sequence[Fraction]) -> bool:
        return min(report) >= self.floor and sum(report) == 1

    def report_where(self, statistic: Vector, value: Fraction, start: Report | None = None) -> Report:
        """A report with sum(statistic*q) == value, between `start` and a corner."""
        start = start or self.uniform
        here = dot(statistic, start)
        end = self.corner(statistic.index(1 if value > here else 0))
        share = (value - here) / (dot(statistic, end) - here) if value != here else 0
        return tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))

    def values(self, report: Report) -> list[Number]:
        """Each outcome's loss. Raises NotFinite, or Unsure if a comparison cannot be settled."""
        if report not in self._values:
            point = Point(report)
            self._values[report] = [self._value(point, report, outcome) for outcome in range(self.count)]
        return self._values[report]

    def _value(self, point: Point, report: Report, outcome: int) -> Number:
        try:
            try:
                return point.value(self.losses[outcome])
            except Unsure:  # algebra may know what no precision can show, such as log(8)/log(2) == 3
                region = at_report(report)
                bounds = region.sample.bounds(region.convert(self.losses[outcome]))
                return bounds.low.union(bounds.high)
        except Undefined:
            raise NotFinite(report, outcome) from None
        except Stuck:
            raise Unsure from None

    def expected(self, belief: Report, report: Report) -> Number:
        return sum(rational(p) * loss for p, loss in zip(belief, self.values(report), strict=True))

    def ties(self, belief: Report, report: Report) -> bool:
        """Whether the report's expected loss is exactly that of the truth."""
        regret = self.expected(belief, report) - self.expected(belief, belief)
        if regret == 0 or regret != 0:  # a ball around zero is neither
            return bool(regret == 0)
        truth, other = at_report(belief), at_report(report)
        changes = (other.convert(loss) - truth.convert(loss) for loss in self.losses)
        return total(change * p for change, p in zip(changes, belief, strict=True)).is_zero


def dot(weights: Sequence[Fraction], report: Sequence[Fraction]) -> Fraction:
    return sum((w * p for w, p in zip(weights, report, strict=True) if w), Fraction(0))
