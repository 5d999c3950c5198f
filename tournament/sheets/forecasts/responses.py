"""A table of forecasts, long or wide, as arrays for each question."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scoring.timeline import Forecasts
from tournament.sheets.forecasts import long, wide
from tournament.sheets.forecasts.checking import Checker
from tournament.sheets.forecasts.grid import Grid, Values
from tournament.sheets.forecasts.layout import Layout
from tournament.sheets.forecasts.people import IDENTIFYING, Person, read_people
from tournament.sheets.forecasts.scale import decide_scale
from tournament.sheets.forecasts.timestamps import read_timestamps
from tournament.sheets.limits import Limits
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, Target
from tournament.sheets.report import Report, some
from tournament.sheets.table import Column, Table, distinct_rows
from tournament.sheets.table.cells import is_blank
from tournament.sheets.times import UNREADABLE


@dataclass
class Responses:
    people: list[Person] = field(default_factory=list)
    # By the question's key, in the order in which they were made; participants are places in `people`.
    forecasts: dict[str, Forecasts] = field(default_factory=dict)
    first_rows: list[int] = field(default_factory=list)  # Of each person, as a spreadsheet numbers them.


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
    people, who = read_people(table, layout, options.number_from or 1, limits)
    values = Values()
    when = partial(
        read_timestamps, table, layout.fields.get("time"), who, zone=zone, order=options.dates, report=report
    )
    if layout.is_long:
        questions = long.find_questions(table, layout.fields, finder, people, who, report)
        times = when(long.rows_of_each(finder, questions))
        questions[times == UNREADABLE] = -1
        grids = _within(
            limits,
            table,
            long.read_grids(table, layout.fields, finder, questions, who, times, values, report),
        )
    else:
        wide.check_columns(table, finder, layout.slots, layout.unused, report)
        grids = _within(limits, table, wide.read_grids(table, layout.slots, values, report))
        times = when([(grid.target, grid.rows) for grid in grids])
    grids = [grid.only(times[grid.rows] != UNREADABLE) for grid in grids]
    scale = decide_scale(table, grids, values, who, options.scale, report)
    checker = Checker(table, values, scale, report)
    batches = {}
    for grid in grids:
        rows, probabilities = checker.probabilities(grid)
        if len(rows):
            forecasts = Forecasts(who[rows].astype(np.int64), times[rows], probabilities)
            batches[grid.target.key] = forecasts[np.lexsort((rows, times[rows]))]
    if not batches:
        report.facts.pop("Scale", None)
        if report.allows(skip_invalid=False):
            report.error(table, "There is not one forecast in it. Check that it is the right file.")
    checker.add_notes()
    _note_people(people, layout, report)
    return Responses(people, batches, table.numbers[np.unique(who, return_index=True)[1]].tolist())


def _within(limits: Limits, table: Table, grids: Iterable[Grid]) -> list[Grid]:
    kept, size = [], 0
    for grid in grids:
        limits.check_probabilities(table.name, size := size + grid.codes.size)
        kept.append(grid)
    return kept


def _note_people(people: list[Person], layout: Layout, report: Report) -> None:
    if not layout.is_long and all(person.is_nameless for person in people):
        report.notes.append(
            "No column gives a name or an address, so each row is a participant of its own. "
            "If one does, map it to the participant's public name."
        )
    if pairs := [f"“{person.name}” and “{person.other_name}”" for person in people if person.other_name]:
        report.notes.append(f"Read as one person, because they share an address or ID: {some(pairs)}.")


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


def count_forecasts(table: Table, layout: Layout) -> int:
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
