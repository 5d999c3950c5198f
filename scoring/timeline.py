"""From one question's forecasts to each person's loss on it.

Both timings share one calculation: a `final` question is a window one tick long, through which
the forecasts standing at the cutoff are held.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from scoring.losses import LossFunction

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# The time of an imported forecast that has none: before all others, and never late.
NO_TIME = -(2**62)
DEFAULT_COVERAGE_PERCENT = 80


class Skips(StrEnum):
    UNIFORM = "uniform"
    FIELD = "field"
    OMIT = "omit"


@dataclass(frozen=True)
class Rules:
    loss: LossFunction
    skips: Skips = Skips.UNIFORM
    # Under `omit`, the share of the resolved weight that a person must answer to be ranked.
    coverage: float = DEFAULT_COVERAGE_PERCENT / 100


@dataclass(frozen=True)
class Forecasts:
    """Rows on one question. A report of NaNs is a withdrawal; at equal times the later row wins."""

    participants: Ints
    times: Ints
    reports: Floats

    def __getitem__(self, rows: NDArray[np.bool_] | Ints) -> "Forecasts":
        return Forecasts(self.participants[rows], self.times[rows], self.reports[rows])


@dataclass(frozen=True)
class Window:
    """When forecasts count. `planned` is (opens, closes) if averaged, and None if final."""

    cutoff: int
    planned: tuple[int, int] | None = None

    @property
    def length(self) -> int:
        return self.planned[1] - self.planned[0] if self.planned else 1

    @property
    def elapsed(self) -> int:
        """How much of the window lies before the cutoff."""
        return min(max(self.cutoff - self.planned[0], 0), self.length) if self.planned else 1


@dataclass(frozen=True)
class Spells:
    """Each stretch for which someone held a report, by participant and then by time.

    `edges` cut the elapsed window into segments within which nothing changes. A spell runs from
    `edges[first]` to `edges[last]`.
    """

    participants: Ints
    reports: Floats
    edges: Ints
    first: Ints
    last: Ints

    def total(self, values: Floats | None = None) -> Floats:
        """For each segment, the sum of `values` (or the count) over the spells standing in it."""
        size = len(self.edges)
        change = np.bincount(self.first, values, size) - np.bincount(self.last, values, size)
        return np.cumsum(change[:-1], dtype=np.float64)

    def mean(self, values: Floats, otherwise: float) -> Floats:
        count = self.total()
        return np.where(count > 0, self.total(values) / count.clip(1), otherwise)

    def crowd(self, reports: Floats) -> Floats:
        """For each segment, the mean of the standing `reports`; uniform where there are none."""
        means = np.column_stack([self.mean(column, 1 / reports.shape[1]) for column in reports.T])
        # Running sums can leave a rounding error just outside the range of a probability.
        return means.clip(0, 1)


@dataclass(frozen=True)
class QuestionScores:
    """The losses of those who answered, in order of participant; everyone else is charged `fill`."""

    participants: Ints
    losses: Floats
    weight: float
    fill: float
    uniform: float
    crowd: float
    lifted: int


def standing_spells(forecasts: Forecasts, window: Window) -> Spells:
    order = np.lexsort((forecasts.times, forecasts.participants))
    order = order[forecasts.times[order] < window.cutoff]
    people = forecasts.participants[order]
    if window.planned:
        starts = (forecasts.times[order] - window.planned[0]).clip(0, window.elapsed)
    else:
        starts = np.zeros(len(order), np.int64)
    ends = np.full(len(order), window.elapsed)
    ends[:-1] = np.where(people[1:] == people[:-1], starts[1:], window.elapsed)
    held = (ends > starts) & ~np.isnan(forecasts.reports[order, 0])
    moments = np.concatenate([starts[held], ends[held], [0, window.elapsed]])
    edges, positions = np.unique(moments, return_inverse=True)
    first, last = positions[:-2].reshape(2, -1)
    return Spells(people[held], forecasts.reports[order[held]], edges, first, last)


def score_question(
    forecasts: Forecasts, window: Window, outcome: int, rules: Rules, weight: float = 1.0
) -> QuestionScores:
    """Everyone's loss on one question, in O(n log n).

    >>> from scoring.losses import BUILT_INS
    >>> forecasts = Forecasts(np.array([7]), np.array([0]), np.array([[0.3, 0.7]]))
    >>> scores = score_question(forecasts, Window(cutoff=1), 1, Rules(BUILT_INS["brier"]))
    >>> scores.losses.round(6), scores.fill
    (array([0.09]), 0.25)
    """
    loss, outcome_count = rules.loss, forecasts.reports.shape[1]
    spells = standing_spells(forecasts, window)
    losses = loss.score(spells.reports, outcome)
    uniform = float(loss.score(np.full((1, outcome_count), 1 / outcome_count), outcome)[0])

    shares = np.diff(spells.edges) / window.length
    after_cutoff = uniform * (window.length - window.elapsed) / window.length
    fills = spells.mean(losses, uniform) if rules.skips == Skips.FIELD else uniform
    fill_so_far = np.concatenate([[0], np.cumsum(shares * fills)])

    people, person = np.unique(spells.participants, return_inverse=True)
    held = (spells.edges[spells.last] - spells.edges[spells.first]) / window.length
    own = np.bincount(person, held * losses)
    fill_avoided = np.bincount(person, fill_so_far[spells.last] - fill_so_far[spells.first])

    reports, lifted = loss.prepare(spells.reports)
    return QuestionScores(
        participants=people,
        losses=own + (fill_so_far[-1] - fill_avoided) + after_cutoff,
        weight=weight,
        fill=float(fill_so_far[-1] + after_cutoff),
        uniform=uniform,
        crowd=float((shares * loss.score(spells.crowd(reports), outcome)).sum() + after_cutoff),
        lifted=int(lifted.sum()),
    )
