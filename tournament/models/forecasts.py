from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import chain, islice, repeat

import numpy as np
from django.db import connection, models
from django.db.models.functions import Coalesce, Substr
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from scoring.fields import PackedField
from scoring.timeline import NO_TIME, Forecasts
from tournament.clock import from_micros, to_micros
from tournament.models.participants import Participant
from tournament.models.questions import Question

RATIONALE_LENGTH = 5000
# Four values a row stays under the 999 variables that every SQLite allows.
ROWS_PER_INSERT = 249


def is_late(at: int, cutoff: datetime | None) -> bool:
    return cutoff is not None and at >= to_micros(cutoff)


class ForecastManager(models.Manager["Forecast"]):
    """Bulk reads and writes go round the ORM, whose objects cost ten times more than the rows."""

    def arrays(self, question: Question, excluding: Collection[int] = ()) -> Forecasts:
        """All of a question's rows, by participant and then by time, without those of `excluding`."""
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT participant_id, at, probabilities FROM tournament_forecast"
                " WHERE question_id = %s ORDER BY participant_id, at, id",
                [question.pk],
            )
            count = len(question.outcomes)
            rows = np.fromiter(cursor, [("participant", "i8"), ("at", "i8"), ("packed", f"V{8 * count}")])
        people, times, packed = (rows[name].copy() for name in ("participant", "at", "packed"))
        forecasts = Forecasts(people, times, packed.view("<f8").reshape(-1, count))
        return forecasts[~np.isin(forecasts.participants, [*excluding])] if excluding else forecasts

    def append_imported(
        self, question: Question, forecasts: Forecasts, marks: Iterable[bool] | None = None
    ) -> None:
        """Append rows to a locked question, and bring its counts up to date.

        All are marked as imported, unless an archive's `marks` say which were.
        """
        # NaN has many spellings in bytes, and `none_standing` looks for one.
        reports = np.where(np.isnan(forecasts.reports), np.nan, forecasts.reports)
        packed = np.ascontiguousarray(reports, "<f8").view(f"V{8 * len(question.outcomes)}")
        people, times = forecasts.participants.tolist(), forecasts.times.tolist()
        rows = zip(
            people, times, packed.ravel().tolist(), repeat(True) if marks is None else marks, strict=False
        )
        insert = "INSERT INTO tournament_forecast (question_id, participant_id, at, probabilities, imported)"
        with connection.cursor() as cursor:
            while batch := list(islice(rows, ROWS_PER_INSERT)):
                values = ",".join([f"({question.pk:d},%s,%s,%s,%s)"] * len(batch))
                cursor.execute(f"{insert} VALUES {values}", list(chain.from_iterable(batch)))
        question.forecast_count += len(people)
        question.forecaster_count = self.filter(question=question).values("participant").distinct().count()
        question.save(update_fields=["forecast_count", "forecaster_count"])

    def newest(self, participant: Participant, questions: Iterable[Question]) -> dict[int, "Forecast"]:
        """A person's newest row on each question, by the question's id. It may be a withdrawal."""
        ids = [question.pk for question in questions]
        # One step through the index for each question, however many updates there have been.
        rows = self.raw(
            "SELECT * FROM tournament_forecast WHERE id IN (SELECT (SELECT id FROM tournament_forecast"
            " WHERE question_id = q.id AND participant_id = %s ORDER BY at DESC, id DESC LIMIT 1)"
            f" FROM tournament_question q WHERE q.id IN ({','.join(['%s'] * len(ids))}))",
            [participant.pk, *ids],
        )
        return {row.question_id: row for row in rows} if ids else {}

    def none_standing(self, **rows: object) -> "Exact[bytes]":
        """A condition for `filter`: there are no such `rows`, or the newest is a withdrawal.

        Name a question and a participant, one of them as OuterRef("pk").
        """
        first = Substr("probabilities", 1, 8, output_field=models.BinaryField())
        newest = self.filter(**rows).order_by("-at", "-pk").values(first=first)[:1]
        withdrawal = models.Value(np.array(np.nan, "<f8").tobytes())
        return Exact(Coalesce(models.Subquery(newest), withdrawal), withdrawal)


class Forecast(models.Model):
    """Only ever appended: an update or a withdrawal is a new row."""

    question = models.ForeignKey(Question, models.PROTECT, related_name="forecasts", db_index=False)
    participant = models.ForeignKey(Participant, models.PROTECT, related_name="forecasts")
    at = models.BigIntegerField()  # Microseconds, or NO_TIME.
    probabilities = PackedField("<f8")  # As given, in the order of the outcomes; NaNs withdraw.
    imported = models.BooleanField(_("imported"), default=False)
    # When it was last sent again, which adds no row. Never scored.
    repeated_at = models.BigIntegerField(null=True, editable=False)

    objects = ForecastManager()

    class Meta:
        verbose_name = _("forecast")
        # Covers `arrays`, which then never touches the table.
        indexes = [
            models.Index(fields=["question", "participant", "at", "id", "probabilities"], name="scoring")
        ]

    def __str__(self) -> str:
        return f"{self.participant} on {self.question.key}"

    @property
    def time(self) -> datetime | None:
        return None if self.at == NO_TIME else from_micros(self.at)

    @property
    def withdrawn(self) -> bool:
        return bool(np.isnan(self.probabilities[0]))

    @property
    def late(self) -> bool:
        return is_late(self.at, self.question.cutoff)


class Rationale(models.Model):
    # DO_NOTHING lets a tournament's forecasts be deleted without loading them; the database still checks.
    forecast = models.OneToOneField(Forecast, models.DO_NOTHING, related_name="rationale")
    text = models.TextField(_("text"), max_length=RATIONALE_LENGTH)
    hidden = models.BooleanField(_("hidden"), default=False)

    class Meta:
        verbose_name = _("rationale")

    def __str__(self) -> str:
        return _("Rationale of %(forecast)s") % {"forecast": self.forecast}
