"""Write a formula out for a given number of outcomes: one scalar term for each outcome's loss."""

from fractions import Fraction

from scoring.formula.limits import check_exponent
from scoring.formula.terms import Term, Terms
from scoring.formula.tree import Node

_SAME = {
    "+": "add", "*": "mul", "/": "div", "**": "pow", "log": "log", "exp": "exp", "abs": "abs",
    "sum": "add", "max": "max", "largest": "max",
}  # fmt: skip


def expand(tree: Node, terms: Terms) -> list[Term]:
    expansion = _Expansion(terms)
    return [expansion.term(tree, outcome, 0) for outcome in range(terms.count)]


class _Expansion:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._known: dict[tuple[Node, int, int], Term] = {}

    def term(self, node: Node, outcome: int, entry: int) -> Term:
        """One entry of the node's value, when `outcome` happens."""
        key = (node, outcome if node.uses_outcome else 0, entry if node.is_vector else 0)
        if key not in self._known:
            self._known[key] = self._build(*key)
        return self._known[key]

    def _build(self, node: Node, outcome: int, entry: int) -> Term:
        terms = self.terms
        match node.op:
            case "number":
                return terms.number(node.value)
            case "y" | "K":
                return terms.number(outcome if node.op == "y" else terms.count)
            case "o":
                return terms.one if entry == outcome else terms.zero
            case "q":
                return terms.entry(entry)
            case "list":
                node.require_length(terms.count)
                return self.term(node.args[entry], outcome, 0)
            case "index":
                return self.term(node.args[0], outcome, self._position(node.args[1], outcome))
            case "cumsum":
                before = self.term(node, outcome, entry - 1) if entry else terms.zero
                return terms.make("add", before, self.term(node.args[0], outcome, entry))
            case "sum" | "largest" | "smallest":
                return self._combine(
                    node.op, [self.term(node.args[0], outcome, i) for i in range(terms.count)]
                )
            case "where" if (condition := self.term(node.args[0], outcome, entry)).op == "number":
                return self.term(node.args[1 if condition.value else 2], outcome, entry)
        args = [self.term(arg, outcome, entry) for arg in node.args]
        check_exponent(node, args[-1].value)  # K**K**K only comes to a number here
        return self._combine(node.op, args)

    def _position(self, node: Node, outcome: int) -> int:
        position = self.term(node, outcome, 0)
        if not position.is_natural or position.value >= self.terms.count:
            raise node.place.error(f"An index must be a whole number from 0 to {self.terms.count - 1}.")
        return int(position.value)

    def _combine(self, op: str, args: list[Term]) -> Term:
        terms, first, last = self.terms, args[0], args[-1]
        match op:
            case "neg":
                return terms.negative(first)
            case "-":
                return terms.minus(first, last)
            case "sqrt":
                return terms.make("pow", first, terms.number(Fraction(1, 2)))
            case "log2":
                return terms.make("div", terms.make("log", first), terms.make("log", terms.number(2)))
            case "min" | "smallest":
                return terms.negative(terms.make("max", *map(terms.negative, args)))
            case ">":
                return terms.make("positive", terms.minus(first, last))
            case "<":
                return terms.make("positive", terms.minus(last, first))
            case "==":
                return terms.make("zero", terms.minus(first, last))
            case "<=" | ">=" | "!=":
                return terms.minus(terms.one, self._combine({"<=": ">", ">=": "<", "!=": "=="}[op], args))
        return terms.make(_SAME.get(op, op), *args)
