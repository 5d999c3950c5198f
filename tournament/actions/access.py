"""How long an account's access lasts, and ending it.

The identity provider does not say when it removes someone. So whatever rests on its word lapses, unless the
person signs in through it again.
"""

from datetime import timedelta

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tournament.models import User

SESSIONS_LAST = timedelta(hours=12)
TOKENS_LAST = timedelta(days=7)
# Calendars and reminders show only a question's title, and are meant for those who have not been lately.
NOTICES_LAST = timedelta(days=30)


def admitted_users(lasting: timedelta) -> QuerySet[User]:
    """Active accounts, less those that need the provider to sign in and have not done so for this long."""
    active = User.objects.filter(is_active=True)
    if not settings.SOCIALACCOUNT_PROVIDERS:
        return active
    lapsed = Q(last_login__lt=timezone.now() - lasting, pk__in=SocialAccount.objects.values("user"))
    if not settings.SOCIALACCOUNT_ONLY:
        lapsed &= Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return active.exclude(lapsed)


@transaction.atomic
def sign_out_everywhere(user: User) -> None:
    """End every session, API token and secret calendar address. The person may sign in again."""
    User.objects.filter(pk=user.pk).update(sign_outs=F("sign_outs") + 1)
    user.tokens.all().delete()
