"""The proof for three or more outcomes.

Theorem. Regrets add, so a sum of proper losses is proper, and it is strictly proper if every change
to a report is noticed by at least one of them.

A convex part can also carry a concave one: an event whose weight is at least m can spare a regret of
m*t**2/2, for a change t in its statistic, to the quadratic part.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from scoring.formula.terms import Term
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import NOTHING, Expr
from scoring.propriety.algebra.intervals import Box
from scoring.propriety.algebra.line import Line, Piece
from scoring.propriety.certificates import Proof
from scoring.propriety.certificates.binary import pair_in
from scoring.propriety.certificates.events import Event
from scoring.propriety.certificates.logarithms import Loan, by_log_sum, by_pinsker
from scoring.propriety.certificates.quadratic import add_to, semidefinite_rows, unseen_directions
from scoring.propriety.certificates.shares import Shares
from scoring.propriety.problem import Problem

_QUADRATIC = "The extra loss expected from a lie is a sum of squares, which is never negative."
_ALSO_QUADRATIC = "What remains of the extra loss from a lie is a sum of squares."
_EVENTS = "It adds up losses on single events or averages, and each of them passes Schervish's test."


def prove_sum(problem: Problem, losses: Sequence[Term]) -> Proof:
    shares = Shares(problem, losses)
    with suppress(Stuck):
        return _proof(shares, Loan(), {})
    try:
        return _proof_sparing(shares, Loan())
    except Stuck:
        for lend in (by_log_sum, by_pinsker):
            with suppress(Stuck):
                if loan := lend(problem, shares.events):
                    return _proof_sparing(shares, loan)
        raise


def _proof_sparing(shares: Shares, loan: Loan) -> Proof:
    """Move all the curvature that the events can spare to the quadratic part."""
    lows = {event: event.least_weight(loan.weights.get(event, NOTHING)) for event in shares.events}
    try:
        return _proof(shares, loan, {event: least for event, (least, _) in lows.items()})
    except Stuck as stuck:
        if stuck.near or not lows:
            raise
        weakest = min(lows, key=lambda event: Box().bounds(lows[event][0]).low)
        raise weakest.located(Stuck(str(stuck), [lows[weakest][1]])) from None


def _proof(shares: Shares, loan: Loan, spared: dict[Event, Expr]) -> Proof:
    problem, form = shares.problem, dict(shares.form)
    flat: dict[Line, list[Piece]] = {}
    for event in shares.events:
        line, least = event.line, spared.get(event, NOTHING)
        flat[line] = event.flat_pieces(loan.weights.get(event, NOTHING) + least)
        if regret := least * Fraction(1, 2) + (loan.squares if line.is_entry else NOTHING):
            add_to(form, regret, shares.ring.linear(line.statistic) ** 2)
    rows = semidefinite_rows(form, problem.count - 1)
    unseen = unseen_directions(rows, [line.statistic for line in flat if not flat[line]], problem.count)
    reasons = (loan.reasons or [_EVENTS] * bool(shares.events)) + shares.reasons
    if not reasons or (rows and not loan.reasons):
        reasons.append(_ALSO_QUADRATIC if reasons else _QUADRATIC)
    if shares.has_strict_part or loan.squares or not unseen or _one_flat_at_most(problem, flat):
        return Proof(reasons, strict=True)
    pairs = [pair_in(problem, line, piece) for line in flat for piece in flat[line]]
    return Proof(reasons, strict=False, flat_directions=unseen, flat_pairs=loan.flat_pairs + pairs)


def _one_flat_at_most(problem: Problem, flat: dict[Line, list[Piece]]) -> bool:
    """A lie changes two entries, so it is noticed if only one at a time can be where lies are free."""
    starts = sorted(pieces[0].low if pieces else line.high for line, pieces in flat.items() if line.is_entry)
    return len(starts) == problem.count and starts[0] + starts[1] >= 1 - (problem.count - 2) * problem.floor
