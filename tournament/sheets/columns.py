"""Which column holds which field: as the organiser says, or else by its header."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tournament.sheets.report import ColumnUse, Reading, Report, shorten, some
from tournament.sheets.table import Column, Table
from tournament.sheets.table.cells import is_blank, read_chance, squash
from tournament.text import fold

IGNORE = "ignore"


@dataclass(frozen=True)
class Field:
    meaning: str
    headers: str  # The usual ones, best first.
    phrase: str = ""  # A pattern for a form's longer ways of asking, as `plain` leaves them.


QUESTION_FIELDS = {
    "key": Field("Key", "key, question key, question id, id, slug, code, number, no, #, question number"),
    "question": Field("Question", "question, question text, title, question title, text, prompt, name"),
    "outcomes": Field("Possible outcomes", "outcomes, possible outcomes, options, choices, answers"),
    "opens": Field("Opens", "opens, open, opens at, open time, open date, start, starts, start date"),
    "closes": Field("Closes", "closes, close, closes at, close time, close date, deadline, end, end date"),
    "known_at": Field("Outcome known at", "known at, known, known on, date known"),
    "timing": Field("Timing", "timing"),
    "weight": Field("Weight", "weight, weights, weighting"),
    "outcome": Field("What happened", "outcome, resolution, result, answer, actual, resolved as"),
    "description": Field("Description", "description, details, background, resolution criteria, criteria"),
}
PERSON_FIELDS = {
    "participant": Field(
        "Public name",
        "public name, display name, nickname, participant, participant name, forecaster, forecaster name, "
        "name, your name, what is your name, what's your name, username, user, player, respondent, student, "
        "student name, full name, your full name, model, participant id, forecaster id, user id, person, "
        "employee name, who are you, alias, pseudonym, handle, nom, nombre, nome, naam, navn, namn",
        "^(?!.*mail)(.*your(full|display|nick|user)?name|nameor|.*name.*leaderboard|.*leaderboardname"
        "|(dein|ihr)name|wieheis+t|votrenom|[ts]unombre)",
    ),
    "first_name": Field("First name", "first name, given name, forename, vorname, prénom, voornaam"),
    "last_name": Field("Last name", "last name, family name, surname, nachname, achternaam, apellidos"),
    "real_name": Field("Real name (organisers only)", "real name, full name, name"),
    "email": Field(
        "E-mail (organisers only)",
        "email, email address, your email, your email address, what is your email address, mail, username",
        "youre?mail|^e?mailadres|^adresse(email|demessagerie)|correoelectr",
    ),
    "student_id": Field("Student ID (organisers only)", "student id, student number, student no"),
    "group": Field("Group", "group, team, section, class, group name, team name"),
    "time": Field(
        "Time",
        "time, timestamp, completion time, submitted at, submitted, submission time, submission date, "
        "date submitted, created at, datetime, date, start time, zeitstempel, horodateur, marca temporal, "
        "tijdstempel, fertigstellungszeit, heure de fin, hora de finalización, tijd van voltooien",
    ),
}
LONG_FIELDS = PERSON_FIELDS | {
    "question": Field("Question", "question, key, question key, question id, question text, title, id"),
    "outcome": Field("Outcome forecast", "outcome, option, choice, answer option"),
    "probability": Field("Probability", "probability, prob, p, forecast, prediction, chance, value"),
}


def plain(header: str) -> str:
    """
    >>> plain("1. E-mail address (optional):")
    'emailaddress'
    """
    return re.sub(r"^\d+[.)] |\(.*\)|[^\w#]|_", "", fold(header))


def _usual(fields: dict[str, Field]) -> frozenset[str]:
    return frozenset(plain(header) for field in fields.values() for header in field.headers.split(","))


QUESTION_HEADERS, FORECAST_HEADERS = _usual(QUESTION_FIELDS), _usual(LONG_FIELDS)


def find_column(table: Table, name: str) -> int | None:
    places = [f"#{place}" for place in range(1, len(table.columns) + 1)]
    if name in places:
        return places.index(name)
    headers = [squash(header) for header in table.header]
    return headers.index(squash(name)) if squash(name) in headers else None


def chosen_roles(table: Table, kind: str, mapping: list[tuple[str, str]], report: Report) -> dict[int, str]:
    """The roles that the organiser gave to columns of the `kind` file, by their places."""
    roles = {}
    for pair in mapping:
        role, place = pair[0].removeprefix(f"{kind}."), find_column(table, pair[1])
        if place is not None and (role != pair[0] or _is_for(kind, role)):
            roles[place] = role
            report.mapped.add(pair)
    return roles


def _is_for(kind: str, role: str) -> bool:
    if role.startswith(("questions.", "forecasts.")):
        return False
    if kind == "questions":
        return role in (*QUESTION_FIELDS, IGNORE)
    return role in LONG_FIELDS or role not in QUESTION_FIELDS


def check_mapping(mapping: list[tuple[str, str]], report: Report) -> None:
    headers = some([use.header for reading in report.readings.values() for use in reading.columns], 30)
    for role, name in mapping:
        if (role, name) not in report.mapped:
            message = f"No column “{name}” can be mapped to “{role}”. Check both; the columns are: {headers}."
            report.refuse([message])


def assign_fields(
    table: Table, fields: dict[str, Field], chosen: dict[int, str], taken: Collection[int] = ()
) -> dict[str, int]:
    """The place of each field's column. Forms can leave their own Name empty, so a filled one wins."""
    places = {role: place for place, role in chosen.items() if role in fields}
    free = dict(enumerate(plain_headers(table)))
    free = {place: header for place, header in free.items() if place not in chosen and place not in taken}
    for name, field in fields.items():
        usual = [plain(header) for header in field.headers.split(",")]
        ranks = {
            place: (_says_nothing(table.columns[place]), [*usual, header].index(header))
            for place, header in free.items()
            if header in usual
            or (field.phrase and re.search(field.phrase, header) and not holds_chances(table.columns[place]))
        }
        if ranks and name not in places:
            places[name] = min(ranks, key=ranks.__getitem__)
            del free[places[name]]
    return places


