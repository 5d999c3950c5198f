"""The questions that could be made from a forecasts file, for an organiser who has no list of them."""

import re
from collections import defaultdict

import numpy as np

from tournament.sheets.columns import (
    plain,
)
from tournament.sheets.forecasts.layout import Layout
from tournament.sheets.questions.finder import LONGEST_TEXT, Finder, split_number, split_outcome
from tournament.sheets.questions.rows import QuestionRow
from tournament.sheets.report import shorten
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import find_label, is_blank, read_chance, squash

# Columns of small numbers that forms and people add, and that are not questions.
BOOKKEEPING = re.compile(r"|#|id|no|row|index|age|rank|score|total|(total)?points|(response|column)(id|\d*)")
KEY = re.compile(r"[A-Za-z0-9][\w-]{0,29}", re.ASCII)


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
