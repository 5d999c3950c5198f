import math
from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scoring.models import MAX_OUTCOMES, Resolution
from scoring.timeline import Window
from tournament.clock import to_micros
from tournament.models.tournaments import DESCRIPTION_LENGTH, Tournament
from tournament.text import fold, tidy

BINARY = ["No", "Yes"]
LABEL_LENGTH = 200
LOWEST_WEIGHT, HIGHEST_WEIGHT = 1e-9, 1e9


class Timing(models.TextChoices):
    FINAL = "final", _("Last forecast counts (the textbook score)")
    AVERAGED = "averaged", _("Averaged over time")


class State(models.TextChoices):
    DRAFT = "draft", _("Draft")
    UPCOMING = "upcoming", _("Not yet open")
    OPEN = "open", _("Open")
    CLOSED = "closed", _("Closed")
    RESOLVED = "resolved", _("Resolved")
    ANNULLED = "annulled", _("Annulled")


def clean_outcomes(labels: Iterable[str]) -> list[str]:
    """No labels, or Yes and No in any order or case, make a binary question."""
    outcomes = [tidy(label) for label in labels if fold(label)]
    folded = [fold(label) for label in outcomes]
    if sorted(folded) in ([], ["no", "yes"]):
        return [*BINARY]
    if not 2 <= len(outcomes) <= MAX_OUTCOMES:
        raise ValidationError(
            _("A question needs from 2 to %(most)d outcomes, not %(count)d.")
            % {"most": MAX_OUTCOMES, "count": len(outcomes)}
        )
    for label, key in zip(outcomes, folded, strict=True):
        ProhibitNullCharactersValidator()(label)
        if folded.count(key) > 1:
            raise ValidationError(_("The outcome “%(label)s” is listed twice.") % {"label": label})
        if len(label) > LABEL_LENGTH:
            raise ValidationError(
                _("An outcome can have at most %(most)d characters.") % {"most": LABEL_LENGTH}
            )
    return outcomes


def validate_weight(weight: float) -> None:
    if math.isnan(weight) or not LOWEST_WEIGHT <= weight <= HIGHEST_WEIGHT:
        raise ValidationError(_("A weight must be a positive number, from a billionth to a billion."))


def validate_description(text: str) -> None:
    if len(text) > DESCRIPTION_LENGTH:
        raise ValidationError(
            _("A description can have at most %(most)d characters.") % {"most": DESCRIPTION_LENGTH}
        )


def cutoff_from(
    closes: datetime | None, closed_at: datetime | None, known_at: datetime | None
) -> datetime | None:
    """Forecasts count only before the earliest of these."""
    return min(filter(None, [closes, closed_at, known_at]), default=None)


def state_filters() -> dict[State, Q]:
    """`Question.state`, as conditions for the database."""
    now = timezone.now()
    pending = Q(draft=False, resolution__isnull=True)
    upcoming = Q(opens__gt=now)
    closed = Q(closed_at__isnull=False) | Q(closes__lte=now)
    return {
        State.DRAFT: Q(draft=True),
        State.UPCOMING: pending & upcoming,
        State.OPEN: pending & ~upcoming & ~closed,
        State.CLOSED: pending & ~upcoming & closed,
        State.RESOLVED: Q(resolution__outcome__isnull=False),
        State.ANNULLED: Q(resolution__isnull=False, resolution__outcome__isnull=True),
    }


class QuestionQuerySet(models.QuerySet["Question"]):
    def in_state(self, state: State) -> "QuestionQuerySet":
        return self.filter(state_filters()[state])

    def published(self) -> "QuestionQuerySet":
        return self.filter(draft=False).exclude(opens__gt=timezone.now())

    def locked(self) -> "QuestionQuerySet":
        """Lock in order of id, so that writers cannot deadlock. Join nothing: it could be stale."""
        return self.select_for_update(no_key=True).order_by("pk")


