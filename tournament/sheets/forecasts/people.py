"""Who wrote each row. An address or a student ID identifies a person; failing those, a name does."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, fields, replace
from unicodedata import normalize

import numpy as np

from tournament.actions.departures import keys_of
from tournament.sheets.forecasts.layout import Layout
from tournament.sheets.limits import Limits
from tournament.sheets.table import Column, Indices, Table, distinct_rows
from tournament.sheets.table.cells import ERROR, is_blank
from tournament.text import fold

ADDRESS = re.compile(r"(?<![^\s<>(),;:])[^\s<>(),;:@]+@[^\s<>(),;:@]+\.[^\s<>(),;:@]+")
IDENTIFYING = ("participant", "first_name", "last_name", "real_name", "email", "student_id")


@dataclass
class Person:
    name: str = ""  # Public, so never an address. Empty if there is none.
    real_name: str = ""
    email: str = ""
    student_id: str = ""
    group: str = ""
    row: int = 0  # The number of their first data row.
    other_name: str = ""  # One that another of their rows gives.

    @property
    def keys(self) -> list[str]:
        """The ways to know this person again, surest first."""
        return keys_of(self.email, self.student_id, self.real_name or self.name) or [f"row:{self.row}"]

    @property
    def is_nameless(self) -> bool:
        return not (self.name or self.real_name or self.email or self.student_id)

    def complete_from(self, other: "Person") -> None:
        if self.name and other.name and fold(self.name) != fold(other.name):
            self.other_name = other.name
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) or getattr(other, field.name))


def read_people(table: Table, layout: Layout, first_row: int, limits: Limits) -> tuple[list[Person], Indices]:
    """The distinct people in order of appearance, and each row's place among them."""
    used = {name: layout.fields[name] for name in (*IDENTIFYING, "group") if name in layout.fields}
    used |= {name: _named(column) for name, column in used.items() if name == "email" or not layout.is_long}
    firsts, spellings = distinct_rows((column.codes for column in used.values()), len(table))
    limits.check_people(table.name, len(firsts))
    # Names are compared in a form that can be many times as long.
    compared = (normalize("NFKC", column[row]) for column in used.values() for row in firsts)
    limits.check_text(table.name, sum(map(len, compared)))
    seen = [
        _person({name: column[row] for name, column in used.items()}, first_row + int(row)) for row in firsts
    ]
    # Rows that name nobody are each a person of their own.
    nameless = np.flatnonzero(np.array([person.is_nameless for person in seen], bool)[spellings])
    limits.check_people(table.name, len(nameless))
    groups = [seen[spelling].group for spelling in spellings[nameless]]
    spellings[nameless] = len(seen) + np.arange(len(nameless))
    seen += [
        Person(group=group, row=first_row + row) for row, group in zip(nameless.tolist(), groups, strict=True)
    ]
    people, places = _merge(seen)
    return people, places[spellings]


def _named(column: Column) -> Column:
    """Everyone who is “anonymous” (as Microsoft Forms puts it) or #NULL! is not one person."""
    values = [
        "" if text.lower() == "anonymous" or ERROR.fullmatch(text.lower()) else text for text in column.values
    ]
    return replace(column, values=values)


def _full_name(name: str, first: str, last: str) -> str:
    """Beside only a “Surname” column, “Name” is the first name; and the other way about."""
    if bool(first) == bool(last) or not name:
        return f"{first} {last}".strip()
    return name if f" {fold(first or last)} " in f" {fold(name)} " else f"{first or name} {last or name}"


def _person(cells: dict[str, str], row: int) -> Person:
    cells = defaultdict(str, {name: " ".join(text.split()) for name, text in cells.items()})
    full_name = _full_name(cells["participant"], cells["first_name"], cells["last_name"])
    names = [cells["participant"], full_name, cells["real_name"], cells["email"]]
    addresses = [match[0] for text in (names[3], *names[:3]) if (match := ADDRESS.search(text))]
    names = [ADDRESS.sub("", text).strip(" <>(),;:") if ADDRESS.search(text) else text for text in names]
    return Person(
        name=next(filter(None, names), ""),
        real_name=names[2] or (full_name if names[0] else ""),
        email=addresses[0].lower() if addresses else "",
        student_id="" if is_blank(cells["student_id"]) else cells["student_id"],
        group="" if ADDRESS.search(cells["group"]) else cells["group"],
        row=row,
    )


def _merge(seen: list[Person]) -> tuple[list[Person], Indices]:
    """Someone who gave only a name is taken for the one person, if any, who gave it with an address."""
    surer = defaultdict(set)
    for person in seen:
        for key in person.keys[1:]:
            surer[key].add(person.keys[0])
    people: list[Person] = []
    found: dict[str, int] = {}
    places = np.zeros(len(seen), dtype=np.int32)
    for index in sorted(range(len(seen)), key=lambda index: seen[index].row):
        key = seen[index].keys[0]
        key = next(iter(surer[key])) if len(surer.get(key, ())) == 1 else key
        places[index] = found.setdefault(key, len(people))
        if places[index] == len(people):
            people.append(seen[index])
        else:
            people[places[index]].complete_from(seen[index])
    return people, places


def match_entries(people: list[Person], entries: dict[int, tuple[str, Person]]) -> list[int | None]:
    """For each person, the entry that is theirs already. `entries` holds each one's import key and details.

    Only an import's own key matches by name, so someone who signed up never gains a namesake's forecasts.
    """
    exact = {key: entry for entry, (key, _) in entries.items() if key}
    others = defaultdict(list)
    for entry, (import_key, known) in entries.items():
        for key in known.keys:
            if key.startswith(("email:", "id:")) or (key.startswith("name:") and import_key):
                others[key].append(entry)
    matches = [exact.get(person.keys[0]) for person in people]
    taken = set(matches)
    wanted = Counter(key for person in people for key in person.keys)
    for place, person in enumerate(people):
        for key in person.keys if matches[place] is None else ():
            found = [exact[key]] if key in exact else others.get(key, [])
            if (
                len(found) == wanted[key] == 1
                and found[0] not in taken
                and _agree(person, entries[found[0]][1])
            ):
                matches[place] = found[0]
                taken.add(found[0])
                break
    return matches


def _agree(one: Person, other: Person) -> bool:
    """Whether nothing surer than a name tells the two apart."""
    for first, second in ((one.email, other.email), (one.student_id, other.student_id)):
        if first and second:
            return fold(first) == fold(second)
    return True
