"""The wide layout: a row a submission, and a column a question or an outcome."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from tournament.sheets.forecasts.grid import BLANK, Grid, Values
from tournament.sheets.questions.finder import Finder, Target, split_outcome
from tournament.sheets.report import Report, shorten, some
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import find_label

ROLE = "key:"  # Sets a question apart from a field of the same name.


class Slot(NamedTuple):
    target: Target
    outcome: int

    @property
    def role(self) -> str:
        return f"{ROLE}{self.target.key} [{self.target.outcomes[self.outcome]}]"

    @property
    def meaning(self) -> str:
        return f"{self.target.key}: {shorten(self.target.text, 45)} [{self.target.outcomes[self.outcome]}]"


def all_slots(finder: Finder) -> list[Slot]:
    return [Slot(target, outcome) for target in finder.targets for outcome in range(len(target.outcomes))]


def find_slot(header: str, finder: Finder, loosely: bool = False) -> Slot | None:
    find = finder.loosely if loosely else finder.exactly
    stem, bracket = split_outcome(header)
    target = find(stem)
    if bracket and target and (outcome := find_label(bracket, target.outcomes, target.binary)) is not None:
        return Slot(target, outcome)
    if bracket:  # It may be part of the text, or a form's grid may have put the whole question in it.
        target = finder.exactly(header) or find(bracket)
    return Slot(target, 1) if target and target.binary else None


def match_columns(
    table: Table, finder: Finder, places: Collection[int], found: dict[int, Slot], loosely: bool = False
) -> dict[int, Slot]:
    """`found`, and the columns among `places` that name some other slot."""
    taken = set(found.values())
    slots = {place: find_slot(table.columns[place].header, finder, loosely) for place in places}
    return {place: slot for place, slot in slots.items() if slot and slot not in taken} | found


def check_columns(
    table: Table, finder: Finder, slots: dict[int, Slot], unused: list[Column], report: Report
) -> None:
    rivals = defaultdict(list)
    for place, slot in sorted(slots.items()):
        rivals[slot].append(f"“{shorten(table.columns[place].header)}” (#{place + 1})")
    for slot, headers in rivals.items():
        if len(headers) > 1:
            message = f"The columns {some(headers)} all match question {slot.target.key}. Ignore all but one."
            report.error(table, message)
    for column in unused:
        stem = split_outcome(column.header)[0]
        target = finder.exactly(stem) or finder.loosely(stem)
        if target and not target.binary and (missing := _missing(target, rivals)):
            message = (
                f"This names question {target.key} but none of its outcomes. Each needs a column, such as "
                f"“{target.key} [{missing[0]}]”. Correct the header, or map or ignore the column."
            )
            report.error(table, message, column=column)
    matched = {slot.target for slot in rivals}
    if absent := [target.key for target in finder.targets if target not in matched]:
        report.notes.append(f"{table.name} has no column for these questions: {some(absent, 10)}.")


def _missing(target: Target, slots: Collection[Slot]) -> list[str]:
    return [label for outcome, label in enumerate(target.outcomes) if Slot(target, outcome) not in slots]


def read_grids(table: Table, slots: dict[int, Slot], values: Values, report: Report) -> Iterator[Grid]:
    layouts: dict[Target, list[Column | None]] = {}
    for place, (target, outcome) in sorted(slots.items()):
        layouts.setdefault(target, [None] * len(target.outcomes))[outcome] = table.columns[place]
    for target, columns in layouts.items():
        given = [outcome for outcome, column in enumerate(columns) if column]
        read = np.column_stack([values.read(table, column, report) for column in columns if column])
        rows = np.flatnonzero((read != BLANK).any(axis=1)).astype(np.int32)
        codes = np.full((len(rows), len(columns)), BLANK, dtype=np.int32)
        codes[:, given] = read[rows]
        yield Grid(target, codes, np.broadcast_to(rows[:, None], codes.shape), columns, rows)
