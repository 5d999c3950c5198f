"""Entering a roster's people in a tournament, each of them once however often it is loaded."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from random import SystemRandom

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from scoring import resolution
from tournament.actions.departures import Departed, keys_of
from tournament.actions.invitations import new_token, vouched
from tournament.models import Participant, Tournament
from tournament.text import fold

IDENTIFIERS = ["email", "student_id", "real_name"]
DETAILS = [*IDENTIFIERS, "group"]


@dataclass(frozen=True)
class Member:
    row: int
    real_name: str
    email: str
    student_id: str
    group: str


@dataclass
class Enrolment:
    new: list[Participant] = field(default_factory=list)
    updated: list[Participant] = field(default_factory=list)
    unchanged: list[Participant] = field(default_factory=list)
    departed: list[Member] = field(default_factory=list)


@transaction.atomic
def load_roster(tournament: Tournament, members: Sequence[Member]) -> Enrolment:
    """All or nothing. An empty cell changes nothing, nobody is removed, and nobody who left comes back."""
    members = _distinct(members)
    resolution.touch(tournament.board_id)
    entries = list(tournament.participants.select_for_update(no_key=True).order_by("pk"))
    enrolment, departed = Enrolment(), Departed(tournament)
    for member, match in zip(members, _match(members, entries), strict=True):
        if not match and departed.includes(keys_of(member.email, member.student_id, member.real_name)):
            enrolment.departed.append(member)
            continue
        entry = match or Participant(tournament_id=tournament.pk)
        changed = _update(entry, member)
        (enrolment.new if not match else enrolment.updated if changed else enrolment.unchanged).append(entry)
    Participant.objects.bulk_create(
        enrolment.updated,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*DETAILS, "claim_token", "invited_at"],
    )
    Participant.objects.bulk_create(_named_at_random(enrolment.new, {entry.folded_name for entry in entries}))
    return enrolment


def _distinct(members: Sequence[Member]) -> list[Member]:
    """Without exact repeats. Rows that might or might not be one person are refused."""
    namesakes = Counter(fold(member.real_name) for member in members)
    seen: dict[tuple[str, str], Member] = {}
    distinct, problems = [], []
    for member in members:
        keys = [(name, fold(value)) for name in ("email", "student_id") if (value := getattr(member, name))]
        earlier = next((seen[key] for key in keys if key in seen), None)
        if not keys and namesakes[fold(member.real_name)] > 1:
            problem = _("Row %(row)d: another row also has the name “%(name)s”. Give each an address or ID.")
            problems.append(problem % {"row": member.row, "name": member.real_name})
        elif earlier is None:
            seen.update(dict.fromkeys(keys, member))
            distinct.append(member)
        elif any(fold(getattr(earlier, name)) != fold(getattr(member, name)) for name in DETAILS):
            problem = _(
                "Rows %(one)d and %(other)d share an address or ID but differ. Correct or remove one."
            )
            problems.append(problem % {"one": earlier.row, "other": member.row})
    if problems:
        raise ValidationError(problems)
    return distinct


def _match(members: Sequence[Member], entries: Iterable[Participant]) -> list[Participant | None]:
    """By address, then ID, then real name. What people chose for their accounts is no evidence."""
    known = defaultdict(list)
    for entry in entries:
        for name in IDENTIFIERS:
            if value := vouched(entry, name):
                known[name, value].append(entry)
    matches: dict[int, Participant] = {}
    taken: set[int] = set()
    doubtful = []
    for name in IDENTIFIERS:
        for member in (member for member in members if member.row not in matches):
            found = known.get((name, fold(getattr(member, name))), [])
            if name == "real_name":
                found = [each for each in found if each.pk not in taken and _may_be(member, each)]
            if (
                len(found) == 1
                and found[0].pk not in taken
                and (name == "email" or _same_name(member, found[0]))
            ):
                matches[member.row] = found[0]
                taken.add(found[0].pk)
            elif found:
                doubtful.append(member.row)
    if doubtful:
        problem = _(
            "Row %(row)d has the ID, address or name of someone already here, but it is not clear that they "
            "are the same person. Correct the row, or that participant's details."
        )
        raise ValidationError([problem % {"row": row} for row in sorted(set(doubtful))])
    return [matches.get(member.row) for member in members]


def _may_be(member: Member, entry: Participant) -> bool:
    return not (member.email and entry.email) and not (member.student_id and entry.student_id)


def _same_name(member: Member, entry: Participant) -> bool:
    """An "ID" column may only number the rows, so an ID alone does not overrule a name."""
    return not (member.real_name and entry.real_name) or fold(member.real_name) == fold(entry.real_name)


def _update(entry: Participant, member: Member) -> bool:
    changed = [name for name in DETAILS if getattr(member, name) not in ("", getattr(entry, name))]
    # A link that went to a wrong address must stop working.
    readdressed = entry.email and member.email and fold(entry.email) != fold(member.email)
    relinked = not entry.user_id and (readdressed or not entry.claim_token)
    if relinked:
        entry.claim_token, entry.invited_at = new_token(), None
    for name in changed:
        setattr(entry, name, getattr(member, name))
    return bool(changed or relinked)


def _named_at_random(entries: list[Participant], taken: set[str]) -> list[Participant]:
    """Rosters are alphabetical, so numbers or ids in their order would tell classmates who is who."""
    shuffled = SystemRandom().sample(entries, len(entries))
    names = (name for number in count(1) if fold(name := f"Participant {number}") not in taken)
    return [entry.named(name) for entry, name in zip(shuffled, islice(names, len(entries)), strict=True)]
