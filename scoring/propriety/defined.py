"""Prove that a loss has a value at every report, or find one at which it has none."""

from contextlib import suppress

from scoring.formula.exact import Undefined, Unsure
from scoring.formula.terms import Term
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.line import PoleNear, UndefinedAt
from scoring.propriety.algebra.regions import constants
from scoring.propriety.certificates.modes import Modes
from scoring.propriety.problem import NotFinite, Problem


def defined_losses(problem: Problem) -> list[Term]:
    """The losses, proved to be defined everywhere and so rid of terms that are multiplied by zero."""
    proof = _Definedness(problem)
    try:
        return [proof.tidied(loss, reached=True) for loss in problem.losses]
    except (UndefinedAt, Undefined) as doubt:
        # It may sit in a branch that is never taken there, so only the whole loss can confirm it.
        stuck = doubt if isinstance(doubt, Stuck) else Stuck("it may be undefined")
        with suppress(Unsure):
            problem.values(
                problem.report_where(stuck.statistic, stuck.near[0]) if stuck.near else problem.uniform
            )
        raise stuck from None


class _Definedness:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.modes = Modes(problem)
        self._known: dict[Term, Term] = {}

    def tidied(self, term: Term, reached: bool) -> Term:
        """`reached` says that no `where` stands between the loss and this term."""
        if term.is_total:
            return term
        if term not in self._known:
            self._known[term] = self._tidy(term, reached)
        return self._known[term]

    def _tidy(self, term: Term, reached: bool) -> Term:
        terms = self.problem.terms
        if term.is_constant:
            constants().convert(term)
            return term
        times_zero = term.op == "mul" and terms.zero in term.args
        if not times_zero and self._defined_along_line(term, reached):
            return term
        args = [self.tidied(arg, reached and term.op != "where") for arg in term.args]
        tidy = terms.zero if times_zero else terms.make(term.op, *args)
        if tidy.can_fail and not self._defined_along_line(tidy, reached):
            (self.modes if self.modes.covers(tidy) else self.problem.simplex).convert(tidy)
        return tidy

    def _defined_along_line(self, term: Term, reached: bool) -> bool:
        line = self.problem.line(term)
        try:
            return line is not None and bool(line.pieces([term]))
        except PoleNear as pole:
            if reached:
                raise NotFinite(
                    self.problem.report_where(pole.statistic, pole.near[0]), exactly=False
                ) from None
            raise
