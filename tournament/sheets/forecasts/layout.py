"""What each column of a forecasts file is."""

import re
from dataclasses import dataclass, field

from tournament.sheets.columns import (
    IGNORE,
    LONG_FIELDS,
    PERSON_FIELDS,
    assign_fields,
    check_chosen,
    chosen_roles,
    describe,
    holds_chances,
    meanings_of,
    plain,
)
from tournament.sheets.forecasts import wide
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, split_outcome, starts_alike
from tournament.sheets.report import Report, shorten, some
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import is_blank, read_chance, squash

DATED = re.compile(r"\d{4}|\d[./-]\w+[./-]\d|\d:\d")
SUMMARIES = re.compile(r"averages?|avg|mean|median|sum|count|totals?|outcomes?|results?|resolution|actual")


@dataclass
class Layout:
    is_long: bool
    fields: dict[str, Column]
    slots: dict[int, wide.Slot] = field(default_factory=dict)
    unused: list[Column] = field(default_factory=list)  # Neither recognised nor set aside by the organiser.


def lay_out(table: Table, finder: Finder, options: Options, report: Report) -> Layout:
    chosen = chosen_roles(table, "forecasts", options.mapping, report)
    places = assign_fields(table, LONG_FIELDS, chosen)
    is_long = "question" in places and "probability" in places
    slots: dict[int, wide.Slot] = {}
    if is_long:
        check_chosen(table, LONG_FIELDS, chosen.values(), report)
    else:
        places, slots = _wide(table, finder, chosen, report)
    roles = {place: name for name, place in places.items()} | {
        place: each.role for place, each in slots.items()
    }
    meanings = meanings_of(LONG_FIELDS) | {
        slot.role: slot.meaning for slot in wide.all_slots(finder) if not is_long
    }
    kind = "long, a probability a row" if is_long else "wide, a submission a row"
    report.readings["forecasts"] = describe(table, kind, roles, meanings)
    unused = [column for place, column in enumerate(table.columns) if place not in roles | chosen]
    return Layout(is_long, {name: table.columns[place] for name, place in places.items()}, slots, unused)


def _wide(
    table: Table, finder: Finder, chosen: dict[int, str], report: Report
) -> tuple[dict[str, int], dict[int, wide.Slot]]:
    """A key or a text is surer than a usual header, and that is surer than a leading number."""
    named = {
        place: wide.find_slot(role.removeprefix(wide.ROLE), finder)
        for place, role in chosen.items()
        if role not in (*PERSON_FIELDS, IGNORE)
    }
    slots = {place: slot for place, slot in named.items() if slot}
    check_chosen(table, LONG_FIELDS, [role for place, role in chosen.items() if place not in slots], report)
    free = set(range(len(table.columns))) - set(chosen)
    slots = wide.match_columns(table, finder, free, slots)
    durations = [place for place in free if _is_duration(table.columns[place])]
    places = assign_fields(table, PERSON_FIELDS, chosen, taken=[*slots, *durations])
    free -= {*slots, *places.values()}
    # Numbers first, since “Q1 reasoning” starts like “Q1 probability”.
    numeric = {place for place in free if holds_chances(table.columns[place])}
    for candidates in (numeric, free - numeric):
        slots = wide.match_columns(table, finder, candidates, slots, loosely=True)
    titles = {
        split_outcome(table.columns[place].header)[0]: slots[place] for place in sorted(free & {*slots})
    }
    if unlike := [
        f"“{shorten(title, 40)}” as “{shorten(slot.target.text, 40)}”"
        for title, slot in titles.items()
        if not starts_alike(title, slot.target.text)
    ]:
        report.notes.append(
            f"Matched by number or key although worded differently, so check: {some(unlike)}."
        )
    return places, slots


def _is_duration(column: Column) -> bool:
    """A form may ask how much time people took."""
    return (
        plain(column.header) == "time" and not column.is_empty and not any(map(DATED.search, column.values))
    )


def without_summaries(table: Table, report: Report) -> Table:
    """A wide sheet without the rows, such as Average or Outcome, that its keeper added at the foot."""
    rows = len(table)
    while rows > 1 and _is_summary([cell for column in table.columns if (cell := column[rows - 1])]):
        rows -= 1
        report.notes.append(f"{table.name}: Ignored row {table.numbers[rows]}, which sums up the others.")
    return table.head(rows)


def _is_summary(cells: list[str]) -> bool:
    if not cells or not SUMMARIES.fullmatch(squash(cells[0]).rstrip(":")):
        return False
    return all(read_chance(cell) or is_blank(cell) or squash(cell) in ("yes", "no") for cell in cells[1:])
