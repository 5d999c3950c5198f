from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scoring.models import Board
from tournament.models.accounts import User

DESCRIPTION_LENGTH = 20_000


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name != "UTC" and name not in time_zones():
        raise ValidationError(
            _("“%(name)s” is not a time zone. Use a name such as Europe/Paris.") % {"name": name}
        )


class Visibility(models.TextChoices):
    PUBLIC = "public", _("Public: anyone reads, and anyone signed in joins")
    INVITATION = "invitation", _("By invitation: anyone reads, and the invited join")
    PRIVATE = "private", _("Private: only members know that it exists")


class CrowdDisplay(models.TextChoices):
    AFTER_CLOSE = "after_close", _("After the question closes")
    AFTER_ANSWER = "after_answer", _("Once a person has answered")
    ALWAYS = "always", _("Always")


class Tournament(models.Model):
    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(_("short name"), unique=True, help_text=_("Used in the tournament's address."))
    description = models.TextField(
        _("description"), max_length=DESCRIPTION_LENGTH, blank=True, help_text=_("Markdown.")
    )
    time_zone = models.CharField(
        _("time zone"), max_length=64, default="UTC", validators=[validate_time_zone]
    )
    visibility = models.CharField(
        _("visibility"), max_length=10, choices=Visibility, default=Visibility.PUBLIC
    )
    crowd_display = models.CharField(
        _("show the crowd's forecast"), max_length=12, choices=CrowdDisplay, default=CrowdDisplay.AFTER_CLOSE
    )
    organisers = models.ManyToManyField(
        User, verbose_name=_("organisers"), blank=True, related_name="organised"
    )
    board = models.OneToOneField(Board, models.PROTECT, editable=False, related_name="+")
    join_token = models.CharField(max_length=64, blank=True, editable=False)  # Empty: no join link.
    simulated = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("tournament")
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def outcome_counts(self) -> set[int]:
        """Each K that the loss must be proper for."""
        return {len(outcomes) for outcomes in self.questions.values_list("outcomes", flat=True)}

    def disqualified_ids(self) -> list[int]:
        return list(self.participants.filter(disqualified=True).values_list("pk", flat=True))
