"""An account's e-mail address. Anyone can type anyone's, so it counts only once it is confirmed."""

from datetime import timedelta
from urllib.parse import quote

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext as _

from tournament.actions.mail import Letter, compose, deliver
from tournament.limits import seconds_to_wait
from tournament.models import User

SALT = "confirm address"
LINK_LIFETIME = timedelta(days=3)
MAILS_A_DAY = 3
DAY = 24 * 3600
# Each costs a password check at every sign-in by that address, and a mail at every reset.
MOST_TYPISTS = 5


def confirmed_users() -> QuerySet[User]:
    """Those whose present address was confirmed by a link, or by the identity provider."""
    proof = EmailAddress.objects.filter(user=OuterRef("pk"), email=OuterRef("email"), verified=True)
    return User.objects.filter(Exists(proof))


def holder_of(email: str) -> User | None:
    return confirmed_users().filter(email=email.lower()).first()


def accounts_at(email: str) -> list[User]:
    """Whom an address may sign in or reset: its holder or, until it has one, the first few who typed it."""
    if holder := holder_of(email):
        return [holder]
    # Not `iexact`: PostgreSQL compares capitals, where a dotless i in someone else's domain passes for an i.
    typists = User.objects.alias(address=Lower("email")).filter(address=email.lower()).exclude(email="")
    return list(typists.order_by("pk")[:MOST_TYPISTS])


def needs_confirming(user: User) -> bool:
    return bool(settings.MAIL_ENABLED and user.email) and not confirmed_users().contains(user)


@transaction.atomic
def change_email(user: User, email: str) -> None:
    if holder_of(email) not in (None, user):
        raise ValidationError({"email": _("Another account has that address.")})
    user.email = email.lower()
    user.save(update_fields=["email"])
    # allauth keeps a copy, with which the old address would still sign in.
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()


def send_confirmation(user: User) -> None:
    if any(seconds_to_wait("confirm", who, MAILS_A_DAY, DAY) for who in (user.pk, quote(user.email.lower()))):
        raise ValidationError(_("Several links have been sent today. Use one of those, or try tomorrow."))
    token = signing.dumps(user.email, salt=SALT)
    context = {"link": settings.PUBLIC_URL + reverse("account_confirm", args=[token])}
    message = compose(user.email, _("Confirm your address"), "mail/confirmation.txt", context)
    if not deliver([Letter(message)]).sent:
        raise ValidationError(_("The link that confirms your address could not be mailed. Try again later."))


@transaction.atomic
def confirm_email(user: User, token: str) -> None:
    """A link works for whichever account opens it, if that gave the address.

    So opening one that a stranger asked for does nothing for the stranger, who also gains nothing by using up
    the day's links.
    """
    try:
        is_theirs = signing.loads(token, salt=SALT, max_age=LINK_LIFETIME) == user.email
    except signing.BadSignature:
        is_theirs = False
    if not is_theirs:
        raise ValidationError(_("That link has expired, or is for another address than this account's."))
    change_email(user, user.email)
    EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"verified": True})
