"""Whether a file's plain numbers are percentages, fractions or ratings: decided once, for the whole file."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tournament.sheets.forecasts.grid import Grid, Values
from tournament.sheets.report import Doubt, Report, cite, some
from tournament.sheets.table import Indices, Table

Marks = list[NDArray[np.bool_]]  # For each grid, a mark on some of its forecasts.

MEANINGS = {
    "percent": "percentages, so 1 means 1%",
    "fraction": "fractions, so 1 means certain",
    "0-10": "out of 10, so 7 means 70%",
    "1-5": "from 1 to 5, meaning 0%, 25%, 50%, 75% and 100%",
}
HABIT = 3  # So many forecasts by one person, all below 1, are a habit and not a run of long shots.


def decide_scale(
    table: Table, grids: list[Grid], values: Values, people: Indices, chosen: str, report: Report
) -> str | None:
    """One of `MEANINGS`; None if the organiser has to say."""
    if chosen:
        report.facts["Scale"] = f"{MEANINGS[chosen]}, as chosen"
        return chosen
    plain = np.array([0 if chance.is_percent else float(chance.number) for chance in values.chances])
    plain[plain > 100] = 0  # Wrong on either scale, so evidence of neither.
    signed = np.array([chance.is_percent for chance in values.chances])

    def mark(test: Callable[[Indices], NDArray[np.bool_]]) -> Marks:
        return [test(grid.codes) for grid in grids]

    def name(marks: Marks) -> str:
        found = [
            (grid, at) for grid, each in zip(grids, marks, strict=True) for at in np.flatnonzero(each)[:3]
        ]
        cells = [cite(table, *grid.place(at, plain[grid.codes[at]])) for grid, at in found[:3]]
        return "; ".join(cells) + (f"; and {_count(marks) - 3:,} more" if _count(marks) > 3 else "")

    large = mark(lambda codes: plain[codes].max(axis=1) > 1)
    small = mark(lambda codes: (plain[codes].max(axis=1) <= 1) & (plain[codes] % 1 > 0).any(axis=1))
    ones = mark(lambda codes: plain[codes].sum(axis=1) == 1)
    doubt = ""
    if _count(large) and _count(small):
        habitual = _habitual(grids, large, small, people)
        if 2 * _count(small) > _count(large) or _count(habitual):
            suspects = habitual if _count(habitual) and _count(small) < _count(large) else small
            doubt = f"seems to have both percentages ({name(large)}) and fractions ({name(suspects)})"
        else:
            report.notes.append(f"These are read as less than 1%: {name(small)}.")
    elif not _count(large) and not _count(small) and _count(ones) and signed.any():
        doubt = f"has percentages beside a plain 1, which could mean 1% or certain ({name(ones)})"
    if doubt:
        doubt += ". Correct those cells, or say which scale."
    elif _count(large) and _like_ratings(grids, plain, signed):
        doubt = f"could have small percentages, or ratings from 0 to 10 or 1 to 5 ({name(large)}). Say which."
    if doubt:
        report.doubts.append(Doubt("scale", f"{table.name} {doubt}"))
        return None
    _note_rated(grids, plain, report)
    scale = "percent" if _count(large) else "fraction"
    report.facts["Scale"] = MEANINGS[scale] if plain.any() or not signed.any() else "percentages, as marked"
    return scale


def _like_ratings(grids: list[Grid], plain: NDArray[np.float64], signed: NDArray[np.bool_]) -> bool:
    """Percentages of rare events are small too, but have values such as 0.1 and 20, and few from 6 to 9."""
    # Summed, so that twenty outcomes at 5 each count as 100.
    totals = np.concatenate([plain[grid.codes].sum(axis=1) for grid in grids])
    is_marked = np.concatenate([signed[grid.codes].any(axis=1) for grid in grids])
    totals = totals[~is_marked].round(6)
    if len(totals) <= is_marked.sum():
        return False
    if totals.max() <= 10 and not (totals % 0.5).any():
        return True
    # A slider gives decimals, and someone may have typed 70 for 7.
    return bool((totals <= 10).mean() >= 0.9 and ((totals > 5) & (totals < 10)).mean() >= 0.2)


def _note_rated(grids: list[Grid], plain: NDArray[np.float64], report: Report) -> None:
    """Among percentages, a form may also ask how confident people are, from 1 to 5."""
    totals = ((grid.target.key, plain[grid.codes].sum(axis=1)) for grid in grids if len(grid.rows) >= HABIT)
    if rated := [key for key, each in totals if 1 < each.max() <= 10 and not (each % 1).any()]:
        report.notes.append(
            f"These questions have only whole numbers up to 10, read as percentages: {some(rated)}. "
            "If they are ratings, ignore their columns or import them apart."
        )


def _count(marks: Marks) -> int:
    return sum(map(np.count_nonzero, marks))


def _habitual(grids: list[Grid], large: Marks, small: Marks, people: Indices) -> Marks:
    """The small forecasts of anyone who seems to have written fractions throughout."""

    def each_person(marks: Marks) -> Indices:
        rows = np.concatenate([grid.rows[each] for grid, each in zip(grids, marks, strict=True)])
        return np.bincount(people[rows], minlength=people.max() + 1)

    enough = min(HABIT, max(2, len(grids)))
    habit = (each_person(small) >= enough) & (each_person(large) == 0)
    return [each & habit[people[grid.rows]] for grid, each in zip(grids, small, strict=True)]
