"""What makes an import harmless to repeat: leaving out the forecasts that are stored already.

A batch and the stored rows number people alike, and each has a person's later rows later.
"""

from dataclasses import replace

import numpy as np

from scoring.timeline import NO_TIME, Forecasts
from tournament.sheets.table import distinct_rows

MINUTE, SECOND = 60_000_000, 1_000_000


def unseen(batch: Forecasts, stored: Forecasts) -> Forecasts:
    """The part of `batch` that adds to `stored`, which is not empty.

    Of a person's rows at one moment only the last counts. So where some are stored, the file's last is added
    if it differs from the last stored, as when a cell was corrected, and the rest are not.
    """
    people = np.concatenate([stored.participants, batch.participants])
    times = np.concatenate([stored.times, batch.times]) // _precision(batch)
    codes = [np.unique(each, return_inverse=True)[1] for each in (people, times)]
    firsts, moments = distinct_rows(codes, len(people))
    stored_moments, moments = np.split(moments, [len(stored.times)])
    last_stored, last_read = np.full((2, len(firsts)), -1)
    np.maximum.at(last_stored, stored_moments, np.arange(len(stored.times)))
    np.maximum.at(last_read, moments, np.arange(len(batch.times)))
    before, is_new = stored[last_stored[moments]], last_stored[moments] < 0
    # The same sheet saved as xlsx and as CSV can differ in the sixteenth digit.
    same = np.isclose(before.reports, batch.reports, rtol=0, atol=1e-14, equal_nan=True).all(axis=1)
    is_last = last_read[moments] == np.arange(len(batch.times))
    return replace(batch, times=np.where(is_new, batch.times, before.times))[is_new | (is_last & ~same)]


def _precision(batch: Forecasts) -> int:
    """Excel drops the seconds when it saves as CSV, which must not put a correction before its mistake."""
    times = batch.times[batch.times != NO_TIME]
    return next(unit for unit in (MINUTE, SECOND, 1) if not (times % unit).any())


def count_outranked(added: Forecasts, batch: Forecasts, stored: Forecasts) -> int:
    """The people whose newest row in `batch` is among those `added`, yet older than one that is `stored`."""
    new, read, old = (
        dict(zip(each.participants.tolist(), each.times.tolist(), strict=True))
        for each in (added, batch, stored)
    )
    return sum(read[person] <= time < old.get(person, time) for person, time in new.items())
