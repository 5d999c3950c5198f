"""Expected loss as the report moves away from a belief."""

from dataclasses import dataclass

import numpy as np

from scoring.losses import LossError, LossFunction
from scoring.standings import tie_limit
from scoring.timeline import Floats

GRID = np.arange(101) / 100


@dataclass(frozen=True)
class Sweep:
    """Reports along one straight line, in order of the chance that they give to `outcome`.

    `losses` has S(q, y) for each report and outcome, and NaN for a report at which the loss is undefined.
    """

    outcome: int
    reports: Floats
    losses: Floats
    honest: int
    compared: int

    @property
    def chances(self) -> Floats:
        return self.reports[:, self.outcome]

    @property
    def expected(self) -> Floats:
        expected: Floats = self.losses @ self.reports[self.honest]
        return expected

    @property
    def best(self) -> int:
        """The honest report, unless another beats it by more than rounding."""
        expected = np.nan_to_num(self.expected, nan=np.inf)
        lowest = int(expected.argmin())
        return self.honest if expected[self.honest] <= tie_limit(expected[lowest]) else lowest


def sweep(loss: LossFunction, belief: Floats, report: Floats) -> Sweep:
    """Every whole percentage on the line through `belief` and `report`, as far as the floor allows.

    >>> line = sweep(LossFunction("abs(q-y)", binary=True), np.array([0.3, 0.7]), np.array([0.6, 0.4]))
    >>> line.reports[line.best], line.expected[[line.honest, line.best]].round(6)
    (array([0., 1.]), array([0.42, 0.3 ]))
    """
    if len(belief) == 1:
        return Sweep(0, belief[None], _losses(loss, belief[None]), 0, 0)
    outcome, step = _direction(belief, report)
    floor, moving = float(loss.floor), step != 0
    limits = belief[outcome] + (floor - belief[moving]) / step[moving]
    low, high = limits[step[moving] > 0].max(), limits[step[moving] < 0].min()
    marked = np.array([belief[outcome], report[outcome]]).round(12)
    chances = np.union1d(GRID.clip(low, high).round(12), marked)
    reports = (belief + np.outer(chances - belief[outcome], step)).clip(floor, 1).round(12)
    honest, compared = chances.searchsorted(marked).tolist()
    reports[compared], reports[honest] = report, belief
    return Sweep(outcome, reports, _losses(loss, reports), honest, compared)


def _direction(belief: Floats, report: Floats) -> tuple[int, Floats]:
    """The outcome that moves most (Yes, of two), and how each moves as it gains one."""
    step = report - belief
    if np.abs(step).max() < 1e-9:
        step = np.eye(len(belief))[belief.argmin()] - belief
    outcome = 1 if len(belief) == 2 else int(np.abs(step).argmax())
    return outcome, np.where(np.abs(step) < 1e-14, 0, step / step[outcome])


def _losses(loss: LossFunction, reports: Floats) -> Floats:
    count = reports.shape[1]
    try:
        flat = loss.score(reports.repeat(count, axis=0), np.tile(np.arange(count), len(reports)))
    except LossError:
        if len(reports) == 1:
            return np.full((1, count), np.nan)
        return np.concatenate([_losses(loss, half) for half in np.array_split(reports, 2)])
    return flat.reshape(-1, count)
