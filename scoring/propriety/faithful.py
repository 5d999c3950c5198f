"""Whether floating point can score a proper loss well enough to rank people by it."""

from contextlib import suppress

import numpy as np
from flint import arb

from scoring.formula.exact import Number, Point, Unsure
from scoring.formula.floats import Batch
from scoring.formula.rounding import with_error
from scoring.losses import LossError
from scoring.propriety import sites
from scoring.propriety.finding import Report
from scoring.propriety.problem import Problem

# Losses get squared and summed over many questions, so leave room below the largest float.
_LARGEST = 1e100
# The leaderboard ties means within max(1e-15, 1e-12 * size). Under the Brier loss a lie of one
# percentage point costs 1e-4 of the loss's range, and that much should still show.
_SMALLEST_RANGE, _SMALLEST_RANGE_PER_SIZE = 1e-11, 1e-8
_LARGEST_ERROR_PER_RANGE = 1e-7

_OVERFLOW = "its values are too large for a computer's arithmetic. Scale it down."
_SWAMPED = "a large offset swamps the part that depends on the forecast. Remove the offset."
_TINY = "its differences are so small that the leaderboard would count them as ties. Scale it up."
_ROUNDED = "rounding changes its values too much. Write it without huge terms that cancel."


def unfaithfulness(problem: Problem) -> str | None:
    """The reason why the loss cannot be used, judged at its extremes and a few reports between."""
    cases = _cases(problem)
    given, outcomes = np.array([report for report, _ in cases], dtype=float), np.array([y for _, y in cases])
    try:
        scored = problem.loss.score(given, outcomes)
    except LossError:
        return _OVERFLOW
    if (size := float(abs(scored).max())) > _LARGEST:
        return _OVERFLOW
    if (spread := _range(problem, cases)) is None:
        return None
    if spread < _SMALLEST_RANGE_PER_SIZE * size:
        return _SWAMPED
    if spread < _SMALLEST_RANGE:
        return _TINY
    # Such rows are scored rightly, in exact arithmetic, but that is too slow to do for all of them.
    with np.errstate(all="ignore"):
        rounded, bounds = with_error(Batch(given.T, outcomes), problem.loss.tree)
        far_off = np.isfinite(bounds) & (abs(rounded - scored) > _LARGEST_ERROR_PER_RANGE * spread)
    return _ROUNDED if far_off.any() else None


def _range(problem: Problem, cases: list[tuple[Report, int]]) -> float | None:
    """How far one outcome's exact loss moves, or None if every report ties."""
    losses: list[list[Number]] = [[] for _ in problem.losses]
    points = {report: Point(report) for report, _ in cases}
    for report, outcome in cases:
        with suppress(Unsure):
            losses[outcome].append(points[report].value(problem.losses[outcome]))
    changes = [abs(arb(value - values[0])) for values in losses for value in values]
    return max((float(change) for change in changes if change > 0), default=None)


def _cases(problem: Problem) -> list[tuple[Report, int]]:
    count = problem.count
    corners = [problem.corner(i) for i in range(count)]
    inside = [sites.uneven(problem), problem.uniform]
    if count > 1:
        inside += sites.grid(problem, {2: 23, 3: 7}.get(count, 1))
        inside += [
            sites.moved(corners[0], sites.transfer(count, 0, 1), (corners[0][0] - problem.floor) / 10**6)
        ]
    extremes = [(corners[i], y) for y in range(count) for i in (y, y - 1)]
    return extremes + [(report, y) for report in inside for y in range(count)]
