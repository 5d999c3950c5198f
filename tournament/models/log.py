from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tournament.models.accounts import User
from tournament.models.participants import Participant
from tournament.models.questions import Question
from tournament.models.tournaments import Tournament


class LogEntry(models.Model):
    """A line in a tournament's public log.

    People and questions are linked and never named in the text, so a deleted account leaves no name here.
    """

    class Kind(models.TextChoices):
        RESOLVED = "resolved", _("Resolved")
        CORRECTED = "corrected", _("Corrected")
        ANNULLED = "annulled", _("Annulled")
        UNDONE = "undone", _("Resolution undone")
        CLOSED = "closed", _("Closed early")
        REOPENED = "reopened", _("Reopened")
        EDITED = "edited", _("Question changed")
        RULES = "rules", _("Rules changed")
        DISQUALIFIED = "disqualified", _("Disqualified")
        REINSTATED = "reinstated", _("Reinstated")
        IMPORTED = "imported", _("Imported")
        CLAIMED = "claimed", _("Entry claimed")
        EXPORTED = "exported", _("Exported")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="log")
    at = models.DateTimeField(_("time"), default=timezone.now)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    text = models.TextField(_("text"))
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, blank=True, related_name="log")
    participant = models.ForeignKey(Participant, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name = _("log entry")
        verbose_name_plural = _("log entries")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text
