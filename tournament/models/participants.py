from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tournament.models.accounts import NAME_LENGTH, User
from tournament.models.questions import Question
from tournament.models.tournaments import Tournament
from tournament.text import fold, tidy


class Participant(models.Model):
    """An entry in one tournament. It has no account if imported, only invited, or left by a deleted user."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="entries")
    name = models.CharField(_("public name"), max_length=NAME_LENGTH)
    folded_name = models.TextField(editable=False)
    group = models.CharField(_("group"), max_length=NAME_LENGTH, blank=True)
    is_bot = models.BooleanField(_("bot"), default=False)
    disqualified = models.BooleanField(_("disqualified"), default=False, editable=False)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    # For organisers only.
    real_name = models.CharField(_("real name"), max_length=200, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    student_id = models.CharField(_("student ID"), max_length=NAME_LENGTH, blank=True)
    # Who an imported file said this is, so that importing it again finds the entry even after a rename.
    import_key = models.TextField(blank=True, editable=False)
    claim_token = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    invited_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("participant")
        constraints = [
            models.UniqueConstraint(fields=["tournament", "user"], name="one_entry_each"),
            models.UniqueConstraint(fields=["tournament", "folded_name"], name="distinct_public_names"),
        ]
        indexes = [
            models.Index(fields=["tournament"], condition=models.Q(disqualified=True), name="disqualified")
        ]

    def __str__(self) -> str:
        return self.name

    def named(self, name: str) -> "Participant":
        """Set the public name together with the form in which names are compared."""
        self.name, self.folded_name = tidy(name), fold(name)
        return self


class Reminder(models.Model):
    """A reminder that was sent, so that it is not sent again."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="reminders")
    question = models.ForeignKey(Question, models.CASCADE, related_name="reminders")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "question"], name="one_reminder")]

    def __str__(self) -> str:
        return f"{self.participant}: {self.question}"


class Departure(models.Model):
    """Enough to recognise a deleted account's entry in an old file, and nothing that can be read back."""

    # It outlives the tournament, whose archive may be restored.
    tournament = models.ForeignKey(Tournament, models.SET_NULL, null=True, related_name="departures")
    marks = models.JSONField()  # Keyed hashes, as actions.departures makes them.

    def __str__(self) -> str:
        return f"Departure {self.pk}"
