"""Resolving as a careful Django programmer would first write it: a score row each, bulk_create, GROUP BY.

It is given every plain advantage: one transaction, values_list, indexes, no joins, and Brier hard-coded.
"""

from django.db import connection, models, transaction
from django.db.models import Count, Sum


class PlainForecast(models.Model):
    question = models.IntegerField(db_index=True)
    participant = models.IntegerField()
    time = models.DateTimeField()
    probabilities = models.JSONField()

    class Meta:
        app_label = "rival"

    def __str__(self):
        return f"{self.participant} on {self.question}"


class PlainScore(models.Model):
    question = models.IntegerField(db_index=True)
    participant = models.IntegerField()
    loss = models.FloatField()

    class Meta:
        app_label = "rival"
        # Covers the GROUP BY.
        indexes = [models.Index(fields=["participant", "loss"], name="rival_by_participant")]

    def __str__(self):
        return f"{self.participant} on {self.question}"


class PlainStanding(models.Model):
    participant = models.IntegerField()
    mean_loss = models.FloatField()
    answered = models.IntegerField()
    rank = models.IntegerField()

    class Meta:
        app_label = "rival"

    def __str__(self):
        return f"{self.participant} at {self.rank}"


def install(forecasts, earlier_scores):
    """Make the tables, with one question's forecasts and the score rows of the questions before it."""
    with connection.schema_editor() as editor:
        for model in (PlainForecast, PlainScore, PlainStanding):
            editor.create_model(model)
        PlainForecast.objects.bulk_create(forecasts)
        # Filled here because the indexes are built only on leaving, which is far quicker.
        with connection.cursor() as cursor:
            for question, scores in earlier_scores.items():
                rows = zip(scores.participants.tolist(), scores.losses.tolist(), strict=True)
                values = ",".join(f"({question},{participant},{loss!r})" for participant, loss in rows)
                cursor.execute(f"INSERT INTO rival_plainscore (question, participant, loss) VALUES {values}")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE rival_plainscore, rival_plainforecast")


@transaction.atomic
def resolve(question, cutoff, outcome, resolved_count, uniform_loss):
    rows = PlainForecast.objects.filter(question=question, time__lt=cutoff).order_by("time", "pk")
    standing = dict(rows.values_list("participant", "probabilities"))
    PlainScore.objects.bulk_create(
        PlainScore(question=question, participant=participant, loss=_brier(report, outcome))
        for participant, report in standing.items()
    )
    totals = PlainScore.objects.values_list("participant").annotate(total=Sum("loss"), answered=Count("*"))
    means = sorted(
        ((total + (resolved_count - answered) * uniform_loss) / resolved_count, participant, answered)
        for participant, total, answered in totals
    )
    ranks = {}
    PlainStanding.objects.all().delete()
    PlainStanding.objects.bulk_create(
        PlainStanding(
            participant=participant, mean_loss=mean, answered=answered, rank=ranks.setdefault(mean, place)
        )
        for place, (mean, participant, answered) in enumerate(means, start=1)
    )


def undo(question):
    PlainScore.objects.filter(question=question).delete()
    PlainStanding.objects.update(mean_loss=0)


def means():
    return list(PlainStanding.objects.order_by("participant").values_list("mean_loss", flat=True))


def _brier(report, outcome):
    return sum((chance - (index == outcome)) ** 2 for index, chance in enumerate(report)) / 2
