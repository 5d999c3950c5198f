"""What is stored about losses, outcomes and standings. Participants are plain integers here."""

import dataclasses
from decimal import Decimal
from fractions import Fraction
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scoring.fields import PackedField
from scoring.losses import LossFunction
from scoring.standings import ENTRY, Standings
from scoring.timeline import DEFAULT_COVERAGE_PERCENT, QuestionScores, Rules, Skips

DEFAULT_LOSS = "brier"
MAX_OUTCOMES = 50


def field_values(source: Any, record: Any) -> dict[str, Any]:
    """The attributes of `source` that the dataclass `record` has fields for."""
    return {field.name: getattr(source, field.name) for field in dataclasses.fields(record)}


class Loss(models.Model):
    name = models.SlugField(_("name"), unique=True)
    description = models.CharField(_("description"), max_length=300, blank=True)
    formula = models.CharField(_("formula"), max_length=1000)
    binary = models.BooleanField(_("binary form"), default=False)
    floor = models.DecimalField(
        _("floor"),
        max_digits=13,
        decimal_places=12,
        default=Decimal(0),
        validators=[MinValueValidator(0), MaxValueValidator(Decimal("0.5"))],
    )
    # A formula may suit only one K, so its author says where to try it. Each use is checked again.
    outcome_count = models.PositiveSmallIntegerField(
        _("outcomes to check it for"),
        default=2,
        validators=[MinValueValidator(2), MaxValueValidator(MAX_OUTCOMES)],
    )
    built_in = models.BooleanField(_("built in"), default=False, editable=False)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, editable=False, related_name="+"
    )

    class Meta:
        verbose_name = _("loss")
        verbose_name_plural = _("losses")
        ordering = ["-built_in", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def function(self) -> LossFunction:
        return LossFunction(self.formula, self.binary, Fraction(self.floor))


class Verdict(models.Model):
    """What the checker found for one formula and number of outcomes."""

    formula = models.CharField(max_length=1000)
    binary = models.BooleanField()
    floor = models.CharField(max_length=100)
    outcome_count = models.PositiveSmallIntegerField()
    checker_version = models.CharField(max_length=20)
    finding = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["formula", "binary", "floor", "outcome_count", "checker_version"], name="one_verdict"
            )
        ]

    def __str__(self) -> str:
        return f"{self.formula} at K={self.outcome_count}"


class Board(models.Model):
    """The rules of one leaderboard. Its row is the lock for every change to the standings."""

    SKIPS = {
        Skips.UNIFORM.value: _("Charge the loss of an even guess"),
        Skips.FIELD.value: _("Charge the average loss of those who answered"),
        Skips.OMIT.value: _("Leave it out of the mean"),
    }

    loss = models.ForeignKey(Loss, models.PROTECT, verbose_name=_("loss"), related_name="boards")
    skips = models.CharField(
        _("a skipped question"), max_length=7, choices=SKIPS, default=Skips.UNIFORM.value
    )
    coverage = models.PositiveSmallIntegerField(
        _("percentage to answer for a rank"),
        default=DEFAULT_COVERAGE_PERCENT,
        validators=[MaxValueValidator(100)],
    )
    # Cache keys: random, so that none comes round again after a rollback or a restore.
    # `version` changes with anything that the board shows, `scores_version` only with its numbers.
    version = models.UUIDField(default=uuid4, editable=False)
    scores_version = models.UUIDField(default=uuid4, editable=False)

    def __str__(self) -> str:
        return f"{self.loss}, {self.skips}"

    @property
    def rules(self) -> Rules:
        return Rules(self.loss.function, Skips(self.skips), self.coverage / 100)


class Resolution(models.Model):
    """What happened. A correction is a new row, so ids give the order of resolution."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="resolutions")
    outcome = models.PositiveSmallIntegerField(null=True, blank=True)  # None: annulled.
    known_at = models.DateTimeField(null=True, blank=True)
    resolved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "annulled" if self.annulled else f"outcome {self.outcome}"

    @property
    def annulled(self) -> bool:
        return self.outcome is None


class StoredScores(models.Model):
    """A QuestionScores in one row. Derived from forecasts and the resolution."""

    resolution = models.OneToOneField(Resolution, models.CASCADE, primary_key=True, related_name="scores")
    weight = models.FloatField()
    fill = models.FloatField()
    uniform = models.FloatField()
    crowd = models.FloatField()
    lifted = models.PositiveIntegerField()
    participants = PackedField("<i8")
    losses = PackedField("<f8")

    def __str__(self) -> str:
        return f"scores of resolution {self.pk}"

    def unpack(self) -> QuestionScores:
        return QuestionScores(**field_values(self, QuestionScores))


class StoredStandings(models.Model):
    """A Standings in one row. Derived from the board's scores."""

    board = models.OneToOneField(Board, models.CASCADE, primary_key=True, related_name="standings")
    questions = models.PositiveIntegerField()
    weight = models.FloatField()
    fill_total = models.FloatField()
    uniform_total = models.FloatField()
    crowd_total = models.FloatField()
    lifted = models.PositiveIntegerField()
    entries = PackedField(ENTRY)

    def __str__(self) -> str:
        return f"standings of board {self.pk}"

    def unpack(self) -> Standings:
        return Standings(**field_values(self, Standings))
