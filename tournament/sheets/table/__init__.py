"""A CSV or xlsx file as a header and cells of tidy text.

>>> table = read_table(b"Class of 2030\\n\\nName;Group\\n Ann ;A\\n", "roster.csv")
>>> table.header, list(table.rows())
(['Name', 'Group'], [(4, ['Ann', 'A'])])
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from tournament.sheets.limits import UPLOAD, ZIP, Limits, UnreadableFile, open_zip, read_member
from tournament.text import fold

Indices = NDArray[np.integer]
Row = tuple[int, list[str]]

HEADER_WITHIN = 30
MOST_COLUMNS = 16_384
CELLS_PER_FORECAST = 5  # In the long layout.
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")
NUMBER = re.compile(r"[\d.,%\s]*")
TOTALS = {"total", "totals", "grand total"}


@dataclass
class Column:
    """Each distinct value once, so that it is parsed once; row i holds `values[codes[i]]`."""

    header: str
    values: list[str]
    codes: Indices

    def __getitem__(self, row: int | np.integer) -> str:
        return self.values[int(self.codes[row])]

    @property
    def is_empty(self) -> bool:
        return not any(self.values)


@dataclass
class Table:
    name: str
    columns: list[Column]
    numbers: Indices  # Of the rows, as a spreadsheet shows them.
    notes: list[str] = field(default_factory=list)  # What was passed over.

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def header(self) -> list[str]:
        return [column.header for column in self.columns]

    def head(self, rows: int) -> "Table":
        """The first rows. Values are in order of appearance, so those that only later rows use are last."""
        columns = [
            Column(each.header, each.values[: each.codes[:rows].max(initial=-1) + 1], each.codes[:rows])
            for each in self.columns
        ]
        return Table(self.name, columns, self.numbers[:rows], self.notes)

    def rows(self) -> Iterator[Row]:
        for index, number in enumerate(self.numbers.tolist()):
            yield number, [column[index] for column in self.columns]


def distinct_rows(columns: Iterable[Indices], rows: int) -> tuple[Indices, Indices]:
    """The first row of each distinct combination of codes, and each row's place among those."""
    combined = np.zeros(rows, dtype=np.int64)
    for codes in columns:
        if int(combined.max(initial=0)) >= 2**31:  # Renumber before the next product can overflow.
            combined = np.unique(combined, return_inverse=True)[1]
        combined = combined * (int(codes.max(initial=0)) + 1) + codes
    return np.unique(combined, return_index=True, return_inverse=True)[1:]


def read_table(
    data: bytes,
    name: str,
    *,
    recognises: Callable[[str], object] = lambda _: False,
    limits: Limits = UPLOAD,
    check: Callable[[Table], None] = lambda _: None,
) -> Table:
    """`recognises` is true of an expected header; it finds the header row, and the sheet in a workbook.

    `check` is shown a very large table now and then as it grows, so that it can refuse one early.
    """
    from tournament.sheets.table import delimited, xlsx

    limits.check_size(name, len(data))
    data = _unwrapped(data, name, limits) if data.startswith(ZIP) else data
    is_workbook = data.startswith(ZIP)
    sheets = (
        xlsx.read_sheets(data, name, limits) if is_workbook else [("", delimited.read_rows(data, name), "")]
    )
    found = [sheet for each in sheets if (sheet := _Sheet(*each, recognises, name)).head or sheet.fault]
    if not found:
        raise UnreadableFile(f"{name} is empty. Save or download it again.")
    sheet = max(found, key=lambda sheet: (sheet.recognised, sheet.recognised or len(sheet.header)))
    if sheet.fault:
        raise UnreadableFile(sheet.fault)
    rows = sheet.body() if is_workbook else _regular(sheet, name, ending=data[-2:].rstrip(b"\0")[-1:])
    table = _collect(name, sheet.header, _without_footer(rows, sheet.notes), limits, check)
    table.notes = sheet.notes
    if others := ", ".join(f"“{other.title}”" for other in found if other is not sheet):
        table.notes.append(f"Read the sheet “{sheet.title}”, and ignored {others}.")
    return table


def _unwrapped(data: bytes, name: str, limits: Limits) -> bytes:
    """A workbook as it is, or the CSV file that Google Forms sends alone in a zip."""
    with open_zip(data, name, limits) as archive:
        members = [member for member in archive.namelist() if not member.startswith("__MACOSX/")]
        if "xl/workbook.xml" in members:
            return data
        if "tournament.json" in members:
            raise UnreadableFile(f"{name} is a Candor archive, not a spreadsheet. Import it as an archive.")
        if len(members) == 1 and members[0].lower().endswith(".csv"):
            return read_member(archive, members[0], name, limits)
    raise UnreadableFile(f"{name} is a zip file but not an xlsx workbook. Save the table as xlsx or CSV.")


