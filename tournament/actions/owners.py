"""Who owns the site: the first claim, the rights that owners give, and making sure that one remains."""

from datetime import timedelta

from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from tournament.models import User

# An old link left in a log must not come back to life should the site ever be without an owner.
LINK_LIFETIME = timedelta(days=1)
SALT = "site owner"


def owner_claim_path() -> str | None:
    """Where the operator claims the site, or None once it has an owner."""
    return None if _is_owned() else reverse("claim_site", args=[signing.dumps(0, salt=SALT)])


def may_claim_site(token: str) -> bool:
    try:
        signing.loads(token, salt=SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return not _is_owned()


@transaction.atomic
def claim_site(token: str, user: User) -> None:
    """Make `user`, who may be new, the site owner."""
    lock_owners()
    if not may_claim_site(token):
        raise ValidationError(_("This site already has an owner."))
    user.is_superuser = user.is_staff = True
    user.save()


@transaction.atomic
def save_rights(user: User, owner: User) -> None:
    """The admin opens to whoever has something to do in it."""
    lock_owners()
    # Two owners demoting each other at once would leave none.
    if not site_owners().filter(pk=owner.pk).exists():
        raise ValidationError(_("You are no longer a site owner."))
    if user == owner and not (user.is_superuser and user.is_active):
        raise ValidationError(_("You cannot lock yourself out. Another site owner can change your account."))
    user.is_staff = user.is_superuser or user.creates_tournaments or user.organised.exists()
    user.save(update_fields=["creates_tournaments", "is_superuser", "is_active", "is_staff"])


def site_owners() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk")


def lock_owners() -> None:
    """There may be no owner's row to lock, so changes of owner queue on a row that always exists."""
    users = ContentType.objects.get_for_model(User)
    ContentType.objects.select_for_update(no_key=True).get(pk=users.pk)


def _is_owned() -> bool:
    return User.objects.filter(is_superuser=True).exists()
