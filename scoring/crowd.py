"""The crowd on one question: the mean of the standing forecasts, as they are scored."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import isnan
from operator import itemgetter

import numpy as np

from scoring.losses import LossFunction
from scoring.timeline import NO_TIME, Floats, Forecasts, Ints, Window, standing_spells

MOST_MOMENTS = 200


@dataclass(frozen=True)
class Crowd:
    """From each of `times` until the next, `counts` forecasts stood and their mean was `means`, or NaN.

    The last moment holds to the present, or the cutoff. Forecasts with no times give just that one.
    """

    times: Ints
    means: Floats
    counts: Ints

    @property
    def probabilities(self) -> list[float]:
        return [float(mean) for mean in self.means[-1]]

    @property
    def forecasters(self) -> int:
        return int(self.counts[-1])


def crowd_over_time(forecasts: Forecasts, loss: LossFunction, opens: int = NO_TIME) -> Crowd:
    """At most MOST_MOMENTS of it, from the first of `forecasts` (or the opening, if later) to the last."""
    last = int(forecasts.times.max(initial=opens))
    start = max(int(forecasts.times[forecasts.times != NO_TIME].min(initial=last)), opens)
    spells = standing_spells(forecasts, Window(last + 1, (start, last + 1)))
    moments = spells.edges[:-1]
    if len(moments) > MOST_MOMENTS:
        moments = np.append(np.linspace(0, moments[-1], MOST_MOMENTS)[:-1].astype(np.int64), moments[-1])
    segments = spells.edges.searchsorted(moments, side="right") - 1
    # Rounded, or a running sum could turn a unanimous 0% into a speck above it.
    means = spells.crowd(loss.prepare(spells.reports)[0])[segments].round(12)
    counts = spells.total()[segments].astype(np.int64)
    return Crowd(start + moments, np.where(counts[:, None] > 0, means, np.nan), counts)


def in_steps(forecasts: Forecasts, people: int) -> Forecasts:
    """The rows that a live crowd may show, each moved on to the time of the step that lets it in.

    A mean that moved with every forecast would tell a watcher each new number. So a step waits until this
    many `people` stand differently than at the step before, and this many have a forecast standing.
    While fewer than that have one, there are no rows.
    """
    order = np.argsort(forecasts.times, kind="stable")
    times = forecasts.times[order]
    reports = [None if isnan(report[0]) else report for report in forecasts.reports[order].tolist()]
    rows = zip(times.tolist(), forecasts.participants[order].tolist(), reports, strict=True)
    shown: dict[int, list[float] | None] = {}
    changed: dict[int, list[float] | None] = {}
    standing, steps = 0, []
    for time, together in groupby(rows, itemgetter(0)):
        for _, person, report in together:
            standing += (report is not None) - (changed.pop(person, shown.get(person)) is not None)
            if report != shown.get(person):
                changed[person] = report
        if min(len(changed), standing) >= people:
            shown |= changed
            changed.clear()
            steps.append(time)
    moments = np.array(steps if standing >= people else [], np.int64)
    step = moments.searchsorted(times)
    let_in = forecasts[order[step < len(moments)]]
    return replace(let_in, times=moments[step[step < len(moments)]])
