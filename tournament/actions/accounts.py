"""Changing and deleting an account."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from tournament.actions.departures import remember_departures
from tournament.actions.owners import lock_owners, site_owners
from tournament.actions.participants import free_name, save_participant, touch_boards
from tournament.models import Participant, Rationale, Tournament, User
from tournament.text import fold, tidy

PERSONAL_DETAILS = ["real_name", "email", "student_id", "import_key", "claim_token"]


def clean_public_name(name: str) -> str:
    if not fold(name) or any(character < " " for character in tidy(name)):
        raise ValidationError(_("A public name needs visible characters, and no control codes."))
    return tidy(name)


@transaction.atomic
def save_profile(user: User, public_name: str, is_bot: bool, wants_reminders: bool) -> None:
    """A new name or bot label reaches all of the user's entries, or none if the name is taken in one."""
    name = clean_public_name(public_name)
    renamed, relabelled = name != user.display_name, is_bot != user.is_bot
    if renamed or relabelled:
        _touch_boards(user)
        for entry in user.entries.select_related("tournament"):
            entry.name = name if renamed else entry.name
            entry.is_bot = is_bot if relabelled else entry.is_bot
            try:
                save_participant(entry)
            except ValidationError:
                taken = _("Someone in “%(title)s” already has that name.") % {"title": entry.tournament}
                raise ValidationError({"public_name": taken}) from None
    user.public_name, user.is_bot, user.wants_reminders = name, is_bot, wants_reminders
    user.save(update_fields=["public_name", "is_bot", "wants_reminders"])


def set_reminders(user: User, wanted: bool) -> None:
    user.wants_reminders = wanted
    user.save(update_fields=["wants_reminders"])


def password_reset_path(user: User) -> str:
    """Where `user` can choose a new password: once, within three days, and until they next sign in."""
    from allauth.account.forms import default_token_generator
    from allauth.account.utils import user_pk_to_url_str

    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), key])


@transaction.atomic
def delete_account(user: User) -> None:
    """Forecasts stay, under no name, because the crowd and other people's scores depend on them."""
    lock_owners()
    if list(site_owners()[:2]) == [user]:
        raise ValidationError(_("You are the only site owner. Make someone else an owner first."))
    _touch_boards(user)
    remember_departures(user.entries.all())
    Rationale.objects.filter(forecast__participant__user=user).delete()
    user.entries.filter(forecasts=None, disqualified=False).delete()
    for entry in user.entries.select_related("tournament"):
        _anonymise(entry)
    user.delete()


def _touch_boards(user: User) -> None:
    entered = Tournament.objects.filter(participants__user=user).values_list("board", flat=True)
    touch_boards([*entered, *user.organised.values_list("board", flat=True)])


def _anonymise(entry: Participant) -> None:
    entry.named(free_name(entry.tournament, f"Former participant {entry.pk}"))
    for detail in PERSONAL_DETAILS:
        setattr(entry, detail, "")
    entry.user = entry.invited_at = None
    entry.save()
    entry.reminders.all().delete()
