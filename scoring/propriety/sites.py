"""Where to look for a lie or a tie. Nothing here decides anything."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from scoring.formula.exact import Point, rational
from scoring.formula.terms import Term, Vector, subterms
from scoring.propriety.algebra.signs import middle
from scoring.propriety.finding import Report
from scoring.propriety.problem import Problem

_MOST_OF_A_KIND = 12
_LOCATING_STEPS = 60


class Site(NamedTuple):
    """A report, and a direction in which to step away from it."""

    centre: Report
    direction: Vector


def grid(problem: Problem, steps: int) -> list[Report]:
    """Round reports that share their probability among two or three outcomes."""
    count = problem.count
    supports = (
        [(0, 1, 2), (0, count // 2, count - 1), (count - 3, count - 2, count - 1)] if count > 2 else [(0, 1)]
    )
    reports = []
    for support in dict.fromkeys(supports):
        for shares in product(range(steps + 1), repeat=len(support) - 1):
            if sum(shares) <= steps:
                given = dict(zip(support, (steps - sum(shares), *shares), strict=True))
                reports.append(
                    _topped_up([Fraction(given.get(i, 0), steps) for i in range(count)], problem.floor)
                )
    return [report for report in dict.fromkeys(reports) if problem.allows(report)]


def _topped_up(entries: Sequence[Fraction], floor: Fraction) -> Report:
    """Entries raised to the floor, with the largest changed so that they sum to 1."""
    raised = [max(entry, floor) for entry in entries]
    raised[raised.index(max(raised))] += 1 - sum(raised)
    return tuple(raised)


def rounded(report: Report, step: Fraction, floor: Fraction) -> Report:
    return _topped_up([round(entry / step) * step for entry in report], floor)


def uneven(problem: Problem) -> Report:
    """A report well inside, with no symmetry that could hide a fault."""
    sizes = [Fraction(2 + (i * 7) % 11 + i) for i in range(problem.count)]
    spare = (1 - problem.count * problem.floor) / sum(sizes)
    report = tuple(problem.floor + spare * size for size in sizes)
    neat = rounded(report, Fraction(1, 100 if problem.count <= 10 else 10_000), problem.floor)
    return neat if min(neat) > problem.floor else report


def plain(problem: Problem) -> Report:
    """A report well inside that is quick to write down, however many outcomes there are."""
    rest = problem.floor + Fraction(1, 10 if problem.count < 6 else 200)
    report = _topped_up([Fraction(7, 10), *[rest] * (problem.count - 2), 2 * rest][::-1], problem.floor)
    return report if min(report) > problem.floor else uneven(problem)


def transfer(count: int, source: int, target: int) -> Vector:
    return tuple(Fraction((i == target) - (i == source)) for i in range(count))


def along(problem: Problem, statistic: Vector, values: Iterable[Fraction]) -> Iterator[Site]:
    """Sites at which a statistic takes each value: inside the simplex, and on an edge."""
    low, high = statistic.index(0), statistic.index(1)
    for value, start in product(values, (uneven(problem), problem.corner(low))):
        centre = problem.report_where(statistic, value, start)
        if problem.allows(centre):
            yield Site(centre, transfer(problem.count, low, high))


def marked_by_formula(problem: Problem) -> Iterator[Site]:
    """Where the formula's own linear parts are zero, one at a time and then all those of one test."""
    crossing = [term for term in problem.subterms if term.weights and _crosses_zero(problem, term)]
    for term in _spread(crossing):
        line = problem.line_of(term.weights)
        at_zero, at_one = (term.weights[line.statistic.index(end)] for end in (0, 1))
        yield from along(problem, line.statistic, [at_zero / (at_zero - at_one)])
    for term in _spread(
        [t for t in problem.subterms if t.op in ("positive", "zero", "exp", "div", "log", "max")]
    ):
        rows = [part.weights for part in subterms([term]) if part.weights and _crosses_zero(problem, part)]
        if len(rows) > 1 and problem.allows(centre := _common_zero(problem, rows)):
            yield from (Site(centre, direction) for direction in transfers(problem.count))


def _crosses_zero(problem: Problem, term: Term) -> bool:
    low, high = problem.terms.span(term.weights)
    return low < 0 < high


