"""From cells to probabilities, putting each distinct forecast to the rule for a valid one just once."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from django.core.exceptions import ValidationError

from scoring.timeline import Floats
from tournament.probabilities import both_sides, check_forecast
from tournament.sheets.forecasts.grid import BAD, BLANK, WITHDRAWN, Grid, Values
from tournament.sheets.report import Problem, Report, counted, locate
from tournament.sheets.table import Indices, Table, distinct_rows
from tournament.sheets.table.cells import SCALES

REMEMBERED = 200_000


@dataclass
class Checker:
    table: Table
    values: Values
    scale: str | None  # While it is in doubt, only what is wrong on every scale is refused.
    report: Report

    def __post_init__(self) -> None:
        self.known: dict[tuple[int, ...], Sequence[float] | str] = {}
        self.numbers = np.array([abs(float(chance.number) - 0.5) for chance in self.values.chances])
        self.counts = Counter[str]()

    def probabilities(self, grid: Grid) -> tuple[Indices, Floats]:
        """The table's rows of the valid forecasts, and their probabilities."""
        grid = grid.only(~(grid.codes == BAD).any(axis=1))  # Those cells are reported already.
        firsts, kinds = distinct_rows(grid.codes.T, len(grid.rows))
        verdicts = [self._verdict(grid.target.binary, *codes) for codes in grid.codes[firsts].tolist()]
        is_refused = np.array([isinstance(verdict, str) for verdict in verdicts], dtype=bool)[kinds]
        refused = np.flatnonzero(is_refused)
        self.report.reject(
            len(refused), (self._problem(grid, int(at), verdicts[kinds[at]]) for at in refused)
        )
        if not grid.target.binary and 2 * len(refused) > max(2, len(grid.rows)):
            self.report.notes.append(
                f"Most forecasts on question {grid.target.key} are refused. If its outcomes are "
                "really separate Yes-or-No questions, as in a form's grid, list each by its text in a "
                "questions file."
            )
        nothing = [np.nan] * len(grid.columns)
        found = np.array([nothing if isinstance(each, str) else each for each in verdicts])
        found = found.reshape(-1, len(nothing))[kinds[~is_refused]]
        blanks = grid.codes[~is_refused][~np.isnan(found[:, 0])] == BLANK
        if grid.target.binary:
            self.counts["noes"] += int(blanks[:, 1].sum())
        else:
            self.counts["gaps"] += int(blanks.any(axis=1).sum())
        return grid.rows[~is_refused], found

    def add_notes(self) -> None:
        if noes := self.counts["noes"]:
            self.report.notes.append(
                f"{counted(noes, 'forecast')} gave only the chance of No. If the outcome column "
                "says what happened, and not what was forecast, ignore that column."
            )
        if gaps := self.counts["gaps"]:
            self.report.notes.append(
                f"{counted(gaps, 'forecast')} left an outcome empty, which is read as 0."
            )

    def _verdict(self, binary: bool, *codes: int) -> Sequence[float] | str:
        key = (binary, *codes)
        if key not in self.known:
            if len(self.known) > REMEMBERED:
                self.known.clear()
            verdicts = [
                self._check(binary, codes, scale) for scale in ([self.scale] if self.scale else SCALES)
            ]
            self.known[key] = next((each for each in verdicts if not isinstance(each, str)), verdicts[0])
        return self.known[key]

    def _check(self, binary: bool, codes: tuple[int, ...], scale: str) -> Sequence[float] | str:
        if WITHDRAWN in codes:
            is_alone = set(codes) <= {WITHDRAWN, BLANK}
            return [np.nan] * len(codes) if is_alone else "This forecast is also marked as withdrawn."
        given = [Decimal(0) if code == BLANK else self.values.chances[code].fraction(scale) for code in codes]
        try:
            if binary and BLANK in codes:
                given = both_sides(given[1]) if codes[0] == BLANK else both_sides(given[0])[::-1]
            return array("d", check_forecast(given))  # A quarter of the size of a list.
        except ValidationError as error:
            return " ".join(error.messages)

    def _problem(self, grid: Grid, forecast: int, verdict: Sequence[float] | str) -> Problem:
        row, column = grid.place(forecast, self.numbers[grid.codes[forecast]])
        message = f"{verdict} Correct the forecast on question {grid.target.key}, or leave it empty."
        return locate(self.table, message, row, column)
