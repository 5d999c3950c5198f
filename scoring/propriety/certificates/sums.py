"""The proof for three or more outcomes: share the terms out among the certificates.

Theorem. Regrets add, so a sum of proper losses is proper, and it is strictly proper if every change
to a report is noticed by at least one of them.

A convex part can also carry a concave one. An event whose weight is at least m can spare m*t**2/2
of regret for the quadratic part; and by Pinsker's inequality the log loss can spare sum((q-p)**2)
and stay strictly proper.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from scoring.formula.terms import Term, Vector, subterms
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import NOTHING, Expr, variable
from scoring.propriety.algebra.line import Line, Piece
from scoring.propriety.algebra.regions import sign_of
from scoring.propriety.certificates import Proof, decisions, modes, norms
from scoring.propriety.certificates.binary import two_points
from scoring.propriety.certificates.events import Event, logarithmic_share
from scoring.propriety.certificates.parts import Parts, Splitter, combined
from scoring.propriety.certificates.quadratic import (
    Mixed,
    Polynomials,
    add_to,
    regret_form,
    semidefinite_rows,
    unseen_directions,
)
from scoring.propriety.problem import Problem

_QUADRATIC = "The extra loss expected from a lie is a sum of squares, which is never negative."
_EVENTS = "It adds up losses on single events or averages, and each of them passes Schervish's test."
_CONSTANT = "Its parts cancel, so no report does better than any other."
_PINSKER = "Its logarithmic part outweighs the rest, by Pinsker's inequality."


def prove_sum(problem: Problem, losses: Sequence[Term]) -> Proof:
    shared = _SharedOut(problem, losses)
    with suppress(Stuck):
        return shared.proof([NOTHING] * len(shared.events))
    try:
        return shared.proof_sparing(NOTHING)
    except Stuck:
        if logarithmic := shared.logarithmic_share():
            return shared.proof_sparing(logarithmic)
        raise


class _SharedOut:
    def __init__(self, problem: Problem, losses: Sequence[Term]) -> None:
        self.problem, self.ring, self.modes = problem, Polynomials(problem.count), modes.Modes(problem)
        self.quadratics: list[Mixed] = [{} for _ in losses]
        self.reasons: list[str] = []
        self.has_strict_norm = False
        groups = self._sort(losses)
        self.events = [self._event(key, parts) for key, parts in groups.items() if isinstance(key, Line)]
        for kind in ("modes", "steps"):
            if kind in groups:
                self._decisions(groups[kind], of_modes=kind == "modes")
        if "smooth" in groups:
            self._norms(groups["smooth"])
        self.form = regret_form(self.quadratics, self.ring)

    def _sort(self, losses: Sequence[Term]) -> dict[Line | str, list[Parts]]:
        splitter = Splitter(self.problem)
        groups: dict[Line | str, list[Parts]] = {}
        for outcome, loss in enumerate(losses):
            for term, coefficient in splitter.parts(loss).items():
                if (polynomial := self.ring.of_term(term)) is not None:
                    add_to(self.quadratics[outcome], coefficient, polynomial)
                    continue
                key = self.problem.line(term) or self._kind(term)
                if key not in groups:
                    groups[key] = [{} for _ in losses]
                groups[key][outcome][term] = coefficient
        return groups

    def _kind(self, term: Term) -> str:
        return "modes" if self.modes.covers(term) else "steps" if decisions.is_stepped(term) else "smooth"

    def _decisions(self, parts: Sequence[Parts], *, of_modes: bool) -> None:
        if of_modes:
            with suppress(Stuck):
                self.modes.require_zero_one(combined(self.modes, parts))
                self.reasons.append(modes.REASON)
                return
        decisions.require_best_decisions(self.problem, parts)
        self.reasons.append(decisions.REASON)

    def _event(self, line: Line, parts: Sequence[Parts]) -> Event:
        event = Event(line, parts)
        t = self.ring.linear(line.statistic)
        square = t * t
        for quadratic, (_, slope, bend) in zip(self.quadratics, event.remainders, strict=True):
            add_to(quadratic, slope, t)
            add_to(quadratic, bend, square)
        return event

    def _norms(self, parts: Sequence[Parts]) -> None:
        simplex = self.problem.simplex
        losses = combined(simplex, parts)
        sums = [simplex.convert(term) for term in subterms(parts[0]) if term.op == "add"]
        remainders, strictness = norms.remove_norms(
            losses, [each for each in sums if len(each.variables) > 1]
        )
        self.has_strict_norm = any(strictness)
        self.reasons += [norms.REASON] if strictness else []
        for quadratic, remainder in zip(self.quadratics, remainders, strict=True):
            for monomial, coefficient in remainder.items():
                add_to(quadratic, coefficient, self.ring.of_monomial(monomial))

    def logarithmic_share(self) -> Expr:
        """A positive multiple of the log loss that every outcome's entry may hold, or nothing."""
        shares = [logarithmic_share(event) for event in self.events if _is_entry(event.line.statistic)]
        if len(shares) < self.problem.count:
            return NOTHING
        least = shares[0]
        for share in shares:
            least = share if sign_of(share - least) < 0 else least
        return least if sign_of(least) > 0 else NOTHING

    def proof_sparing(self, logarithmic: Expr) -> Proof:
        """Move all the curvature that the events can spare to the quadratic part."""
        lows = [event.least_weight(_log_weight(event, logarithmic)) for event in self.events]
        try:
            return self.proof([least for least, _ in lows], logarithmic)
        except Stuck as stuck:
            if stuck.near or not lows:
                raise
            weakest = min(range(len(lows)), key=lambda i: self.problem.simplex.sample.bounds(lows[i][0]).low)
            raise self.events[weakest].located(Stuck(str(stuck), [lows[weakest][1]])) from None

    def proof(self, spared: Sequence[Expr], logarithmic: Expr = NOTHING) -> Proof:
        form, strict, flat = dict(self.form), [], []
        for event, least in zip(self.events, spared, strict=True):
            statistic = event.line.statistic
            pieces = event.flat_pieces(_log_weight(event, logarithmic) + least)
            flat += [(statistic, piece) for piece in pieces]
            strict += [] if pieces else [statistic]
            regret = least * Fraction(1, 2) + (logarithmic if _is_entry(statistic) else NOTHING)
            if regret:
                add_to(form, regret, self.ring.linear(statistic) ** 2)
        rows = semidefinite_rows(form, self.problem.count - 1)
        unseen = unseen_directions(rows, strict, self.problem.count)
        reasons = [_EVENTS] * bool(self.events) + [_PINSKER] * bool(logarithmic) + self.reasons
        if any(polynomial != 0 for polynomial in self.form.values()) and not logarithmic:
            reasons.append(
                _QUADRATIC if not reasons else "What remains of the extra loss is a sum of squares."
            )
        if self.has_strict_norm or logarithmic or not unseen or self._one_flat_at_most(flat):
            return Proof(reasons, strict=True)
        return Proof(reasons or [_CONSTANT], False, unseen, [self._pair_in(*each) for each in flat])

    def _one_flat_at_most(self, flat: Sequence[tuple[Vector, Piece]]) -> bool:
        """A lie changes at least two entries. Here all are watched, and no two can both be where it is free."""
        count, floor = self.problem.count, self.problem.floor
        starts = {statistic: piece.low for statistic, piece in reversed(flat) if _is_entry(statistic)}
        watched = sum(_is_entry(event.line.statistic) for event in self.events) == count
        return watched and sum(sorted(starts.values())[:2]) >= 1 - (count - 2) * floor

    def _pair_in(self, statistic: Vector, piece: Piece) -> tuple[Vector, Vector]:
        one, other = (self.problem.report_where(statistic, t) for t in two_points(piece))
        return one, other


def _is_entry(statistic: Vector) -> bool:
    return statistic.count(Fraction(0)) == len(statistic) - 1


def _log_weight(event: Event, multiple: Expr) -> Expr:
    return variable(0, -1) * multiple if _is_entry(event.line.statistic) else NOTHING
