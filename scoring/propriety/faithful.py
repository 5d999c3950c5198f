"""Whether floating point can score a proper loss well enough to rank people by it."""

from contextlib import suppress

from flint import arb

from scoring.formula.exact import Number, ScoredPoint
from scoring.losses import LossError
from scoring.propriety import sites
from scoring.propriety.finding import Report
from scoring.propriety.problem import Problem
from scoring.reports import exact_report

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
    given = [tuple(map(float, report)) for report, _ in cases]
    try:
        scored = problem.loss.score(given, [outcome for _, outcome in cases])
    except LossError:
        return _OVERFLOW
    if (size := float(abs(scored).max())) > _LARGEST:
        return _OVERFLOW
    points = {row: ScoredPoint(exact_report(row, problem.floor)) for row in set(given)}
    exact: list[list[Number]] = [[] for _ in problem.losses]
    error = 0.0
    for row, (_, outcome), value in zip(given, cases, scored, strict=True):
        with suppress(ArithmeticError):
            exact[outcome].append(points[row].value(problem.losses[outcome]))
            error = max(error, abs(float(arb(exact[outcome][-1]) - float(value))))
    changes = [abs(arb(value - values[0])) for values in exact for value in values]
    if not any(change > 0 for change in changes):  # every report ties, so rounding must not part them
        return _ROUNDED if error > max(1e-15, 1e-13 * size) else None
    spread = max(map(float, changes))
    if spread < _SMALLEST_RANGE_PER_SIZE * size:
        return _SWAMPED
    if spread < _SMALLEST_RANGE:
        return _TINY
    return _ROUNDED if error > _LARGEST_ERROR_PER_RANGE * spread else None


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
