"""The long layout: a row a probability. Rows that share participant, question and time are one forecast."""

from collections.abc import Iterator

import numpy as np

from tournament.sheets.forecasts.grid import BAD, BLANK, WITHDRAWN, Grid, Values
from tournament.sheets.forecasts.people import IDENTIFYING, Person
from tournament.sheets.questions.finder import Finder, Target
from tournament.sheets.report import Report, locate, some
from tournament.sheets.table import Column, Indices, Table
from tournament.sheets.table.cells import find_label, is_blank


def find_questions(
    table: Table,
    columns: dict[str, Column],
    finder: Finder,
    people: list[Person],
    who: Indices,
    report: Report,
) -> Indices:
    """For each row, the place of its question in `finder.targets`; -1 if it names no question or nobody."""
    column = columns["question"]
    places = {target: place for place, target in enumerate(finder.targets)}
    found = [finder.exactly(text) for text in column.values]
    advice = f"No question has this key or text. The keys are: {some([target.key for target in places])}."
    questions = np.array([places[target] if target else -1 for target in found], dtype=np.int32)[column.codes]
    report.reject_rows(table, column, np.flatnonzero(questions < 0), advice)
    nameless = np.flatnonzero(np.array([person.is_nameless for person in people])[who])
    names = next(columns[name] for name in IDENTIFYING if name in columns)
    report.reject_rows(table, names, nameless, "Say whose forecast this is.")
    questions[nameless] = -1
    return questions


def rows_of_each(finder: Finder, questions: Indices) -> list[tuple[Target, Indices]]:
    order = np.argsort(questions, kind="stable")
    parts = np.split(order, np.searchsorted(questions[order], range(len(finder.targets))))[1:]
    return list(zip(finder.targets, parts, strict=True))


def read_grids(
    table: Table,
    columns: dict[str, Column],
    finder: Finder,
    questions: Indices,
    people: Indices,
    times: Indices,
    values: Values,
    report: Report,
) -> Iterator[Grid]:
    codes = values.read(table, columns["probability"], report)
    rows = np.flatnonzero((questions >= 0) & (codes != BLANK))
    rows = rows[np.lexsort((times[rows], people[rows], questions[rows]))].astype(np.int32)
    for part in np.split(rows, np.flatnonzero(np.diff(questions[rows])) + 1) if len(rows) else []:
        target = finder.targets[questions[part[0]]]
        starts = np.append(
            True, (people[part][1:] != people[part][:-1]) | (times[part][1:] != times[part][:-1])
        )
        yield _grid(table, columns, target, part, starts, codes[part], report)


def _grid(
    table: Table,
    columns: dict[str, Column],
    target: Target,
    rows: Indices,
    starts: np.ndarray,
    codes: Indices,
    report: Report,
) -> Grid:
    forecasts = np.cumsum(starts) - 1
    outcomes = _outcomes(table, columns, target, rows, codes == WITHDRAWN, report)
    codes = np.where(outcomes < 0, BAD, codes)
    cells = np.full((forecasts[-1] + 1, len(target.outcomes)), BLANK, dtype=np.int32)
    cell_rows = np.zeros_like(cells)
    flat, first = np.unique(forecasts * cells.shape[1] + np.maximum(outcomes, 0), return_index=True)
    cells.flat[flat], cell_rows.flat[flat] = codes[first], rows[first]
    kept, kept_rows = cells[forecasts, np.maximum(outcomes, 0)], cell_rows[forecasts, np.maximum(outcomes, 0)]
    clashes = np.flatnonzero((kept != codes) & (kept != BAD) & (codes != BAD))
    column = columns["probability"]

    def clash(row: int) -> str:
        return (
            f"Row {table.numbers[row]} gives “{column[row]}” for the same participant, question, outcome and "
            "time. Remove one, or give each its own time."
        )

    report.reject(len(clashes), (locate(table, clash(kept_rows[at]), rows[at], column) for at in clashes))
    cells[forecasts[(kept != codes) | (codes == BAD)]] = BAD
    return Grid(target, cells, cell_rows, [column] * cells.shape[1], rows[starts])


def _outcomes(
    table: Table,
    columns: dict[str, Column],
    target: Target,
    rows: Indices,
    withdrawn: np.ndarray,
    report: Report,
) -> Indices:
    """For each of `rows`, the place of its outcome, or -1."""
    column = columns.get("outcome") or Column("outcome", [""], np.broadcast_to(np.int32(0), len(table)))
    used, inverse = np.unique(column.codes[rows], return_inverse=True)

    def place(text: str) -> int:
        found = find_label(text, target.outcomes, target.binary)
        return found if found is not None else 1 if target.binary and is_blank(text) else -1

    outcomes = np.where(withdrawn, 1, np.array([place(column.values[code]) for code in used])[inverse])
    advice = f"Name one of the outcomes of question {target.key}: {some(target.outcomes, 10)}."
    report.reject_rows(table, column, rows[outcomes < 0], advice)
    return outcomes
