"""What each column of a forecasts file is."""

from dataclasses import dataclass, field

from tournament.sheets.columns import (
    IGNORE,
    LONG_FIELDS,
    PERSON_FIELDS,
    assign_fields,
    check_chosen,
    chosen_roles,
    describe,
    meanings_of,
)
from tournament.sheets.forecasts import wide
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, split_outcome
from tournament.sheets.report import Report, shorten, some
from tournament.sheets.table import Column, Table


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
    places = assign_fields(table, PERSON_FIELDS, chosen, taken=slots)
    free -= {*slots, *places.values()}
    matched = wide.match_columns(table, finder, free, slots, loosely=True)
    titles = {
        split_outcome(table.columns[place].header)[0]: matched[place].target
        for place in sorted(free & {*matched})
    }
    if unlike := [
        f"“{shorten(title, 40)}” as “{shorten(target.text, 40)}”"
        for title, target in titles.items()
        if " " in title
    ]:
        report.notes.append(
            f"Matched by number or key although worded differently, so check: {some(unlike)}."
        )
    return places, matched