def plain_headers(table: Table) -> list[str]:
    """Microsoft Forms keeps Name and Email for its own columns, even empty, and calls the form's Name2."""
    headers = [plain(header) for header in table.header]
    unused = {
        header
        for header, column in zip(headers, table.columns, strict=True)
        if header in ("name", "email") and _says_nothing(column)
    }
    return [stem if (stem := header.rstrip("12")) in unused else header for header in headers]


def check_chosen(table: Table, fields: dict[str, Field], roles: Collection[str], report: Report) -> None:
    for role in sorted(set(roles) - {IGNORE}):
        if role not in fields:
            report.error(
                table, f"“{role}” is no field, nor a question's key. The fields are: {', '.join(fields)}."
            )
        elif list(roles).count(role) > 1:
            report.error(table, f"More than one column is mapped to “{fields[role].meaning}”. Keep one.")


def holds_chances(column: Column) -> bool:
    """Whether most of what it holds could be probabilities."""
    uses = np.bincount(column.codes, minlength=len(column.values))
    chances = [read_chance(text) for text in column.values]
    fitting = uses[[chance is not None and 0 <= chance.number <= 100 for chance in chances]].sum()
    return bool(fitting and 2 * fitting >= uses[[not is_blank(text) for text in column.values]].sum())


def _says_nothing(column: Column) -> bool:
    return all(value.lower() in ("", "anonymous") for value in column.values)


def describe(table: Table, layout: str, roles: dict[int, str], meanings: dict[str, str]) -> Reading:
    uses = [
        ColumnUse(column.header, _examples(column), role := roles.get(place, ""), meanings.get(role, ""))
        for place, column in enumerate(table.columns)
    ]
    return Reading(table.name, layout, len(table), uses, meanings)


def meanings_of(fields: dict[str, Field]) -> dict[str, str]:
    return {name: field.meaning for name, field in fields.items()}


def _examples(column: Column) -> str:
    return " · ".join([shorten(value, 26) for value in column.values[:4] if value][:3])
