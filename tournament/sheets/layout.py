"""What each column of a forecasts file is, and the questions that could be made of those left over."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tournament.sheets import wide
from tournament.sheets.cells import find_label, is_blank, read_chance, squash
from tournament.sheets.columns import (
    IGNORE,
    LONG_FIELDS,
    PERSON_FIELDS,
    assign_fields,
    check_chosen,
    chosen_roles,
    describe,
    meanings_of,
    plain,
)
from tournament.sheets.headers import LONGEST_TEXT, Finder, split_number, split_outcome
from tournament.sheets.options import Options
from tournament.sheets.questions import QuestionRow
from tournament.sheets.report import Report, shorten, some
from tournament.sheets.table import Column, Table

# Columns of small numbers that forms and people add, and that are not questions.
BOOKKEEPING = re.compile(r"|#|id|no|row|index|age|rank|score|total|(total)?points|(response|column)(id|\d*)")
KEY = re.compile(r"[A-Za-z0-9][\w-]{0,29}", re.ASCII)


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


def propose_questions(table: Table, layout: Layout, finder: Finder) -> list[QuestionRow]:
    found = _from_rows(layout) if layout.is_long else _from_headers(layout)
    found = {title: labels for title, labels in found.items() if title and not finder.exactly(title)}
    taken = {squash(target.key) for target in finder.targets}
    questions = []
    for place, (title, labels) in enumerate(found.items(), 1):
        number, text = split_number(title)
        wishes = (
            title if KEY.fullmatch(title) else "",
            number,
            *map(str, range(place, place + len(taken) + 1)),
        )
        key = next(key for key in wishes if key and squash(key) not in taken)
        taken.add(squash(key))
        is_binary = all(find_label(label, (), binary=True) is not None for label in labels)
        text = text if text and key == number else title
        given = {"question": shorten(text, LONGEST_TEXT)} | (
            {"description": text} if len(text) > LONGEST_TEXT else {}
        )
        questions.append(
            QuestionRow(key, table.name, None, given | ({} if is_binary else {"outcomes": labels}))
        )
    return questions


def _from_headers(layout: Layout) -> dict[str, list[str]]:
    headers = defaultdict(list)
    for column in filter(_holds_chances, layout.unused):
        headers[split_outcome(column.header)[0]].append(column.header)
    found: dict[str, list[str]] = {}
    for stem, each in headers.items():
        labels = [label for header in each if (label := split_outcome(header)[1])]
        found |= {stem: labels} if len(labels) > 1 else {header: [] for header in each}
    return found


def _holds_chances(column: Column) -> bool:
    if BOOKKEEPING.fullmatch(plain(column.header)) or column.header.startswith("Points - "):
        return False
    uses = np.bincount(column.codes, minlength=len(column.values))
    chances = [read_chance(text) for text in column.values]
    fitting = uses[[chance is not None and 0 <= chance.number <= 100 for chance in chances]].sum()
    return bool(fitting and 2 * fitting >= uses[[not is_blank(text) for text in column.values]].sum())


def _from_rows(layout: Layout) -> dict[str, list[str]]:
    questions, outcomes = layout.fields["question"], layout.fields.get("outcome")
    titles = {squash(text): text for text in reversed(questions.values)}
    found: dict[str, dict[str, str]] = {titles[squash(text)]: {} for text in questions.values}
    if outcomes:
        for pair in np.unique(questions.codes.astype(np.int64) * len(outcomes.values) + outcomes.codes):
            title, label = (
                questions.values[pair // len(outcomes.values)],
                outcomes.values[pair % len(outcomes.values)],
            )
            if label:
                found[titles[squash(title)]].setdefault(squash(label), label)
    return {title: list(labels.values()) for title, labels in found.items()}
