"""Whether things happen as often as someone says they will.

The split of the Brier score is CORP (Dimitriadis, Gneiting and Jordan, 2021), which needs no bins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoring.timeline import Floats, Ints

BINS = 10
FEWEST_QUESTIONS = 10
STANDARD_ERRORS = 2
SMALLEST_GAP = 0.05


class Split(NamedTuple):
    """brier = miscalibration - discrimination + uncertainty."""

    brier: float
    miscalibration: float
    discrimination: float
    uncertainty: float


class Bin(NamedTuple):
    """The chances from `low` up to `high`; only the last bin includes its `high`."""

    low: float
    high: float
    size: int
    chance: float
    frequency: float


class Confidence(NamedTuple):
    """The favourite outcome's mean chance, how often it happened, and the gap's standard error."""

    questions: int
    chance: float
    frequency: float
    error: float

    @property
    def bias(self) -> int:
        """1 for overconfidence, -1 for underconfidence, and 0 where luck could explain the gap."""
        gap = self.chance - self.frequency
        clear = abs(gap) > max(STANDARD_ERRORS * self.error, SMALLEST_GAP)
        return int(np.sign(gap)) if clear and self.questions >= FEWEST_QUESTIONS else 0


@dataclass(frozen=True)
class Calibration:
    split: Split
    bins: list[Bin]
    # The isotonic fit, as (chance, frequency) at both ends of each level stretch.
    curve: list[tuple[float, float]]
    confidence: Confidence


@dataclass(frozen=True)
class Scored:
    """One person's scored forecasts. `shares` is how much of its question's window each stood for."""

    reports: Sequence[Floats]
    outcomes: Ints
    questions: Ints
    shares: Floats
    weights: Floats

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(report) for report in self.reports])

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def chances(self) -> Floats:
        """Every report end to end, normalised. Rounding undoes the division's error, so 0.1 stays 0.1."""
        given = np.concatenate(self.reports)
        return (given / np.add.reduceat(given, self.starts).repeat(self.sizes)).round(14)

    @cached_property
    def happened(self) -> Floats:
        happened = np.zeros(len(self.chances))
        happened[self.starts + self.outcomes] = 1
        return happened


def calibrate(scored: Scored) -> Calibration:
    """Each outcome of a question is an event of its own, at half weight, as in the `brier` loss.

    Of two outcomes only the second is taken, at full weight, since the first says the same again.
    """
    weights = scored.shares * scored.weights
    events = np.ones(len(scored.chances), np.bool_)
    events[scored.starts[scored.sizes == 2]] = False
    event_weights = (np.where(scored.sizes == 2, 1, 0.5) * weights / weights.sum()).repeat(scored.sizes)
    cases = scored.chances[events], scored.happened[events], event_weights[events]
    split, curve = corp(*cases)
    return Calibration(split, reliability_bins(*cases), curve, _confidence(scored))


def corp(chances: Floats, happened: Floats, weights: Floats) -> tuple[Split, list[tuple[float, float]]]:
    """The weighted sum of squared errors, split against the best non-decreasing recalibration.

    >>> split, curve = corp(np.array([0.25, 0.75]), np.array([0.0, 1.0]), np.array([0.5, 0.5]))
    >>> split
    Split(brier=0.0625, miscalibration=0.0625, discrimination=0.25, uncertainty=0.25)
    """
    from scipy.optimize import isotonic_regression

    def error(forecasts: Floats | float) -> float:
        return float((weights * (forecasts - happened) ** 2).sum())

    # Equal chances are pooled first, as they must be recalibrated alike.
    levels, level = np.unique(chances, return_inverse=True)
    pooled = np.bincount(level, weights)
    fit = isotonic_regression(np.bincount(level, weights * happened) / pooled, weights=pooled)
    brier, recalibrated = error(chances), error(fit.x[level])
    uncertainty = error(float(np.average(happened, weights=weights)))
    ends = np.union1d(fit.blocks[:-1], fit.blocks[1:] - 1)
    curve = list(zip(levels[ends].tolist(), fit.x[ends].tolist(), strict=True))
    return Split(brier, brier - recalibrated, uncertainty - recalibrated, uncertainty), curve


def bin_of(chances: Floats) -> Ints:
    return (np.arange(1, BINS) / BINS).searchsorted(chances, side="right")


def reliability_bins(chances: Floats, happened: Floats, weights: Floats) -> list[Bin]:
    """The bins that hold anything. Each chance is in exactly one."""
    position = bin_of(chances)
    return [
        Bin(
            low=index / BINS,
            high=(index + 1) / BINS,
            size=int(inside.sum()),
            chance=float(np.average(chances[inside], weights=weights[inside])),
            frequency=float(np.average(happened[inside], weights=weights[inside])),
        )
        for index in range(BINS)
        if (inside := position == index).any()
    ]


def _confidence(scored: Scored) -> Confidence:
    """Question weights play no part, as a heavy question is no more evidence than a light one."""
    chance = np.maximum.reduceat(scored.chances, scored.starts)
    favourite = scored.chances == chance.repeat(scored.sizes)
    right = favourite[scored.starts + scored.outcomes] / np.add.reduceat(favourite * 1.0, scored.starts)
    shares = scored.shares / scored.shares.sum()
    # Forecasts on one question share its outcome, so their errors add up instead of cancelling.
    spread = np.bincount(scored.questions, shares * np.sqrt(chance * (1 - chance)))
    return Confidence(
        len(np.unique(scored.questions)),
        float(shares @ chance),
        float(shares @ right),
        float(np.linalg.norm(spread)),
    )