class Question(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="questions", db_index=False)
    key = models.CharField(
        _("key"),
        max_length=60,
        help_text=_("A short name for addresses, spreadsheets and bots."),
        validators=[
            RegexValidator(
                r"\A(?!\.\.?\Z)[^/\\\x00-\x1f]+\Z", _("A key cannot contain a slash or be only dots.")
            )
        ],
    )
    text = models.CharField(_("question"), max_length=500, validators=[ProhibitNullCharactersValidator()])
    description = models.TextField(
        _("description"),
        blank=True,
        help_text=_("Background, and how the question will be resolved. Markdown."),
        validators=[validate_description, ProhibitNullCharactersValidator()],
    )
    outcomes = models.JSONField(_("outcomes"), default=list, blank=True)
    timing = models.CharField(_("timing"), max_length=8, choices=Timing)
    opens = models.DateTimeField(_("opens"), null=True, blank=True)
    closes = models.DateTimeField(_("closes"), null=True, blank=True)
    weight = models.FloatField(_("weight"), default=1.0, validators=[validate_weight])
    draft = models.BooleanField(_("draft"), default=False, help_text=_("Only organisers see a draft."))

    closed_at = models.DateTimeField(null=True, blank=True, editable=False)  # Only if before `closes`.
    resolution = models.OneToOneField(
        Resolution, models.SET_NULL, null=True, blank=True, editable=False, related_name="+"
    )
    # Kept by whatever appends forecasts, as counting millions of rows would slow every list.
    forecast_count = models.PositiveIntegerField(_("forecasts"), default=0, editable=False)
    forecaster_count = models.PositiveIntegerField(_("forecasters"), default=0, editable=False)

    objects = QuestionQuerySet.as_manager()

    class Meta:
        verbose_name = _("question")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "key"], name="distinct_keys")]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.tournament.slug, self.key])

    def clean(self) -> None:
        try:
            self.outcomes = clean_outcomes(self.outcomes or [])
        except ValidationError as error:
            raise ValidationError({"outcomes": error}) from None
        if self.opens and self.closes and self.closes <= self.opens:
            raise ValidationError({"closes": _("A question must close after it opens.")})
        if self.timing == Timing.AVERAGED and not (self.opens and self.closes):
            missing = "closes" if self.opens else "opens"
            raise ValidationError(
                {missing: _("An averaged question needs both an opening and a closing time.")}
            )

    @property
    def is_binary(self) -> bool:
        return bool(self.outcomes == BINARY)

    @property
    def cutoff(self) -> datetime | None:
        known_at = self.resolution.known_at if self.resolution else None
        return cutoff_from(self.closes, self.closed_at, known_at)

    @property
    def state(self) -> State:
        return self.state_at(timezone.now())

    def state_at(self, moment: datetime) -> State:
        """An early close or a resolution holds whatever the `moment`, which settles races with them."""
        if self.draft:
            return State.DRAFT
        if self.resolution:
            return State.ANNULLED if self.resolution.annulled else State.RESOLVED
        if self.opens and moment < self.opens:
            return State.UPCOMING
        return State.CLOSED if self.closed_at or (self.closes and self.closes <= moment) else State.OPEN

    @property
    def outcome(self) -> str | None:
        """The label of what happened."""
        index = self.resolution.outcome if self.resolution else None
        return None if index is None else str(self.outcomes[index])

    def outcome_index(self, label: str) -> int:
        if label in self.outcomes:
            return int(self.outcomes.index(label))
        labels = [fold(outcome) for outcome in self.outcomes]
        if fold(label) not in labels:
            raise ValidationError(
                _("“%(label)s” is not an outcome of %(key)s. Its outcomes are: %(outcomes)s.")
                % {"label": label[:LABEL_LENGTH], "key": self.key, "outcomes": ", ".join(self.outcomes)}
            )
        return labels.index(fold(label))

    def window(self, cutoff: datetime | None = None) -> Window:
        """The scoring window, with the question's own cutoff unless given another."""
        end = to_micros(cutoff or self.cutoff or timezone.now())
        if self.timing == Timing.AVERAGED and self.opens and self.closes:
            return Window(end, (to_micros(self.opens), to_micros(self.closes)))
        return Window(end)
