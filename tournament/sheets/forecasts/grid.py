"""The form that long and wide files share: for each question, a row a forecast and a column an outcome."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from tournament.sheets.questions.finder import Target
from tournament.sheets.report import Report
from tournament.sheets.table import Column, Indices, Table
from tournament.sheets.table.cells import Chance, is_blank, read_chance
from tournament.text import fold

BLANK, WITHDRAWN, BAD = range(3)
WORDS = {"withdrawn", "withdraw"}


class Values:
    """A file's distinct probabilities, each parsed once. A cell is held as its index here."""

    def __init__(self) -> None:
        self.chances = [Chance(Decimal(0), False)] * 3  # Places for BLANK, WITHDRAWN and BAD.
        self.by_text: dict[str, int] = {}
        self.by_chance: dict[Chance, int] = {}

    def read(self, table: Table, column: Column, report: Report) -> Indices:
        codes = np.array([self._code(text) for text in column.values], dtype=np.int32)[column.codes]
        advice = "This is not a probability. Write a number such as 70% or 0.7, or leave the cell empty."
        report.reject_rows(table, column, np.flatnonzero(codes == BAD), advice)
        return codes

    def _code(self, text: str) -> int:
        if text not in self.by_text:
            chance = read_chance(text)
            if chance is None:
                self.by_text[text] = BLANK if is_blank(text) else WITHDRAWN if fold(text) in WORDS else BAD
            else:
                self.by_text[text] = self.by_chance.setdefault(chance, len(self.chances))
                if self.by_text[text] == len(self.chances):
                    self.chances.append(chance)
        return self.by_text[text]


@dataclass
class Grid:
    target: Target
    codes: Indices  # Into Values.
    cell_rows: Indices  # The table's row for each of `codes`.
    columns: list[Column | None]  # The table's column for each outcome.
    rows: Indices  # The table's row for each forecast, which gives its participant and time.

    def place(self, forecast: int, outcomes: Indices) -> tuple[int, Column]:
        """Row and column of the largest of `outcomes`, a score for each cell of the forecast."""
        outcome = int(np.argmax(np.where(self.codes[forecast] == BLANK, -np.inf, outcomes)))
        column = self.columns[outcome]
        assert column is not None, "a cell that is not blank has a column"
        return int(self.cell_rows[forecast, outcome]), column

    def only(self, forecasts: np.ndarray) -> "Grid":
        return Grid(
            self.target, self.codes[forecasts], self.cell_rows[forecasts], self.columns, self.rows[forecasts]
        )
