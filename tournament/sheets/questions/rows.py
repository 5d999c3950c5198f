"""A table of questions, one a row, as plain data. An empty cell, like an absent column, says nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any

from scoring.models import MAX_OUTCOMES
from scoring.timeline import NO_TIME
from tournament.clock import from_micros
from tournament.sheets import times
from tournament.sheets.columns import (
    QUESTION_FIELDS,
    assign_fields,
    check_chosen,
    chosen_roles,
    describe,
    meanings_of,
)
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, Target, wording
from tournament.sheets.report import Problem, Report, counted, shorten, some
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import ERROR, is_blank, read_number, squash, whole
from tournament.text import fold, tidy

DATES = ("opens", "closes", "known_at")
TIMINGS = {"final": "final", "last": "final", "averaged": "averaged", "average": "averaged"}


@dataclass
class QuestionRow:
    key: str
    file: str
    row: int | None = None
    given: dict[str, Any] = field(default_factory=dict)  # By the names in QUESTION_FIELDS.
    cells: dict[str, tuple[str, str]] = field(default_factory=dict)  # Likewise: the header, and the text.

    def problem(self, message: str, name: str) -> Problem:
        header, text = self.cells.get(name, (name, ""))
        return Problem(self.file, message, self.row, shorten(header), shorten(text))


def has_texts(table: Table, options: Options) -> bool:
    chosen = chosen_roles(table, "questions", options.mapping, Report())
    return "question" in assign_fields(table, QUESTION_FIELDS, chosen)


def read_questions(
    table: Table, known: Sequence[Target], options: Options, zone: tzinfo, report: Report
) -> list[QuestionRow]:
    chosen = chosen_roles(table, "questions", options.mapping, report)
    check_chosen(table, QUESTION_FIELDS, chosen.values(), report)
    places = assign_fields(table, QUESTION_FIELDS, chosen)
    roles = {place: name for name, place in places.items()}
    report.readings["questions"] = describe(table, "a question a row", roles, meanings_of(QUESTION_FIELDS))
    columns = {name: table.columns[place] for name, place in places.items()}
    if "question" not in columns and not ("key" in columns and known):
        report.error(
            table, f"No column is headed “question”. Rename or map one of: {some(table.header, 10)}."
        )
        return []
    if not len(table):
        report.error(table, "There is a header but no questions under it. Add a row for each.")
    dates = _dates(table, columns, options, zone, report)
    questions = [
        QuestionRow(
            key,
            table.name,
            int(table.numbers[row]),
            _cells(table, columns, row, report) | dates[row],
            {name: (column.header, column[row]) for name, column in columns.items()},
        )
        for row, key in enumerate(_keys(table, columns, Finder(known), report))
        if key
    ]
    return _with_text(questions, {target.key for target in known}, report)


def _keys(table: Table, columns: dict[str, Column], known: Finder, report: Report) -> list[str]:
    """Each row's key, spelt as the tournament spells it; empty if the row has none that can be used."""
    keys, rows = [], dict[str, int]()
    column = columns.get("key")
    for row in range(len(table)):
        key = _given_key(column[row], known) if column else _implied_key(columns["question"][row], row, known)
        if not key and column:
            report.error(table, "The key is missing. Give the question a short name of its own.", row, column)
        elif not key:
            message = (
                f"Its place makes this question {row + 1}, but another has that key. Add a “key” column."
            )
            report.error(table, message, row, columns["question"])
        elif (first := rows.setdefault(squash(key), row)) != row:
            report.error(table, f"Row {table.numbers[first]} has the same key. Change one.", row, column)
            key = ""
        keys.append(key)
    return keys


def _given_key(text: str, known: Finder) -> str:
    target = known.keys.get(text) or known.keys.get(squash(text))
    return target.key if target else whole(tidy(text))


def _implied_key(text: str, row: int, known: Finder) -> str:
    """Sorting the rows, or importing a second list, must not turn one question into another."""
    numbered = known.keys.get(str(row + 1))
    if numbered and wording(numbered.text) == wording(text):
        return numbered.key
    same = known.by_text(text)
    return same.key if same else "" if numbered else str(row + 1)


def _cells(table: Table, columns: dict[str, Column], row: int, report: Report) -> dict[str, Any]:
    readers = {"question": tidy, "outcomes": _labels, "timing": _timing, "weight": _weight}
    given: dict[str, Any] = {}
    for name, column in columns.items():
        if name in ("weight", "opens", "closes") and ERROR.fullmatch(fold(column[row])):
            report.error(
                table, "The spreadsheet has an error here. Correct it, or empty the cell.", row, column
            )
        # NA may be the label of what happened, so only the question's outcomes can tell.
        elif name not in (*DATES, "key") and (
            column[row] if name == "outcome" else not is_blank(column[row])
        ):
            try:
                given[name] = readers.get(name, str)(column[row])
            except ValueError as error:
                report.error(table, str(error), row, column)
    return given


def _labels(text: str) -> list[str]:
    labels = [tidy(label) for label in re.split(r"[|\n]", text) if label.strip()]
    if len(labels) < 2:
        raise ValueError(
            "Join the outcomes with |, as in Red|Green|Blue, or leave this empty for Yes and No."
        )
    if len(labels) > MAX_OUTCOMES:
        raise ValueError(f"A question can have {MAX_OUTCOMES} outcomes, and this has {len(labels):,}.")
    return labels


def _timing(text: str) -> str:
    if squash(text) not in TIMINGS:
        raise ValueError("The timing must be “final” or “averaged”.")
    return TIMINGS[squash(text)]


def _weight(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError("The comma could mark thousands or decimals. Write it like 1500 or 1.5.")
    number = read_number(text)
    if number is None or not 0 < float(number) < float("inf"):
        raise ValueError("A weight must be a number above 0.")
    return float(number)


def _dates(
    table: Table, columns: dict[str, Column], options: Options, zone: tzinfo, report: Report
) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [{} for _ in range(len(table))]
    dated = {name: columns[name] for name in DATES if name in columns}
    if not dated or not found:
        return found
    order = options.question_dates
    read = times.read_times(
        table, list(dated.values()), zone=zone, order=order, option="question_dates", report=report
    )
    for (name, column), moments in zip(dated.items(), read, strict=True):
        for row in times.in_repeated_hour(column, moments, zone).nonzero()[0].tolist():
            report.error(table, times.SAY_WHICH_HOUR, row, column)
        for row, time in enumerate(moments.tolist()):
            if time == times.UNREADABLE:
                report.error(table, times.advice_on(column[row]), row, column)
            elif time != NO_TIME:
                found[row][name] = from_micros(time)
    closes = [columns["closes"][row] for row, dates in enumerate(found) if "closes" in dates]
    if days := sum(not re.search(r":|[ap]m|^\d{5}[.,]|^\d{10}", text.lower()) for text in closes):
        report.notes.append(
            f"{counted(days, 'closing date')} with no time of day: read as the start of that day."
        )
    return found


def _with_text(questions: list[QuestionRow], known: set[str], report: Report) -> list[QuestionRow]:
    textless = [each for each in questions if each.key not in known and "question" not in each.given]
    message = "No question has this key yet, so it needs its text in a “question” column."
    report.errors += [each.problem(message, "key") for each in textless]
    return [each for each in questions if each.key in known or "question" in each.given]
