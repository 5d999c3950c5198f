"""The questions that could be made from a forecasts file, for an organiser who has no list of them."""

import re
from collections import defaultdict
from itertools import chain, count

import numpy as np

from scoring.models import MAX_OUTCOMES
from tournament.sheets.columns import (
    holds_chances,
    plain,
)
from tournament.sheets.forecasts.layout import Layout
from tournament.sheets.limits import Limits, UnreadableFile
from tournament.sheets.questions.finder import LONGEST_TEXT, Finder, split_number, split_outcome
from tournament.sheets.questions.rows import QuestionRow
from tournament.sheets.report import shorten
from tournament.sheets.table import Table
from tournament.sheets.table.cells import find_label, squash

# Columns of small numbers that forms and people add, and that are not questions.
BOOKKEEPING = re.compile(
    r"|#|id|no|row|index|rank|score|total|(total)?points|(response|column)(id|\d*)|(whatis)?(your)?age|howoldareyou"
)
KEY = re.compile(r"[A-Za-z0-9][\w-]{0,29}", re.ASCII)


def propose_questions(table: Table, layout: Layout, finder: Finder, limits: Limits) -> list[QuestionRow]:
    found = _from_rows(layout) if layout.is_long else _from_headers(layout)
    found = {title: labels for title, labels in found.items() if title and not finder.exactly(title)}
    limits.check_questions(table.name, len(found))
    for title, labels in found.items():
        if len(labels) > MAX_OUTCOMES:
            raise UnreadableFile(
                f"{table.name} gives “{shorten(title)}” {len(labels):,} outcomes, and a question can have "
                f"{MAX_OUTCOMES}. Correct them, or ignore the column that they come from."
            )
    taken = {squash(target.key) for target in finder.targets}
    questions = []
    for place, (title, labels) in enumerate(found.items(), 1):
        number, text = split_number(title)
        wishes = chain([title if KEY.fullmatch(title) else "", number], map(str, count(place)))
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
    for column in layout.unused:
        is_bookkeeping = BOOKKEEPING.fullmatch(plain(column.header)) or column.header.startswith("Points - ")
        if not is_bookkeeping and holds_chances(column):
            headers[split_outcome(column.header)[0]].append(column.header)
    found: dict[str, list[str]] = {}
    for stem, each in headers.items():
        labels = [label for header in each if (label := split_outcome(header)[1])]
        found |= {stem: labels} if len(labels) > 1 else {header: [] for header in each}
    return _without_asides(found)


def _without_asides(found: dict[str, list[str]]) -> dict[str, list[str]]:
    """A form also asks about its respondent. Among real questions, “Years in post” stands out."""

    def is_question(title: str) -> bool:
        return bool(found[title] or split_number(title)[0] or "?" in title or len(title.split()) > 4)

    questions = {title: labels for title, labels in found.items() if is_question(title)}
    return questions if len(questions) >= len(found) / 2 else found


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
