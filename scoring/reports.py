"""From probabilities as given to the report that is scored: checked, normalised and lifted to the floor."""

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from scoring.formula.floats import Floats, Mask

SUM_TOLERANCE = 0.02
_NEAR = 1e-9


class LossError(ValueError):
    """Reports or outcomes that cannot be scored."""


def as_floats(given: ArrayLike) -> Floats:
    try:
        return np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise LossError("Reports must be numbers, in rows of equal length.") from None


def normalised(given: Floats) -> Floats:
    """Reports, one a row or each a chance of Yes, as a new (K, n) array whose columns sum to 1."""
    reports = np.stack([1 - given, given]) if given.ndim == 1 else given.T.copy()
    if not reports.min(initial=0) >= 0:
        culprit = given[np.argmin((reports >= 0).all(axis=0))]
        raise LossError(f"Probabilities must be numbers from 0 to 1, but a report is {culprit.tolist()}.")
    if given.ndim == 2:
        totals = reports.sum(axis=0)
        for total in (totals.min(initial=1), totals.max(initial=1)):
            if abs(total - 1) > SUM_TOLERANCE + 1e-12:
                raise LossError(f"A report's probabilities must sum to 1, but one sums to {total:.6g}.")
        reports /= totals
    return reports


def lift(reports: Floats, floor: float) -> Mask:
    """Raise entries to the floor in place, shrinking the rest in proportion. Returns which reports moved."""
    if not floor:
        return np.zeros(reports.shape[1], dtype=bool)
    moved: Mask = reports.min(axis=0) < floor * (1 - 1e-12)  # rounding in the sum is no reason to lift
    if moved.any():
        low = reports[:, moved]
        held = np.zeros(low.shape, dtype=bool)
        while (below := low < floor).any():
            held |= below
            free = np.where(held, 0, low)
            low = np.where(held, floor, free * (1 - floor * held.sum(axis=0)) / free.sum(axis=0))
        reports[:, moved] = low
    return moved


def nearly_tied(given: Floats) -> Mask:
    """Reports with two entries that differ so little that normalising could make them equal."""
    if given.ndim == 1:
        return np.zeros(len(given), dtype=bool)
    gaps = np.diff(np.sort(given, axis=1), axis=1)
    return np.asarray(((gaps > 0) & (gaps < _NEAR)).any(axis=1))


def exact_report(given: tuple[float, ...] | float, floor: Fraction) -> list[Fraction]:
    """The same steps without rounding, reading each probability as its shortest decimal."""
    if isinstance(given, tuple):
        entries = [Fraction(repr(entry)) for entry in given]
    else:
        entries = [1 - Fraction(repr(given)), Fraction(repr(given))]
    held: set[int] = set()
    while True:
        scale = (1 - floor * len(held)) / sum(entry for i, entry in enumerate(entries) if i not in held)
        report = [floor if i in held else entry * scale for i, entry in enumerate(entries)]
        if min(report) >= floor:
            return report
        held.update(i for i, entry in enumerate(report) if entry < floor)
