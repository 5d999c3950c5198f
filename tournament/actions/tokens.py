"""API tokens. Only a digest is stored, so a token can be shown once and a stolen database holds none."""

import hashlib
import secrets
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db import transaction
from django.utils.translation import gettext as _

from tournament.actions.access import TOKENS_LAST, admitted_users
from tournament.actions.participants import join, save_participant
from tournament.actions.tournaments import add_organisers
from tournament.models import ApiToken, Tournament, User
from tournament.text import tidy

# Lets people and secret scanners recognise one that was pasted in the wrong place.
PREFIX = "candor_"


def create_token(user: User, name: str) -> str:
    """The new token's secret, which cannot be read again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    token = ApiToken(user=user, name=tidy(name), digest=_digest(secret))
    ProhibitNullCharactersValidator()(name)
    token.clean_fields(exclude=["user"])
    token.save()
    return secret


def revoke_token(token: ApiToken) -> None:
    ApiToken.objects.filter(pk=token.pk).delete()


def owner_of(secret: str) -> User | None:
    """The active account that a secret belongs to. It writes nothing, so it never waits for a lock."""
    try:
        return admitted_users(TOKENS_LAST).get(tokens__digest=_digest(secret))
    except User.DoesNotExist:
        return None


@transaction.atomic
def enrol(username: str, organises: Iterable[Tournament], joins: Iterable[Tournament], *, bot: bool) -> str:
    """A token for the operator to hand out. An account made for it has no password."""
    user = _account(username)
    if bot:
        _label_as_bot(user)
    for tournament in organises:
        add_organisers(tournament, [user])
    for tournament in joins:
        join(tournament, user)
    return create_token(user, _("Made on the command line"))


def _account(username: str) -> User:
    username = User.normalize_username(username)
    # Signing in ignores letter case, so "ann" must not become a second account beside "Ann".
    user = User.objects.filter(username__iexact=username).first() or User(username=username)
    if not user.is_active:
        raise ValidationError(_("The account %s is deactivated.") % user.username)
    if not user.pk:
        user.set_unusable_password()
        user.full_clean()
        user.save()
    return user


def _label_as_bot(user: User) -> None:
    user.is_bot = True
    user.save(update_fields=["is_bot"])
    for entry in user.entries.filter(is_bot=False):
        entry.is_bot = True
        save_participant(entry)


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt or slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
