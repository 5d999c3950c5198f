"""Putting many participants in a group at once."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from scoring import resolution
from tournament.models import Participant
from tournament.models.accounts import NAME_LENGTH
from tournament.text import tidy


@transaction.atomic
def set_group(entries: QuerySet[Participant], group: str) -> None:
    """An empty `group` takes them out of any."""
    if len(tidy(group)) > NAME_LENGTH or "\0" in group:
        raise ValidationError(_("A group's name is text of up to %d characters.") % NAME_LENGTH)
    for board_id in sorted(set(entries.values_list("tournament__board", flat=True))):
        resolution.touch(board_id)
    entries.update(group=tidy(group))
