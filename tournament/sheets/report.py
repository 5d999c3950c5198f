"""How the files of an import were read, and everything that is wrong with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tournament.sheets.table import Column, Indices, Table
from tournament.text import tidy

MOST_LISTED = 500


@dataclass(frozen=True)
class Problem:
    file: str
    message: str
    row: int | None = None
    column: str = ""
    value: str = ""

    @property
    def place(self) -> str:
        parts = [self.file, f"row {self.row}" if self.row else "", self.column and f"column “{self.column}”"]
        return ", ".join(filter(None, parts))

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.place, self.value and f"“{self.value}”", self.message]))


@dataclass(frozen=True)
class Doubt:
    """Something that only the organiser can settle, by setting `option`."""

    option: str
    message: str


@dataclass(frozen=True)
class ColumnUse:
    header: str
    examples: str
    role: str  # As a mapping would name it; empty if the column is ignored.
    meaning: str


@dataclass
class Reading:
    """What was made of one file."""

    name: str
    layout: str
    rows: int
    columns: list[ColumnUse]
    roles: dict[str, str]  # Every role that a column could be given, with its meaning.

    @property
    def ignored(self) -> list[str]:
        return [column.header for column in self.columns if not column.role]


@dataclass
class Report:
    readings: dict[str, Reading] = field(default_factory=dict)  # Under "questions" and "forecasts".
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)  # These cannot be left out.
    bad_cells: list[Problem] = field(default_factory=list)  # The first few hundred of `bad_cell_count`.
    bad_cell_count: int = 0
    mapped: set[tuple[str, str]] = field(default_factory=set)  # The pairs of the mapping that were used.
    offer: str = ""  # The questions that could be made from the forecasts file.
    closes_questions: bool = False
    changes_anything: bool = False
    summary: str = ""

    def allows(self, skip_invalid: bool) -> bool:
        return not (self.errors or self.doubts) and (skip_invalid or not self.bad_cell_count)

    @property
    def unlisted(self) -> int:
        return self.bad_cell_count - len(self.bad_cells)

    def error(self, table: Table, message: str, row: int | None = None, column: Column | None = None) -> None:
        self.errors.append(locate(table, message, row, column))

    def refuse(self, messages: Iterable[str]) -> None:
        """Record errors that belong to no one place in a file."""
        self.errors += [Problem("", message) for message in messages]

    def reject(self, count: int, problems: Iterable[Problem]) -> None:
        """Record `count` bad cells, drawing on `problems` only for as many as will be listed."""
        self.bad_cell_count += count
        self.bad_cells.extend(islice(problems, MOST_LISTED - len(self.bad_cells)))

    def reject_rows(self, table: Table, column: Column, rows: Indices, message: str) -> None:
        self.reject(len(rows), (locate(table, message, row, column) for row in rows))


def locate(table: Table, message: str, row: int | None = None, column: Column | None = None) -> Problem:
    value = column[row] if column and row is not None else ""
    number = None if row is None else int(table.numbers[row])
    return Problem(table.name, message, number, shorten(column.header) if column else "", shorten(value))


def cite(table: Table, row: int, column: Column) -> str:
    return f"“{shorten(column[row])}” in row {table.numbers[row]}, column “{shorten(column.header)}”"


def shorten(text: str, width: int = 60) -> str:
    text = tidy(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def some(items: Sequence[str], most: int = 5) -> str:
    """
    >>> some("abcd", most=2)
    'a, b and 2 more'
    """
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
