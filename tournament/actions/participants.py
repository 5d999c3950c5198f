"""Joining a tournament, and changing or removing an entry."""

from itertools import count

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from scoring import resolution
from tournament.models import Participant, Tournament, User
from tournament.models.accounts import NAME_LENGTH
from tournament.text import fold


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
    numbered = (f"{wanted[: NAME_LENGTH - 10]} ({number})" for number in count(2))
    name = wanted[:NAME_LENGTH]
    while tournament.participants.filter(folded_name=fold(name)).exists():
        name = next(numbered)
    return name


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
