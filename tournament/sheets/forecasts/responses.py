"""A table of forecasts, long or wide, as arrays for each question."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

import numpy as np
from numpy.typing import NDArray

from scoring.timeline import NO_TIME, Forecasts
from tournament.clock import to_micros
from tournament.sheets.forecasts import long, wide
from tournament.sheets.forecasts.checking import Checker
from tournament.sheets.forecasts.grid import Grid, Values
from tournament.sheets.forecasts.layout import Layout
from tournament.sheets.forecasts.people import IDENTIFYING, Person, read_people
from tournament.sheets.forecasts.scale import decide_scale
from tournament.sheets.limits import Limits
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, Target
from tournament.sheets.report import Report, counted, some
from tournament.sheets.table import Column, Indices, Table, distinct_rows
from tournament.sheets.table.cells import is_blank
from tournament.sheets.times import ADVICE, UNREADABLE, Times, read_times
from tournament.text import fold

STATISTICS = {"average", "mean", "median", "sum", "count"}


@dataclass
class Responses:
    people: list[Person] = field(default_factory=list)
    # By the question's key, in the order in which they were made; participants are places in `people`.
    forecasts: dict[str, Forecasts] = field(default_factory=dict)


def read_forecasts(
    table: Table,
    layout: Layout,
    finder: Finder,
    options: Options,
    zone: tzinfo,
    limits: Limits,
    report: Report,
) -> Responses:
    if not _is_usable(table, layout, report):
        return Responses()
    limits.check_forecasts(table.name, _count(table, layout))
    people, who = read_people(layout.fields, len(table))
    values = Values()
    read = _read_long if layout.is_long else _read_wide
    grids, times = read(_Sheet(table, layout, finder, options, zone, people, who, values, report))
    grids = [grid.only(times[grid.rows] != UNREADABLE) for grid in grids]
    scale = decide_scale(table, grids, values, who, options.scale, report)
    checker = Checker(table, values, scale, report)
    batches = {}
    for grid in grids:
        rows, probabilities = checker.probabilities(grid)
        if len(rows):
            batches[grid.target.key] = Forecasts(who[rows].astype(np.int64), times[rows], probabilities)[
                np.lexsort((rows, times[rows]))
            ]
    if not batches and report.allows(skip_invalid=False):
        report.error(table, "There is not one forecast in it. Check that it is the right file.")
    checker.add_notes()
    _note_people(people, layout, report)
    return Responses(people, batches)


def _note_people(people: list[Person], layout: Layout, report: Report) -> None:
    if not any(name in layout.fields for name in IDENTIFYING):
        report.notes.append("No column gives a name or an address, so each row is a participant of its own.")
    if pairs := [f"“{person.name}” and “{person.other_name}”" for person in people if person.other_name]:
        report.notes.append(f"Read as one person, because they share an address or ID: {some(pairs)}.")
    if odd := [f"“{person.name}”" for person in people[-3:] if fold(person.name).rstrip(":") in STATISTICS]:
        report.notes.append(f"Read as a participant: {some(odd)}. If that row is a summary, delete it.")


def _is_usable(table: Table, layout: Layout, report: Report) -> bool:
    headers = some([f"“{header}”" for header in table.header], 10)
    if not len(table):
        report.error(table, "There is a header but no rows under it. Export the responses again.")
    elif layout.is_long and not any(name in layout.fields for name in IDENTIFYING):
        report.error(table, f"No column is headed “participant”. Rename or map one of: {headers}.")
    elif not layout.is_long and not layout.slots:
        report.error(
            table,
            f"No column matches a question. The columns are: {headers}. Head each with a question's key, "
            "text or number or, for a probability a row, with participant, question and probability.",
        )
    else:
        return True
    return False


def _count(table: Table, layout: Layout) -> int:
    """The forecasts in a file, before any cell is parsed, so that too many are refused at once."""
    if layout.is_long:
        rows = _filled(layout.fields["probability"])
        telling = [
            layout.fields[name] for name in (*IDENTIFYING, "question", "time") if name in layout.fields
        ]
        return len(distinct_rows((column.codes[rows] for column in telling), int(rows.sum()))[0])
    answered: dict[Target, NDArray[np.bool_]] = {}
    for place, slot in layout.slots.items():
        answered[slot.target] = _filled(table.columns[place]) | answered.get(slot.target, False)
    return sum(int(rows.sum()) for rows in answered.values())


def _filled(column: Column) -> NDArray[np.bool_]:
    return np.array([text[:1].isdigit() or not is_blank(text) for text in column.values], dtype=bool)[
        column.codes
    ]


@dataclass
class _Sheet:
    table: Table
    layout: Layout
    finder: Finder
    options: Options
    zone: tzinfo
    people: list[Person]
    who: Indices
    values: Values
    report: Report

    def times(self, answers: list[tuple[Target, Indices]]) -> Times:
        """`answers` holds the rows that answer each question."""
        column = self.layout.fields.get("time")
        if column is None:
            return np.full(len(self.table), NO_TIME, dtype=np.int64)

        def matters(one: Times, other: Times) -> bool:
            return any(
                _differ(target, self.who[rows], one[0, rows], other[0, rows]) for target, rows in answers
            )

        doubts = len(self.report.doubts)
        [times] = read_times(
            self.table,
            [column],
            zone=self.zone,
            order=self.options.dates,
            option="dates",
            report=self.report,
            matters=matters,
        )
        self.report.reject_rows(self.table, column, np.flatnonzero(times == UNREADABLE), ADVICE)
        if doubts < len(self.report.doubts):  # Until that is settled, only the spelling tells times apart.
            return np.where(times == NO_TIME, column.codes, times)
        untimed = np.unique(np.concatenate([rows[times[rows] == NO_TIME] for _, rows in answers] or [[]]))
        if len(untimed):
            self.report.notes.append(
                f"{counted(len(untimed), 'row')} with no time: counted first, and never late."
            )
        ahead = _ahead(times, answers)
        advice = "This time is still to come. Correct it, or the tournament's time zone."
        self.report.reject_rows(self.table, column, np.flatnonzero(ahead), advice)
        return np.where(ahead, UNREADABLE, times)


def _read_wide(sheet: _Sheet) -> tuple[list[Grid], Times]:
    wide.check_columns(sheet.table, sheet.finder, sheet.layout.slots, sheet.layout.unused, sheet.report)
    grids = list(wide.read_grids(sheet.table, sheet.layout.slots, sheet.values, sheet.report))
    times = sheet.times([(grid.target, grid.rows) for grid in grids])
    return grids, times


def _read_long(sheet: _Sheet) -> tuple[list[Grid], Times]:
    table, fields, report = sheet.table, sheet.layout.fields, sheet.report
    questions = long.find_questions(table, fields["question"], sheet.finder, report)
    nameless = np.flatnonzero(np.array([person.is_nameless for person in sheet.people])[sheet.who])
    column = next(fields[name] for name in IDENTIFYING if name in fields)
    report.reject_rows(table, column, nameless, "Say whose forecast this is.")
    questions[nameless] = -1
    order = np.argsort(questions, kind="stable")
    parts = np.split(order, np.searchsorted(questions[order], range(len(sheet.finder.targets))))[1:]
    times = sheet.times(list(zip(sheet.finder.targets, parts, strict=True)))
    questions[times == UNREADABLE] = -1
    grids = long.read_grids(table, fields, sheet.finder, questions, sheet.who, times, sheet.values, report)
    return list(grids), times


def _differ(target: Target, people: Indices, one: Times, other: Times) -> bool:
    """Whether two readings of the same dates could score a question differently."""
    if target.averaged:
        return not np.array_equal(one, other)
    if target.cutoff is not None and not np.array_equal(one >= target.cutoff, other >= target.cutoff):
        return True
    now = to_micros(datetime.now(UTC))
    is_possible = (one <= now).all() or (other <= now).all()
    return not is_possible or not np.array_equal(np.lexsort((one, people)), np.lexsort((other, people)))


def _ahead(times: Times, answers: list[tuple[Target, Indices]]) -> NDArray[np.bool_]:
    """Rows dated in the future, which would outrank whatever their authors submit until then."""
    counts = np.zeros(len(times), dtype=bool)
    for target, rows in answers:
        counts[rows] |= times[rows] < (target.cutoff or UNREADABLE)
    return counts & (times > to_micros(datetime.now(UTC)))
