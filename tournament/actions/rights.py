"""What the site owner allows an account to do."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from tournament.actions.owners import lock_owners, site_owners
from tournament.models import User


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
