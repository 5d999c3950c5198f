"""A parsed formula, and the error that points into one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
# Operations whose result is always one of their inputs.
_SELECTING = frozenset({"max", "min", "largest", "smallest", "index", "list"})
_KEEPING_WHOLE = _SELECTING | {"+", "-", "*", "neg", "abs", "sum", "cumsum", "where", "y", "o", "K"}


class FormulaError(ValueError):
    """A formula that cannot be used. `formula[start:end]` is the part at fault."""

    def __init__(self, message: str, formula: str = "", start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.formula, self.start, self.end = formula, start, end

    def marked(self, margin: int = 35) -> str:
        """The formula around the fault, over a line of carets; empty if no one place is at fault."""
        if self.end <= self.start:
            return ""
        first, end = max(0, self.start - margin), min(self.end, self.start + 2 * margin)
        shown = "".join(c if c.isprintable() else " " for c in self.formula[first : end + margin])
        return f"{shown}\n{' ' * (self.start - first)}{'^' * (end - self.start)}"


@dataclass(frozen=True)
class Place:
    formula: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.formula[self.start : self.end]

    def error(self, message: str) -> FormulaError:
        return FormulaError(message, self.formula, self.start, self.end)


@dataclass(frozen=True, eq=False)
class Node:
    """One operation. `largest` and `smallest` are `max` and `min` over the outcomes."""

    op: str
    args: tuple["Node", ...]
    place: Place
    value: Fraction = Fraction(0)  # of a "number"

    @cached_property
    def is_vector(self) -> bool:
        if self.op in ("sum", "largest", "smallest", "index"):
            return False
        return self.op in ("q", "o", "list") or any(arg.is_vector for arg in self.args)

    @cached_property
    def uses_report(self) -> bool:
        return self.op == "q" or any(arg.uses_report for arg in self.args)

    @cached_property
    def uses_outcome(self) -> bool:
        return self.op in ("y", "o") or any(arg.uses_outcome for arg in self.args)

    @cached_property
    def is_whole(self) -> bool:
        """Whether this only counts, which floating point does without rounding up to 2**53."""
        if self.op == "number":
            return self.value.denominator == 1
        return self.op in COMPARISONS or (self.op in _KEEPING_WHOLE and all(a.is_whole for a in self.args))

    @cached_property
    def is_entry(self) -> bool:
        """Whether every value is an entry of the report, untouched by arithmetic."""
        chosen_from = self.args[:1] if self.op == "index" else self.args
        return self.op == "q" or (self.op in _SELECTING and all(arg.is_entry for arg in chosen_from))

    @cached_property
    def is_square(self) -> bool:
        return self.op == "**" and self.args[1].op == "number" and self.args[1].value == 2

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def require_length(self, outcomes: int) -> None:
        if len(self.args) != outcomes:
            raise self.place.error(
                f"A list needs one entry for each outcome: this one has {len(self.args)}, "
                f"but the number of outcomes is {outcomes}."
            )
