"""A loss that can score arrays of reports, and the ones that come built in."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from scoring.formula import FormulaError, Node, parse
from scoring.formula.expand import expand
from scoring.formula.floats import Batch, Floats, Integers, Mask
from scoring.formula.rounding import with_error
from scoring.formula.terms import Term, Terms
from scoring.formula.tree import COMPARISONS
from scoring.reports import LossError, as_floats, exact_report, lift, nearly_tied, normalised

__all__ = ["BUILT_INS", "Floor", "LossError", "LossFunction"]

Floor = Fraction | Decimal | float | str

# Probabilities scored at a time: few enough that the intermediate arrays stay in the processor's cache.
_CHUNK = 64_000
# Until it has freed one larger block, glibc hands each chunk's arrays back to the system, and faulting
# them in again takes four times as long as the arithmetic.
np.empty(32 * _CHUNK)
# A row is scored again exactly if rounding may have moved it by more than both of these.
_ERROR_PER_RANGE, _ERROR_PER_SIZE = 1e-9, 1e-13


@dataclass(frozen=True, init=False)
class LossFunction:
    """A formula, its form, and the lowest probability that a report may give.

    >>> LossFunction("(q-y)**2", binary=True).score([[0.5, 0.5], [0.25, 0.75]], 1)
    array([0.25  , 0.0625])
    """

    formula: str
    binary: bool
    floor: Fraction

    def __init__(self, formula: str, binary: bool = False, floor: Floor = 0) -> None:
        object.__setattr__(self, "formula", formula)
        object.__setattr__(self, "binary", binary)
        object.__setattr__(self, "floor", _exact_floor(floor))

    @property
    def tree(self) -> Node:
        return parse(self.formula, self.binary)

    def require_outcomes(self, count: int) -> None:
        """Refuse a number of outcomes that this form or floor cannot serve."""
        if self.binary and count != 2:
            raise FormulaError(f"A formula in binary form needs exactly 2 outcomes, not {count}.")
        if self.floor and count * self.floor >= 1:
            raise FormulaError(
                f"A floor of {float(self.floor):g} leaves no choice of report on {count} outcomes: "
                f"it must be below 1/{count}."
            )

    def prepare(self, reports: ArrayLike) -> tuple[Floats, Mask]:
        """The (n, K) reports as they are scored, and which of them had to be lifted to the floor."""
        prepared = normalised(self._checked(reports)[0])
        lifted = lift(prepared, float(self.floor))
        return prepared.T, lifted

    def score(self, reports: ArrayLike, outcomes: ArrayLike) -> Floats:
        """The loss of each report: a row of K probabilities or, in a flat array, the chance of Yes.

        `outcomes` is the index of what happened: one for all the reports, or one for each.
        """
        given, count = self._checked(reports)
        happened = _checked_outcomes(outcomes, len(given), count)
        losses = np.empty(len(given))
        step = max(1, _CHUNK // count)
        for start in range(0, len(given), step):
            rows = slice(start, start + step)
            losses[rows] = self._score_chunk(given[rows], happened[rows] if happened.ndim else happened)
        return losses

    def _checked(self, reports: ArrayLike) -> tuple[Floats, int]:
        given = as_floats(reports)
        if given.ndim not in (1, 2) or 0 in given.shape[1:]:
            raise LossError(f"Reports must be rows of probabilities, not an array of shape {given.shape}.")
        count = 2 if given.ndim == 1 else given.shape[1]
        self.require_outcomes(count)
        return given, count

    def _score_chunk(self, given: Floats, happened: Integers) -> Floats:
        reports = normalised(given)
        lift(reports, float(self.floor))
        losses, doubtful = self._estimate(Batch(reports, happened))
        if _compares_entries(self.tree):
            doubtful |= nearly_tied(given)
        if doubtful.any():
            outcomes = np.broadcast_to(happened, len(given))[doubtful].tolist()
            rows = given[doubtful].tolist()
            losses[doubtful] = [
                _score_exactly(self, tuple(row) if given.ndim == 2 else row, outcome)
                for row, outcome in zip(rows, outcomes, strict=True)
            ]
        return losses

    def _estimate(self, batch: Batch) -> tuple[Floats, Mask]:
        """The losses in floating point, and which of them cannot be trusted."""
        with np.errstate(all="ignore"):
            if self in BUILT_INS.values():  # they have no thresholds, and nothing large that cancels
                losses = np.full(batch.size, batch.value(self.tree))
                return losses, ~np.isfinite(losses)
            losses, errors = (np.full(batch.size, each) for each in with_error(batch, self.tree))
            allowed = _ERROR_PER_RANGE * _least_range(self, batch.count) + _ERROR_PER_SIZE * np.abs(losses)
            return losses, ~(errors < allowed)


def _exact_floor(floor: Floor) -> Fraction:
    try:
        # Through Decimal, because Fraction("1e-999999999") would write that number out.
        number = floor if isinstance(floor, Fraction) else Decimal(str(floor))
        if number == 0 or 1e-100 <= number < 1:
            return Fraction(number)
    except InvalidOperation:
        pass
    raise FormulaError(f"The floor must be 0 or a small probability such as 0.001, not {floor}.")


def _checked_outcomes(outcomes: ArrayLike, size: int, count: int) -> Integers:
    given = np.asarray(outcomes)
    if given.shape not in ((), (size,)):
        raise LossError(f"There are {size} reports but {given.size} outcomes.")
    whole = given.dtype.kind in "biu" or (given.dtype.kind == "f" and (given == np.rint(given)).all())
    if not whole or given.min(initial=0) < 0 or given.max(initial=0) >= count:
        raise LossError(f"An outcome must be a whole number from 0 to {count - 1}.")
    return given.astype(np.intp, copy=False)


@lru_cache(maxsize=256)
def _compares_entries(tree: Node) -> bool:
    return any(node.op in COMPARISONS and all(arg.is_entry for arg in node.args) for node in tree.walk())


@lru_cache(maxsize=256)
def _least_range(loss: LossFunction, count: int) -> float:
    """How far some outcome's loss certainly moves among reports for it, against it, and neither."""
    floor, corners = float(loss.floor), np.eye(count)
    shares = [0.99 * corners + 0.01 / count, np.full_like(corners, 1 / count), corners]
    reports = np.hstack([np.roll(each, shift, axis=0) for each in shares for shift in (0, 1)])
    batch = Batch(floor + (1 - count * floor) * reports, np.arange(reports.shape[1]) % count)
    losses, errors = (np.full(batch.size, each).reshape(-1, count) for each in with_error(batch, loss.tree))
    ranges = np.fmax.reduce(losses - errors) - np.fmin.reduce(losses + errors)
    return float(np.fmax.reduce(ranges, initial=1e-20))


@lru_cache(maxsize=32)
def _expanded(loss: LossFunction, count: int) -> list[Term]:
    return expand(loss.tree, Terms(count, loss.floor))


@lru_cache(maxsize=4096)  # people choose the same round numbers, and those are what land on thresholds
def _score_exactly(loss: LossFunction, given: tuple[float, ...] | float, outcome: int) -> float:
    from scoring.formula.exact import scored_value

    report = exact_report(given, loss.floor)
    value = scored_value(_expanded(loss, len(report))[outcome], report)
    if not np.isfinite(value):
        raise LossError(f"{loss.formula} has no finite value for the report {given} and outcome {outcome}.")
    return value


BUILT_INS = {
    "brier": LossFunction("sum((q-o)**2)/2"),
    "brier-sum": LossFunction("sum((q-o)**2)"),
    "log": LossFunction("-log(q[y])", floor="0.001"),
    "spherical": LossFunction("1-q[y]/sqrt(sum(q**2))"),
    "rps": LossFunction("sum((cumsum(q)-cumsum(o))**2)/(K-1)"),
}
