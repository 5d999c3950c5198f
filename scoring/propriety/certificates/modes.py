"""The zero-one loss, with ties split evenly.

Theorem. Guessing at random among the outcomes to which q gives the most is a best decision for
anyone who believes q, and the loss of a best decision is proper. It is never strictly proper.
"""

from collections.abc import Sequence

from scoring.formula.terms import Term, Vector
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import NOTHING, Expr, total, variable
from scoring.propriety.algebra.intervals import Box
from scoring.propriety.algebra.regions import Region, limit, sign_of
from scoring.propriety.problem import Problem

REASON = (
    "It charges for guessing the outcome given the highest probability, and honesty gives the best guess."
)
_UNKNOWN = "it jumps in a way that no certificate covers"


class Modes(Region):
    """Terms that see only which entries are largest. Variable i is 1 if q[i] is among them, or else 0."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(self._refuse, Box.at(*[1] * problem.count))
        self.count, terms = problem.count, problem.terms
        entries = [terms.entry(i) for i in range(self.count)]
        top = terms.make("max", *entries)
        self.how_many = total(map(variable, range(self.count)))
        self.tests: dict[Term, Expr] = {}
        for i, entry in enumerate(entries):
            above, below = terms.minus(entry, top), terms.minus(top, entry)
            self.tests[terms.make("zero", above)] = self.tests[terms.make("zero", below)] = variable(i)
            self.tests[terms.make("positive", below)] = -variable(i) + 1
            self.tests[terms.make("positive", above)] = NOTHING
        self._covered: dict[Term, bool] = dict.fromkeys(self.tests, True)

    def covers(self, term: Term) -> bool:
        if term not in self._covered:
            self._covered[term] = term.op != "linear" and all(map(self.covers, term.args))
        return self._covered[term]

    def _refuse(self, weights: Vector) -> Expr:
        raise Stuck(_UNKNOWN)

    def _convert(self, term: Term) -> Expr:
        if term in self.tests:
            return self.tests[term]
        if term.op == "where":  # its condition is a comparison, so 0 or 1
            condition, chosen, otherwise = map(self.convert, term.args)
            return condition * (chosen - otherwise) + otherwise
        return super()._convert(term)

    def sign(self, expr: Expr) -> int:
        """Of a constant, or of a multiple of the number of largest entries, which is at least 1."""
        if expr.variables and expr * self.count != self.how_many * limit(expr, *[1] * self.count):
            raise Stuck(_UNKNOWN)
        return self.sample_sign(expr)

    def require_zero_one(self, losses: Sequence[Expr]) -> None:
        """Each must be a constant minus c times the outcome's share of the guess, with c >= 0."""
        sole, shared = [1] + [0] * (self.count - 1), [1] * self.count
        reward = limit(losses[0], *sole[::-1]) - limit(losses[0], *sole)
        share = self.power(self.how_many, -1) * reward
        rests = {loss + variable(y) * share for y, loss in enumerate(losses)}
        if sign_of(reward) < 0 or not all((rest - limit(rest, *shared)).is_zero for rest in rests):
            raise Stuck(_UNKNOWN)
