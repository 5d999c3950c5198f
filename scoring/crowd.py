"""The crowd on one question: the mean of the standing forecasts, as they are scored."""

from dataclasses import dataclass

import numpy as np

from scoring.losses import LossFunction
from scoring.timeline import NO_TIME, Floats, Forecasts, Ints, Window, standing_spells

MOST_MOMENTS = 200


@dataclass(frozen=True)
class Crowd:
    """From each of `times` until the next, `counts` forecasts stood and their mean was `means`.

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

    def at_least(self, smallest: int) -> "Crowd":
        """The same, with NaN for the mean of fewer than `smallest` forecasts."""
        return Crowd(self.times, np.where(self.counts[:, None] >= smallest, self.means, np.nan), self.counts)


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
    return Crowd(start + moments, means, spells.total()[segments].astype(np.int64))
