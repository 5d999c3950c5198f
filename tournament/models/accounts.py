from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 100


class User(AbstractUser):
    """The site owner is a superuser. `is_staff` opens the admin, where organisers see only their own."""

    public_name = models.CharField(
        _("public name"), max_length=NAME_LENGTH, blank=True, help_text=_("Shown on leaderboards.")
    )
    is_bot = models.BooleanField(_("bot"), default=False)
    creates_tournaments = models.BooleanField(_("may create tournaments"), default=False)
    wants_reminders = models.BooleanField(_("remind me by e-mail of questions about to close"), default=True)
    sign_outs = models.PositiveIntegerField(default=0, editable=False)

    def get_session_auth_hash(self) -> str:
        """Sessions and calendar addresses end when this changes: with the password, or `sign_outs`."""
        return salted_hmac("session", f"{self.sign_outs} {self.password}", algorithm="sha256").hexdigest()

    @property
    def display_name(self) -> str:
        """A username may be an e-mail address, which is never a public name."""
        return self.public_name or (f"Forecaster {self.pk}" if "@" in self.username else self.username)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name