def _spread(terms: list[Term]) -> list[Term]:
    return terms[:: 1 + len(terms) // (2 * _MOST_OF_A_KIND)]


def _common_zero(problem: Problem, rows: list[Vector]) -> Report:
    system = np.array(
        [[float(w / max(map(abs, row))) for w in row] for row in rows] + [[1.0] * problem.count]
    )
    start = np.full(problem.count, 1 / problem.count)
    wanted = np.append(np.zeros(len(rows)), 1)
    solution = start + np.linalg.lstsq(system, wanted - system @ start)[0]
    return _topped_up([Fraction(entry).limit_denominator(10**7) for entry in solution], problem.floor)


def transfers(count: int) -> list[Vector]:
    pairs = dict.fromkeys([(0, 1), (count - 2, count - 1), (0, count - 1)])
    return [transfer(count, *pair) for pair in pairs]


def switches(problem: Problem, reports: Sequence[Report]) -> Iterator[Site]:
    """Where a comparison, a divisor or the choice in a `max` changes between two of the reports."""
    points = {report: Point(report) for report in reports}
    for test in _spread(list(dict.fromkeys(_tests(problem)))):
        sides = {report: _side(point, test) for report, point in points.items()}
        opposite = ((a, b) for a, b in combinations(reports, 2) if sides[a] != sides[b])
        for start, end in islice(opposite, 0, 60, 20):
            direction = towards(start, end)
            size = max(map(abs, direction))
            yield Site(_crossing(test, start, direction), tuple(entry / size for entry in direction))


def pole(problem: Problem, reports: Sequence[Report]) -> Report | None:
    """A report close to where a divisor changes sign, if the formula has no way to jump over zero."""
    if any(map(_can_jump, problem.subterms)):
        return None
    points = {report: Point(report) for report in reports}
    for divisor in _spread([term.args[1] for term in problem.subterms if term.op == "div"]):
        by_side = {_side(point, divisor): report for report, point in points.items()}
        if 1 in by_side and -1 in by_side:
            return _crossing(divisor, by_side[1], towards(by_side[1], by_side[-1]))
    return None


def _can_jump(term: Term) -> bool:
    """A choice, a comparison, or 0**x."""
    return term.op == "where" or (term.op in ("positive", "zero", "pow") and not term.args[-1].is_constant)


def towards(start: Report, end: Report) -> Vector:
    return tuple(b - a for a, b in zip(start, end, strict=True))


def _tests(problem: Problem) -> Iterator[Term]:
    for term in problem.subterms:
        if term.is_constant:
            continue
        if term.op in ("positive", "zero", "abs", "div"):
            yield term.args[-1]
        elif term.op == "max":
            yield problem.terms.minus(*term.args[:2])


def _side(point: Point, test: Term) -> int:
    with suppress(ArithmeticError):
        value = point.value(test)
        return int(value > 0) - int(value < 0)
    return 0


def _crossing(test: Term, start: Report, direction: Vector) -> Report:
    low, high = Fraction(0), Fraction(1)
    side = _side(Point(start), test)
    for _ in range(_LOCATING_STEPS if side else 0):
        share = middle(low, high)
        here = _side(Point(moved(start, direction, share)), test)
        if here == 0:
            return moved(start, direction, share)
        low, high = (share, high) if here == side else (low, share)
    return moved(start, direction, low)


def moved(report: Report, direction: Vector, distance: Fraction) -> Report:
    return tuple(
        entry + change * distance if change else entry
        for entry, change in zip(report, direction, strict=True)
    )


def downhill(problem: Problem, report: Report) -> Iterator[Site]:
    """Close to a report, the directions in which the expected loss slopes or curves downwards."""
    count, step = problem.count, Fraction(1, 10**130)
    centre = report
    if min(report) == problem.floor:
        centre = moved(report, towards(report, uneven(problem)), Fraction(1, 10**4))
    here = problem.values(centre)
    changes = [
        [b - a for a, b in zip(here, problem.values(moved(centre, transfer(count, 0, j), step)), strict=True)]
        for j in range(1, count)
    ]
    size = max(abs(change) for row in changes for change in row)
    if not size > 0:
        return
    slopes = [
        0,
        *(sum(rational(p) * change for p, change in zip(centre, row, strict=True)) for row in changes),
    ]
    tilts = [float(slope / size) for slope in slopes]
    if np.ptp(tilts) > 1e-120:
        yield Site(centre, transfer(count, int(np.argmax(tilts)), int(np.argmin(tilts))))
    curvature = np.array([[float((row[0] - change) / size) for change in row[1:]] for row in changes])
    if np.isfinite(curvature).all():
        heights, vectors = np.linalg.eigh(curvature + curvature.T)
        for digits in (1, 3, 12) if heights[0] < 0 else ():
            free = [round(Fraction(entry), digits) for entry in vectors[:, 0] / np.abs(vectors[:, 0]).max()]
            yield Site(centre, (-sum(free, Fraction(0)), *free))
