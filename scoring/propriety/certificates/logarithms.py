"""Two inequalities by which the logarithms of a report's entries can pay for concave terms elsewhere.

Pinsker's inequality. The log loss has weight 1/t on every entry, and a regret that exceeds
sum((q-p)**2) for every lie.

The log-sum inequality. The log loss of the outcome given an event has weight 1/t on each of the event's
entries and -1/t on the event itself. Its regret is never negative.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from scoring.formula.terms import Vector
from scoring.propriety.algebra.expressions import NOTHING, Atom, Expr, product, variable
from scoring.propriety.algebra.regions import sign_of
from scoring.propriety.certificates.events import Event
from scoring.propriety.problem import Problem

_PINSKER = "Its logarithmic part outweighs the rest, by Pinsker's inequality."
_LOG_SUM = "It holds the log loss of the outcome given an event, and the log-sum inequality applies."


@dataclass(frozen=True)
class Loan:
    """A proper loss taken out of the events: its weight on each, and the quadratic regret it can spare."""

    weights: dict[Event, Expr] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    squares: Expr = NOTHING  # the multiple of sum((q-p)**2); if there is one, the loss is strictly proper
    flat_pairs: list[tuple[Vector, Vector]] = field(default_factory=list)


def by_pinsker(problem: Problem, events: Sequence[Event]) -> Loan | None:
    entries = _entries(events)
    if len(entries) < problem.count:
        return None
    least, *others = (_coefficient(event, _reciprocal(1)) for event in entries.values())
    for share in others:
        least = share if sign_of(share - least) < 0 else least
    if sign_of(least) <= 0:
        return None
    return Loan(dict.fromkeys(entries.values(), _reciprocal(1) * least), [_PINSKER], least)


def by_log_sum(problem: Problem, events: Sequence[Event]) -> Loan | None:
    entries, weights, pairs = _entries(events), dict.fromkeys(events, NOTHING), []
    for event, side in ((event, side) for event in events for side in (0, 1)):
        members = [i for i, share in enumerate(event.line.statistic) if share == side]
        debt = -_coefficient(event, _reciprocal(side))
        if set(event.line.statistic) == {0, 1} and set(members) <= set(entries) and sign_of(debt) > 0:
            weights[event] -= _reciprocal(side) * debt
            for member in members:
                weights[entries[member]] += _reciprocal(1) * debt
            pairs.append((_favouring(problem, members, 2), _favouring(problem, members, 3)))
    return Loan(weights, [_LOG_SUM], flat_pairs=pairs) if pairs else None


def _entries(events: Sequence[Event]) -> dict[int, Event]:
    return {event.line.statistic.index(Fraction(1)): event for event in events if event.line.is_entry}


def _reciprocal(side: int) -> Expr:
    """1/t, or 1/(1-t) for the event on which the statistic is 0."""
    return variable(0, -1) if side else product([(Atom("group", 0, -variable() + 1), -1)])


def _coefficient(event: Event, of: Expr) -> Expr:
    return event.weights[0].values[0].collected().get(next(iter(of.terms)), NOTHING)


def _favouring(problem: Problem, members: Sequence[int], times: int) -> Vector:
    sizes = [times if i in members else 1 for i in range(problem.count)]
    return tuple(Fraction(size, sum(sizes)) for size in sizes)
