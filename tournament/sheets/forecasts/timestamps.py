"""When each row of forecasts was written."""

from datetime import UTC, datetime, tzinfo

import numpy as np
from numpy.typing import NDArray

from scoring.timeline import NO_TIME
from tournament.clock import to_micros
from tournament.sheets.questions.finder import Target
from tournament.sheets.report import Report, counted, locate
from tournament.sheets.table import Column, Indices, Table
from tournament.sheets.times import (
    HOUR,
    SAY_WHICH_HOUR,
    UNREADABLE,
    Times,
    advice_on,
    in_repeated_hour,
    read_times,
)

Answers = list[tuple[Target, Indices]]  # The rows that answer each question.


def read_timestamps(
    table: Table,
    column: Column | None,
    who: Indices,
    answers: Answers,
    zone: tzinfo,
    order: str,
    report: Report,
) -> Times:
    if column is None:
        return np.full(len(table), NO_TIME, dtype=np.int64)

    def matters(one: Times, other: Times) -> bool:
        return any(_differ(target, who[rows], one[0, rows], other[0, rows]) for target, rows in answers)

    doubts = len(report.doubts)
    [times] = read_times(
        table, [column], zone=zone, order=order, option="dates", report=report, matters=matters
    )
    _reject_unreadable(table, column, np.flatnonzero(times == UNREADABLE), report)
    if doubts < len(report.doubts):  # Until that is settled, only the spelling tells times apart.
        return np.where(times == NO_TIME, column.codes, times)
    untimed = np.unique(np.concatenate([rows[times[rows] == NO_TIME] for _, rows in answers] or [[]]))
    if len(untimed):
        report.notes.append(f"{counted(len(untimed), 'row')} with no time: counted first, and never late.")
    ahead = _ahead(times, answers)
    advice = "This time is still to come. Correct it, or the tournament's time zone."
    report.reject_rows(table, column, np.flatnonzero(ahead), advice)
    twice = in_repeated_hour(column, times, zone)
    unsure = _hour_matters(twice, times, who, answers)
    report.reject_rows(table, column, np.flatnonzero(unsure), SAY_WHICH_HOUR)
    if count := int((twice & ~unsure).sum()):
        report.notes.append(f"{counted(count, 'row')} in the hour that came twice: read as the earlier one.")
    return np.where(ahead | unsure, UNREADABLE, times)


def _hour_matters(
    twice: NDArray[np.bool_], times: Times, who: Indices, answers: Answers
) -> NDArray[np.bool_]:
    """The rows among `twice` for which the hour decides whether they are late, or which of two counts."""
    matters = np.zeros_like(twice)
    for target, answered in answers:
        rows = answered[twice[answered]]
        if target.cutoff is not None:
            matters[rows] |= (times[rows] < target.cutoff) & (times[rows] + HOUR >= target.cutoff)
        rows = rows[np.lexsort((rows, who[rows]))]
        steps = np.diff(times[rows])
        # Forms list rows as they came, so a step back within the hour may be the clocks' own.
        matters[rows[1:]] |= (np.diff(who[rows]) == 0) & (steps < 0) & (steps > -HOUR)
    return matters


def _reject_unreadable(table: Table, column: Column, rows: Indices, report: Report) -> None:
    if len(rows) == len(table):  # One fault, and leaving its cells out would leave nothing.
        advice = f"{advice_on(column[0])} Every row is like this; to do without times, ignore the column."
        report.error(table, advice, 0, column)
    else:
        report.reject(len(rows), (locate(table, advice_on(column[row]), row, column) for row in rows))


def _differ(target: Target, people: Indices, one: Times, other: Times) -> bool:
    """Whether two readings of the same dates could score a question differently."""
    if target.averaged:
        return not np.array_equal(one, other)
    if target.cutoff is not None and not np.array_equal(one >= target.cutoff, other >= target.cutoff):
        return True
    now = to_micros(datetime.now(UTC))
    is_possible = (one <= now).all() or (other <= now).all()
    return not is_possible or not np.array_equal(np.lexsort((one, people)), np.lexsort((other, people)))


def _ahead(times: Times, answers: Answers) -> NDArray[np.bool_]:
    """Rows dated in the future, which would outrank whatever their authors submit until then."""
    counts = np.zeros(len(times), dtype=bool)
    for target, rows in answers:
        counts[rows] |= times[rows] < (target.cutoff or UNREADABLE)
    return counts & (times > to_micros(datetime.now(UTC)))
