"""A class list in, and personal links out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError
from django.urls import reverse

from tournament.actions.roster import DETAILS, Member
from tournament.models import Participant
from tournament.sheets.kinds import holds_questions
from tournament.sheets.limits import UnreadableFile
from tournament.sheets.questions.finder import Finder
from tournament.sheets.table import read_table
from tournament.sheets.table.cells import is_blank, whole
from tournament.text import fold, tidy

MOST_PEOPLE = 20_000
# The usual headers without spaces or punctuation, surest first.
HEADERS = {
    "real_name": "realname fullname name studentname student participant employeename employee",
    "first_name": "firstname firstnames givenname givennames forename forenames first",
    "last_name": "lastname surname familyname last",
    "email": "email emailaddress studentemail workemail mail",
    "student_id": "studentid studentnumber studentno sisuserid idnumber matriculationnumber employeeid id",
    "group": "group groups team section class tutorialgroup tutorial department",
}
KNOWN = {header for headers in HEADERS.values() for header in headers.split()}
WRAPPED_ADDRESS = re.compile(r"[^<>]*<([^<>]+)>|mailto:(.+)")
# Gradebooks from Canvas have this row under their header.
NOT_A_PERSON = "points possible"
EXAMPLE = [["Name", "E-mail", "Group", "Student ID"]]


@dataclass
class Roster:
    members: list[Member] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What was passed over.


def read_roster(data: bytes, filename: str) -> Roster:
    """Raises UnreadableFile, or a ValidationError that lists every bad cell."""
    table = read_table(data, filename, recognises=lambda header: _bare(header) in KNOWN)
    if holds_questions(table, Finder([])):
        raise UnreadableFile(f"{filename} seems to list questions, not people. Use the Import tab for it.")
    places = _find_columns(table.header, filename)
    if not 0 < len(table) <= MOST_PEOPLE:
        raise UnreadableFile(
            f"{filename} has {len(table):,} people. A roster holds from 1 to {MOST_PEOPLE:,}."
        )
    roster = Roster(notes=table.notes)
    problems: list[str] = []
    spellings: dict[str, str] = {}
    for number, cells in table.rows():
        member = _member(number, {name: whole(tidy(cells[place])) for name, place in places.items()})
        member = replace(member, group=spellings.setdefault(fold(member.group), member.group))
        if fold(member.real_name) == NOT_A_PERSON:
            roster.notes.append(f"Ignored row {number} (“{member.real_name}”).")
        else:
            roster.members.append(member)
            problems += _problems(member)
    if problems:
        raise ValidationError(problems)
    if ignored := [header for place, header in enumerate(table.header) if place not in places.values()]:
        roster.notes.append(f"Ignored these columns: {', '.join(ignored)[:300]}.")
    return roster


def link_rows(entries: Iterable[Participant], site: str) -> Iterator[list[str]]:
    """A sheet for a mail merge."""
    yield [*EXAMPLE[0], "Personal link"]
    template = site + reverse("claim_entry", args=["TOKEN"])
    for entry in entries:
        link = entry.claim_token.join(template.rsplit("TOKEN", 1))
        yield [entry.real_name or entry.name, entry.email, entry.group, entry.student_id, link]


def _bare(header: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", fold(header))


def _find_columns(header: list[str], filename: str) -> dict[str, int]:
    bare = [_bare(title) for title in header]
    places = {}
    for name, usual in HEADERS.items():
        if found := next((title for title in usual.split() if title in bare), None):
            places[name] = bare.index(found)
            if bare.count(found) > 1:
                raise UnreadableFile(f"{filename} has two “{header[places[name]]}” columns. Remove one.")
    if not places.keys() - {"group"}:
        raise UnreadableFile(
            f"{filename} has no column headed Name, E-mail or Student ID. Its header reads: "
            f"{', '.join(header)[:200]}. Add a header row, or rename the columns."
        )
    return places


def _member(row: int, cells: dict[str, str]) -> Member:
    first, last, name = (cells.get(part, "") for part in ("first_name", "last_name", "real_name"))
    # "Name" beside "Surname" is the first name.
    if not name or (last and "first_name" not in cells and fold(last) not in fold(name).split()):
        name = tidy(f"{first or name} {last}")
    email, student_id = (
        "" if is_blank(cell := cells.get(part, "")) else cell for part in ("email", "student_id")
    )
    if wrapped := WRAPPED_ADDRESS.fullmatch(email):
        email = wrapped[1] or wrapped[2]
    return Member(row, name, email.lower(), student_id, cells.get("group", ""))


def _problems(member: Member) -> Iterator[str]:
    if not (member.real_name or member.email or member.student_id):
        yield f"Row {member.row} has no name, e-mail address or student ID."
    for name in DETAILS:
        column, value = getattr(Participant, name).field, getattr(member, name)
        try:
            column.run_validators(value)
        except ValidationError as error:
            yield f"Row {member.row}, {column.verbose_name} “{value[:60]}”: {error.messages[0]}"
    if "@" in member.group:
        yield f"Row {member.row} has the group “{member.group[:60]}”. Groups are public: use no address."
