"""Join links and personal links: making, mailing and using them."""

import secrets
from collections.abc import Iterable
from functools import partial

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from scoring import resolution
from tournament.actions.log import Kind, record
from tournament.actions.mail import Delivery, Letter, compose, deliver
from tournament.actions.participants import join, save_participant
from tournament.models import Participant, Tournament, User
from tournament.text import fold, tidy
from tournament.visibility import organised_tournaments

# Short enough for a proxy to wait for. The organiser presses again for the rest.
MAILING_SECONDS = 30
# Surest first.
IDENTIFIERS = ["student_id", "email", "real_name"]
# The import key of an entry whose holder typed its real name, which may therefore be anyone's.
SELF_NAMED = "self-named"


def vouched(entry: Participant, identifier: str) -> str:
    """The identifier in comparable form, if it came from an organiser."""
    is_own_word = identifier == "real_name" and entry.import_key == SELF_NAMED
    return "" if is_own_word else fold(getattr(entry, identifier))


def new_token() -> str:
    """128 random bits, with no punctuation for a mail program to leave out of the link."""
    return secrets.token_hex(16)


def set_join_link(tournament: Tournament, wanted: bool) -> None:
    """Make a join link or revoke it. Those who have joined stay."""
    tournament.join_token = (tournament.join_token or new_token()) if wanted else ""
    tournament.save(update_fields=["join_token"])


@transaction.atomic
def join_by_link(tournament: Tournament, user: User, public_name: str, real_name: str = "") -> None:
    resolution.touch(tournament.board_id)
    entry = join(tournament, user)
    if real_name and not (entry.real_name or entry.import_key):
        entry.real_name, entry.import_key = tidy(real_name), SELF_NAMED
    _enter(entry, user, public_name)


def claimable(tournament: Tournament) -> QuerySet[Participant]:
    """Invited and imported entries. One left by a deleted account has no details, so is not among them."""
    nobody = Q(import_key="", **dict.fromkeys(IDENTIFIERS, ""))
    return tournament.participants.filter(user=None).exclude(nobody)


def uninvited(tournament: Tournament) -> QuerySet[Participant]:
    return claimable(tournament).filter(invited_at=None, disqualified=False).exclude(email="")


@transaction.atomic
def make_links(tournament: Tournament) -> None:
    """Give a personal link to each entry that lacks one."""
    entries = list(claimable(tournament).filter(claim_token="").select_for_update(no_key=True).order_by("pk"))
    for entry in entries:
        entry.claim_token = new_token()
    Participant.objects.bulk_create(
        entries, update_conflicts=True, unique_fields=["id"], update_fields=["claim_token"]
    )


def renew_link(entry: Participant) -> None:
    """The old link stops working, and the new one is yet to be mailed."""
    claimable(entry.tournament).filter(pk=entry.pk).update(claim_token=new_token(), invited_at=None)


def send_invitations(tournament: Tournament, only: Iterable[Participant] | None = None) -> Delivery:
    """Mail their links to those who have not had them."""
    make_links(tournament)
    wanted = None if only is None else {entry.pk for entry in only}
    entries = uninvited(tournament).exclude(claim_token="").order_by("pk")
    letters = (_invitation(entry) for entry in entries if wanted is None or entry.pk in wanted)
    return deliver(letters, MAILING_SECONDS)


def _invitation(entry: Participant) -> Letter:
    subject = _("Your invitation to %(title)s") % {"title": entry.tournament}
    context = {"entry": entry, "link": settings.PUBLIC_URL + reverse("claim_entry", args=[entry.claim_token])}
    row = Participant.objects.filter(pk=entry.pk, claim_token=entry.claim_token)
    return Letter(
        compose(entry.email, subject, "mail/invitation.txt", context),
        reserve=partial(row.filter(invited_at=None).update, invited_at=timezone.now()),
        release=partial(row.update, invited_at=None),
    )


@transaction.atomic
def claim_entry(tournament: Tournament, token: str, user: User, public_name: str) -> None:
    """Use a personal link up. If the user has an entry already, the two become one."""
    resolution.touch(tournament.board_id)
    entries = tournament.participants.select_for_update()
    entry = entries.filter(user=None, claim_token=token).exclude(claim_token="").first()
    if entry is None:
        raise ValidationError(_("This link has just been used or replaced."))
    if entry.forecasts.exists():
        _record_claim(entry, user)
    if own := entries.filter(user=user).first():
        entry = _merge(own, entry)
    entry.user, entry.claim_token, entry.is_bot = user, "", entry.is_bot or user.is_bot
    _enter(entry, user, public_name)


def _record_claim(entry: Participant, user: User) -> None:
    """Organisers hold every link, and could use one from any account to read the entry's hidden forecasts."""
    if organised_tournaments(user).contains(entry.tournament):
        actor = user
        text = _("An organiser took this entry with its personal link, and can read its forecasts.")
    else:  # Unnamed, since they may be about to choose a nickname.
        actor, text = None, _("Someone took this entry with its personal link, and can read its forecasts.")
    record(entry.tournament, actor, Kind.CLAIMED, text, participant=entry)


def check_merge(own: Participant, invited: Participant) -> None:
    """Two entries can become one only if that changes no score and loses nobody from the roster."""
    pairs = [(vouched(own, name), vouched(invited, name)) for name in IDENTIFIERS]
    if next((one != other for one, other in pairs if one and other), False):
        raise ValidationError(
            _("You are in this tournament already, and this link is for someone else on its roster.")
        )
    if own.disqualified or invited.disqualified:
        raise ValidationError(_("You have another entry here, and one of the two is disqualified."))
    if own.forecasts.exists() and invited.forecasts.exists():
        raise ValidationError(
            _(
                "You have already forecast in this tournament, and so has this link's entry. "
                "Joining the two would change scores, so they stay apart."
            )
        )


def _merge(own: Participant, invited: Participant) -> Participant:
    check_merge(own, invited)
    if own.import_key == SELF_NAMED and invited.real_name:
        own.import_key = ""
    kept, dropped = (invited, own) if invited.forecasts.exists() else (own, invited)
    for name in [*IDENTIFIERS, "group", "import_key"]:
        setattr(kept, name, getattr(invited, name) or getattr(own, name))
    kept.is_bot = own.is_bot or invited.is_bot
    kept.tournament.log.filter(participant=dropped).update(participant=kept)
    dropped.delete()
    return kept


def _enter(entry: Participant, user: User, public_name: str) -> None:
    entry.save(update_fields=["user", "claim_token", "import_key"])
    try:
        save_participant(entry.named(public_name))
    except ValidationError as refusal:
        raise ValidationError({"public_name": refusal.messages}) from None
    # Someone who chose not to go by their username should not meet it in the next tournament.
    User.objects.filter(pk=user.pk, public_name="").update(public_name=entry.name)
