"""What the site owner allows an account to do."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from tournament.models import User


@transaction.atomic
def save_rights(user: User, owner: User) -> None:
    """The admin opens to whoever has something to do in it."""
    if user == owner and not (user.is_superuser and user.is_active):
        raise ValidationError(_("You cannot lock yourself out. Another site owner can change your account."))
    user.is_staff = user.is_superuser or user.creates_tournaments or user.organised.exists()
    user.save(update_fields=["creates_tournaments", "is_superuser", "is_active", "is_staff"])
