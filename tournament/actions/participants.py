"""Joining a tournament, and changing or removing an entry."""

from collections import Counter
from collections.abc import Iterable
from itertools import count

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from scoring import resolution
from tournament.models import Participant, Tournament, User
from tournament.models.accounts import NAME_LENGTH
from tournament.text import fold, tidy


def join(tournament: Tournament, user: User) -> Participant:
    """The user's entry, made if need be. The caller has checked that they may join."""
    name = user.display_name[:NAME_LENGTH]
    while True:
        newcomer = Participant(tournament=tournament, user=user, is_bot=user.is_bot).named(name)
        # On a conflict, the entry already exists or someone has the name.
        Participant.objects.bulk_create([newcomer], ignore_conflicts=True)
        if entry := tournament.participants.filter(user=user).first():
            return entry
        name = free_name(tournament, user.display_name)


def free_name(tournament: Tournament, wanted: str) -> str:
    """`wanted`, numbered if someone in the tournament already has that name."""
    names = (_numbered(wanted, number) for number in count(2))
    name = wanted[:NAME_LENGTH]
    while tournament.participants.filter(folded_name=fold(name)).exists():
        name = next(names)
    return name


def name_apart(entries: list[Participant], taken: set[str]) -> None:
    """Number the namesakes, and call those who have no name Forecaster 1, Forecaster 2 and so on."""
    uses = Counter[str]()
    numbers = count(1)
    for entry in sorted(entries, key=lambda entry: not entry.name):
        wanted = name = entry.name[:NAME_LENGTH]
        while not name or fold(name) in taken:
            uses[wanted] += 1
            name = _numbered(wanted, uses[wanted] + 1) if wanted else f"Forecaster {next(numbers)}"
        taken.add(entry.named(name).folded_name)


def _numbered(name: str, number: int) -> str:
    return f"{name[: NAME_LENGTH - 10]} ({number})"


def save_participant(entry: Participant) -> None:
    """Store a new entry, or a change to its names, group, label or roster details."""
    entry.named(entry.name).clean_fields(exclude=["tournament", "user"])
    if not entry.folded_name:
        raise ValidationError({"name": _("A public name needs at least one visible character.")})
    details = ["name", "folded_name", "group", "is_bot", "real_name", "email", "student_id"]
    try:
        with transaction.atomic():
            resolution.touch(entry.tournament.board_id)
            entry.save(update_fields=details if entry.pk else None)
    except IntegrityError:
        raise ValidationError({"name": _("Someone in this tournament already has that name.")}) from None


@transaction.atomic
def set_group(entries: QuerySet[Participant], group: str) -> None:
    """An empty `group` takes them out of any."""
    if len(tidy(group)) > NAME_LENGTH or "\0" in group:
        raise ValidationError(_("A group's name is text of up to %d characters.") % NAME_LENGTH)
    touch_boards(entries.values_list("tournament__board", flat=True))
    entries.update(group=tidy(group))


def touch_boards(board_ids: Iterable[int]) -> None:
    """In order of id, so that two people doing this at once cannot deadlock."""
    for board_id in sorted(set(board_ids)):
        resolution.touch(board_id)


def is_removable(entry: Participant) -> bool:
    """Forecasts are never deleted, and the public log goes on naming whom it names."""
    return not (entry.forecasts.exists() or entry.tournament.log.filter(participant=entry).exists())


@transaction.atomic
def remove_participant(entry: Participant) -> None:
    """For someone who was entered by mistake, or left before they began."""
    resolution.touch(entry.tournament.board_id)
    Participant.objects.select_for_update().filter(pk=entry.pk).first()
    if not is_removable(entry):
        raise ValidationError(_("They have forecast, or are in the public log. Disqualify them instead."))
    entry.delete()
