"""Share a loss's terms out among the certificates. Whatever one leaves over must be quadratic."""

from collections.abc import Sequence
from contextlib import suppress

from scoring.formula.terms import Term, subterms
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.line import Line
from scoring.propriety.algebra.simplex import Simplex
from scoring.propriety.certificates import decisions, modes, norms
from scoring.propriety.certificates.events import Event
from scoring.propriety.certificates.parts import Parts, Splitter, combined
from scoring.propriety.certificates.quadratic import Mixed, Polynomials, add_to, regret_form
from scoring.propriety.problem import Problem


class Shares:
    """The loss as a sum of `events`, a quadratic with regret `form`, and parts proved for `reasons`."""

    def __init__(self, problem: Problem, losses: Sequence[Term]) -> None:
        self.problem, self.ring, self._modes = problem, Polynomials(problem.count), modes.Modes(problem)
        self._quadratics: list[Mixed] = [{} for _ in losses]
        self.reasons: list[str] = []
        self.has_strict_part = False
        groups = self._sort(losses)
        self.events = [self._event(key, parts) for key, parts in groups.items() if isinstance(key, Line)]
        if "modes" in groups and not self._is_zero_one(groups["modes"]):
            self._decisions(groups["modes"])
        if "steps" in groups:
            self._decisions(groups["steps"])
        if "smooth" in groups:
            try:
                self._norms(groups["smooth"], problem.simplex)
            except Stuck:  # slower, but it sees the cancellations that need sum(q) to be 1
                self._norms(groups["smooth"], Simplex(problem.terms, eliminated=True))
        self.form = regret_form(self._quadratics, self.ring)

    def _sort(self, losses: Sequence[Term]) -> dict[Line | str, list[Parts]]:
        splitter = Splitter(self.problem)
        groups: dict[Line | str, list[Parts]] = {}
        for outcome, loss in enumerate(losses):
            for term, coefficient in splitter.parts(loss).items():
                if (polynomial := self.ring.of_term(term)) is not None:
                    add_to(self._quadratics[outcome], coefficient, polynomial)
                    continue
                if (key := self.problem.line(term) or self._kind(term)) not in groups:
                    groups[key] = [{} for _ in losses]
                groups[key][outcome][term] = coefficient
        return groups

    def _kind(self, term: Term) -> str:
        return "modes" if self._modes.covers(term) else "steps" if decisions.is_stepped(term) else "smooth"

    def _event(self, line: Line, parts: Sequence[Parts]) -> Event:
        event = Event(line, parts)
        t = self.ring.linear(line.statistic)
        square = t * t
        for quadratic, (_, slope, bend) in zip(self._quadratics, event.remainders, strict=True):
            add_to(quadratic, slope, t)
            add_to(quadratic, bend, square)
        return event

    def _is_zero_one(self, parts: Sequence[Parts]) -> bool:
        with suppress(Stuck):
            self._modes.require_zero_one(combined(self._modes, parts))
            self.reasons.append(modes.REASON)
            return True
        return False

    def _decisions(self, parts: Sequence[Parts]) -> None:
        decisions.require_best_decisions(self.problem, parts)
        self.reasons.append(decisions.REASON)

    def _norms(self, parts: Sequence[Parts], simplex: Simplex) -> None:
        losses = combined(simplex, parts)
        sums = [simplex.convert(term) for term in subterms(parts[0]) if term.op == "add"]
        remainders, strictness = norms.remove_norms(losses, [s for s in sums if len(s.variables) > 1])
        self.has_strict_part = any(strictness)
        self.reasons += [norms.REASON] if strictness else []
        for quadratic, remainder in zip(self._quadratics, remainders, strict=True):
            for monomial, coefficient in remainder.items():
                add_to(quadratic, coefficient, self.ring.of_monomial(monomial))
