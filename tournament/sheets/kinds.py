"""Telling responses from a list of questions, to say so when one is given as the other."""

from tournament.sheets.columns import (
    LONG_FIELDS,
    QUESTION_FIELDS,
    assign_fields,
    holds_chances,
    plain,
    plain_headers,
)
from tournament.sheets.forecasts.people import IDENTIFYING
from tournament.sheets.questions.finder import Finder, split_number, split_outcome
from tournament.sheets.table import Table


def holds_responses(table: Table, finder: Finder) -> bool:
    asked, answered = _question_fields(table), assign_fields(table, LONG_FIELDS, {})
    names_people = any(name in answered for name in IDENTIFYING)
    if "question" in answered and "probability" in answered and names_people:
        return not asked.keys() & {"outcomes", "closes", "description"}
    if "question" in asked:
        return False
    spare = [column for place, column in enumerate(table.columns) if place not in asked.values()]
    numeric = [column.header for column in spare if holds_chances(column)]
    if any(_asks(header, finder) for header in numeric):
        return True
    # A list of questions may have a column of points, or of the crowd's forecast.
    return names_people and "outcome" not in asked and len(numeric) > ("key" in asked)


def holds_questions(table: Table, finder: Finder) -> bool:
    asked, answered = _question_fields(table), assign_fields(table, LONG_FIELDS, {})
    if answered.keys() & {*IDENTIFYING, "probability"} or any(_asks(each, finder) for each in table.header):
        return False
    has_texts = (
        "question" in asked and plain(table.columns[asked["question"]].header) != "title"
    )  # Or a job's.
    return has_texts or bool(
        asked.keys() & {"key", "question"} and asked.keys() & {"outcome", "outcomes", "closes"}
    )


def _question_fields(table: Table) -> dict[str, int]:
    """Without a “Name” column, which files of both kinds have."""
    places, headers = assign_fields(table, QUESTION_FIELDS, {}), plain_headers(table)
    return {field: place for field, place in places.items() if headers[place] != "name"}


def _asks(header: str, finder: Finder) -> bool:
    return bool(
        "?" in header or split_number(header)[0] or split_outcome(header)[1] or finder.recognises(header)
    )
