"""The crowd on one question: the mean of the standing forecasts, as they are scored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from scoring.losses import LossFunction
from scoring.timeline import NO_TIME, Floats, Forecasts, Ints, Window, standing_spells

MOST_MOMENTS = 200

Report = bytes | None  # Packed probabilities, which are quick to compare; None is a withdrawal.
Ruling = tuple[int, int, bool]  # When, who, and whether they are disqualified from then on.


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


def in_steps(forecasts: Forecasts, people: int, rulings: Iterable[Ruling] = ()) -> Forecasts:
    """The rows that a live crowd may show, each moved on to the time of the step that lets it in.

    A mean that moved with every forecast would tell a watcher each new number. So a step waits until this
    many `people` stand differently than at the step before, and this many have a forecast standing.
    While fewer than that have one, there are no rows.
    """
    shown: dict[int, Report] = {}
    changed: dict[int, Report] = {}
    standing = 0
    rows: list[tuple[int, int, Report]] = []
    for time, together in groupby(_changes(forecasts, rulings), itemgetter(0)):
        for _, person, report in together:
            standing += (report is not None) - (changed.pop(person, shown.get(person)) is not None)
            if report != shown.get(person):
                changed[person] = report
        if min(len(changed), standing) >= people:
            rows += [(time, person, report) for person, report in changed.items()]
            shown |= changed
            changed.clear()
    return _as_forecasts(rows if standing >= people else [], outcomes=forecasts.reports.shape[1])


def _changes(forecasts: Forecasts, rulings: Iterable[Ruling]) -> Iterator[tuple[int, int, Report]]:
    """When, who, and what of theirs counts from then on.

    A disqualification acts as a withdrawal. Were it to redraw the past, the difference would be one number.
    """
    packed = np.ascontiguousarray(forecasts.reports, np.float64).view(f"V{8 * forecasts.reports.shape[1]}")
    reports = packed[:, 0].astype(object)
    reports[np.isnan(forecasts.reports[:, 0])] = None
    rows = zip(forecasts.times.tolist(), forecasts.participants.tolist(), reports, strict=True)
    given: dict[int, Report] = {}
    disqualified: dict[int, bool] = {}
    for time, person, news in sorted([*rows, *rulings], key=itemgetter(0)):
        if isinstance(news, bool):
            disqualified[person] = news
        else:
            given[person] = news
        yield time, person, None if disqualified.get(person) else given.get(person)


def _as_forecasts(rows: list[tuple[int, int, Report]], outcomes: int) -> Forecasts:
    times, people = (np.array([row[column] for row in rows], np.int64) for column in (0, 1))
    withdrawal = np.full(outcomes, np.nan).tobytes()
    reports = np.frombuffer(b"".join([row[2] or withdrawal for row in rows]))
    return Forecasts(people, times, reports.reshape(-1, outcomes))