class _Sheet:
    """Rows that hold something, with the header found among the first few."""

    def __init__(
        self,
        title: str,
        rows: Iterable[list[str]],
        fault: str,
        recognises: Callable[[str], object],
        name: str,
    ) -> None:
        self.title, self.fault = title, fault
        self.recognised, self.header = 0, list[str]()
        self.rest = (row for row in enumerate(rows, 1) if "".join(row[1]).strip())
        self.head: list[Row] = []
        for number, cells in islice(self.rest, HEADER_WITHIN):
            if len(cells) > MOST_COLUMNS:
                raise UnreadableFile(f"{name} is over the limit of {MOST_COLUMNS:,} columns. Split it.")
            self.head.append((number, cells))
        if not self.head:
            return
        tidied = [[_tidy(cell) for cell in cells] for _, cells in self.head]
        words = [{cell for cell in cells if not NUMBER.fullmatch(cell)} for cells in tidied]
        known = [sum(bool(recognises(word)) for word in row) for row in words]
        self.recognised = max(known)
        self.start = known.index(self.recognised) if self.recognised else _first_full(tidied)
        self.header = tidied[self.start]
        number = self.head[self.start][0]
        self.notes = [f"Ignored what is above the header in row {number}."] if self.start else []

    def body(self) -> Iterator[Row]:
        return chain(self.head[self.start + 1 :], self.rest)


def _first_full(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, cells)) for cells in rows]
    return next(index for index, cells in enumerate(filled) if cells > 0.7 * max(filled) or not any(filled))


def _regular(sheet: _Sheet, name: str, ending: bytes) -> Iterator[Row]:
    """In a CSV file, a row of the wrong length has cells under the wrong headers, or has lost some."""
    width = len(sheet.header)
    usual = max(width, min((len(cells) for _, cells in sheet.head[sheet.start + 1 :]), default=0))
    short: list[int] = []
    number, cells = 0, sheet.header
    for number, cells in sheet.body():
        if len(cells) < width:
            short = [*short[:1], number]
        elif len(cells) > usual or (len(cells) > width and "".join(cells[width:]).strip()):
            raise UnreadableFile(
                f"{name}, row {number} has {len(cells)} cells, but the header has {width}. Remove the extra "
                'separator, or put quotation marks around any value that contains one, as in "0,7".'
            )
        yield number, cells[:width]
    if ending in b"\r\n":
        return
    if short == [number]:
        raise UnreadableFile(
            f"{name} seems cut short: it stops in row {number}, after {len(cells)} of {width} cells. "
            "Download or save it again, or complete that row."
        )
    # Many whole files end like this, so it is only pointed out. A closing quotation mark leaves no doubt.
    if len(cells) == width and ending != b'"':
        last = f"“{cells[-1][-30:]}”" if cells[-1] else "an empty cell"
        sheet.notes.append(
            f"It ends with {last} in row {number}, column “{sheet.header[-1][:60]}”, and no line end. "
            "Check that nothing was cut off there."
        )


def _without_footer(rows: Iterator[Row], notes: list[str]) -> Iterator[Row]:
    last = next(rows, None)
    if last is None:
        return
    for row in rows:
        yield last
        last = row
    first, *others = [cell for cell in last[1] if cell.strip()]
    is_total = fold(first).rstrip(":") in TOTALS and all(map(NUMBER.fullmatch, others))
    if is_total or first == "```":
        notes.append(f"Ignored row {last[0]} (“{first}”), which is not part of the data.")
    else:
        yield last


def _collect(
    name: str, header: list[str], rows: Iterator[Row], limits: Limits, check: Callable[[Table], None]
) -> Table:
    seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in header]
    codes = [array("i") for _ in header]
    numbers = array("i")

    def so_far() -> Table:
        columns = [
            Column(title or f"(column {index})", [_tidy(value) for value in known], np.array(column))
            for index, (title, known, column) in enumerate(zip(header, seen, codes, strict=True), 1)
            if title or any(map(str.strip, known))
        ]
        return Table(name, columns, np.array(numbers))

    next_check = CELLS_PER_FORECAST * limits.forecasts
    while block := list(islice(rows, max(1, 20_000 // len(header)))):
        numbers.extend(number for number, _ in block)
        limits.check_cells(name, size := len(numbers) * len(header))
        columns = zip_longest(header, *(cells for _, cells in block), fillvalue="")
        for known, column, cells in zip(seen, codes, columns, strict=False):
            column.extend(map(known.__getitem__, cells[1:]))
        limits.check_values(name, sum(map(len, seen)))
        if size > next_check:
            check(so_far())
            next_check *= 2
    return so_far()


def _tidy(cell: str) -> str:
    """Without stray spaces, control characters, or the apostrophe that keeps a formula as text."""
    text = unicodedata.normalize("NFC", cell if cell.isprintable() else INVISIBLE.sub("", cell)).strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text
