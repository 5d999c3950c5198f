"""Recognising, in a file from before, someone who has since deleted their account.

Only hashes are kept, keyed with the site's secret, and nothing ties them to the entry that stays behind.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.utils.crypto import salted_hmac

from tournament.actions.invitations import SELF_NAMED, vouched
from tournament.clock import to_micros
from tournament.models import Departure, Participant, Tournament
from tournament.text import fold

KINDS = ["email", "id", "name", "row"]  # Of key, surest first.


def keys_of(email: str, student_id: str, name: str) -> list[str]:
    """The ways to know a person again, surest first. Phones curl the apostrophe in a name."""
    known = {"email": email, "id": student_id, "name": name.replace("’", "'")}
    return [f"{kind}:{fold(value)}" for kind, value in known.items() if value]


def entry_mark(pk: int, joined_at: datetime) -> str:
    """What an archive calls an entry, so that this site knows it again under any name."""
    return _mark(f"entry:{pk} {to_micros(joined_at)}")


def remember_departures(entries: Iterable[Participant]) -> None:
    """Call it while the entries still have their details."""
    Departure.objects.bulk_create(
        Departure(tournament_id=entry.tournament_id, marks=_marks(entry)) for entry in entries
    )


def _marks(entry: Participant) -> list[str]:
    """Of what organisers gave. Anyone could type another's name or address, and so keep them out."""
    keys = keys_of(entry.email, entry.student_id, vouched(entry, "real_name"))
    keys += [entry.import_key] if entry.import_key not in ("", SELF_NAMED) else []
    return [entry_mark(entry.pk, entry.joined_at), *sorted(set(map(_mark, keys)))]


def _mark(key: str) -> str:
    return f"{_kind(key)}:{salted_hmac('departure', key, algorithm='sha256').hexdigest()[:32]}"


def _kind(key: str) -> str:
    return key.partition(":")[0]


class Departed:
    """Those who were in a tournament, and deleted their accounts."""

    def __init__(self, tournament: Tournament) -> None:
        self.by_mark: dict[str, list[list[str]]] = defaultdict(list)
        for marks in tournament.departures.values_list("marks", flat=True) if tournament.pk else ():
            for mark in marks:
                self.by_mark[mark].append(marks)

    def includes(self, keys: list[str]) -> bool:
        """The surest kind of key that both have decides, so a namesake with another address is not them."""
        own = {_kind(key): _mark(key) for key in keys} if self.by_mark else {}
        for marks in (marks for mark in own.values() for marks in self.by_mark.get(mark, ())):
            surest = min(own.keys() & map(_kind, marks), key=KINDS.index)
            if own[surest] in marks:
                return True
        return False


def departures_by_entry() -> dict[str, list[str]]:
    """The marks of everyone who has left this site, under the `entry_mark` of each entry."""
    everyone = Departure.objects.values_list("marks", flat=True)
    return {mark: marks for marks in everyone for mark in marks if _kind(mark) == "entry"}
