"""What makes an import harmless to repeat: leaving out the forecasts that are stored already."""

import numpy as np

from scoring.timeline import Forecasts
from tournament.sheets.table import distinct_rows


def unseen(batch: Forecasts, stored: Forecasts) -> Forecasts:
    """The part of `batch` that adds to `stored`; both number people alike, and have later rows later.

    Of a person's rows at one time only the last counts. So where some are stored, the file's last is added
    if it differs from the last stored, as when a cell was corrected, and the rest are not.
    """
    if not len(stored.times):
        return batch
    people = np.concatenate([stored.participants, batch.participants])
    times = np.unique(np.concatenate([stored.times, batch.times]), return_inverse=True)[1]
    firsts, moments = distinct_rows([np.unique(people, return_inverse=True)[1], times], len(people))
    last_stored, last_read = np.full((2, len(firsts)), -1)
    np.maximum.at(last_stored, moments[: len(stored.times)], np.arange(len(stored.times)))
    moments = moments[len(stored.times) :]
    np.maximum.at(last_read, moments, np.arange(len(batch.times)))
    before = stored.reports[last_stored[moments]]
    # The same sheet saved as xlsx and as CSV can differ in the sixteenth digit.
    same = np.isclose(before, batch.reports, rtol=0, atol=1e-14, equal_nan=True).all(axis=1)
    is_last = last_read[moments] == np.arange(len(batch.times))
    return batch[(last_stored[moments] < 0) | (is_last & ~same)]
