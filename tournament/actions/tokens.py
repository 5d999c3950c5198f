"""API tokens. Only a digest is stored, so a token can be shown once and a stolen database holds none."""

import hashlib
import secrets

from django.core.validators import ProhibitNullCharactersValidator

from tournament.models import ApiToken, User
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
        return User.objects.get(tokens__digest=_digest(secret), is_active=True)
    except User.DoesNotExist:
        return None


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so they need no salt or slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
