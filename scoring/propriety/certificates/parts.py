"""Take each outcome's loss apart into a weighted sum of terms that cannot be split further."""

from collections.abc import Iterable

from scoring.formula.terms import Term
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import Expr, constant, total
from scoring.propriety.algebra.regions import Region, constants
from scoring.propriety.problem import Problem

Parts = dict[Term, Expr]  # each term's constant coefficient


class Splitter:
    """Terms that do not depend on the report are dropped: they change no comparison of reports."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.constants = problem, constants()
        self._known: dict[Term, Parts] = {}

    def parts(self, term: Term) -> Parts:
        if term not in self._known:
            self._known[term] = {} if term.is_constant else self._split(term)
        return self._known[term]

    def _split(self, term: Term) -> Parts:
        match term.op, term.args:
            case "add", args:
                return _merged(map(self.parts, args))
            case "mul", (factor, rest) if factor.is_constant:
                return self._scaled(rest, self.constants.convert(factor))
            case "mul", (rest, factor) if factor.is_constant:
                return self._scaled(rest, self.constants.convert(factor))
            case "div", (rest, divisor) if divisor.is_constant:
                return self._scaled(rest, self.constants.power(self.constants.convert(divisor), -1))
            case "log", (argument,) if not self.problem.line(argument) and self._has_positive_factors(
                argument
            ):
                logs = [self.problem.terms.make("log", arg) for arg in argument.args]
                sign = -1 if argument.op == "div" else 1
                return _merged([self.parts(logs[0]), self._scaled(logs[1], constant(sign))])
        return {term: constant(1)}

    def _scaled(self, term: Term, factor: Expr) -> Parts:
        scaled = {coefficient: coefficient * factor for coefficient in set(self.parts(term).values())}
        return {part: scaled[coefficient] for part, coefficient in self.parts(term).items() if factor}

    def _has_positive_factors(self, term: Term) -> bool:
        simplex = self.problem.simplex
        try:
            return term.op in ("mul", "div") and all(
                simplex.sign_of_singular(simplex.convert(arg)) > 0 for arg in term.args
            )
        except Stuck:
            return False


def combined(region: Region, parts: Iterable[Parts]) -> list[Expr]:
    """Each outcome's parts added up again, in normal form."""
    return [total(region.convert(term) * coefficient for term, coefficient in own.items()) for own in parts]


def _merged(summands: Iterable[Parts]) -> Parts:
    merged: Parts = {}
    for parts in summands:
        for term, coefficient in parts.items():
            merged[term] = total([merged[term], coefficient]) if term in merged else coefficient
    return {term: coefficient for term, coefficient in merged.items() if coefficient}
