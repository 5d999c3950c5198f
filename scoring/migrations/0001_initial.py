import uuid
from decimal import Decimal
from typing import Any

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import scoring.fields
from scoring.losses import BUILT_INS

DESCRIPTIONS = {
    "brier": "Squared error, from 0 (sure and right) to 1 (sure and wrong). A good default.",
    "brier-sum": "Squared error summed over the outcomes, from 0 to 2: the classical Brier score.",
    "log": "Minus the logarithm of the probability given to what happened. Hard on confident mistakes.",
    "spherical": "One minus the probability given to what happened, once the forecast is scaled to length 1.",
    "rps": "The ranked probability score, for ordered outcomes: a near miss costs less than a far one.",
}


def add_built_ins(apps: Any, schema_editor: Any) -> None:
    for name, description in DESCRIPTIONS.items():
        loss = BUILT_INS[name]
        apps.get_model("scoring", "Loss").objects.using(schema_editor.connection.alias).create(
            name=name,
            description=description,
            formula=loss.formula,
            floor=Decimal(loss.floor.numerator) / loss.floor.denominator,
            built_in=True,
        )


def store_arrays_uncompressed(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL would spend longer compressing them than the rest of a resolution takes."""
    if schema_editor.connection.vendor == "postgresql":
        for table, column in [("scores", "participants"), ("scores", "losses"), ("standings", "entries")]:
            schema_editor.execute(f"ALTER TABLE scoring_stored{table} ALTER {column} SET STORAGE EXTERNAL")


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "skips",
                    models.CharField(
                        choices=[
                            ("uniform", "Charge the loss of an even guess"),
                            ("field", "Charge the average loss of those who answered"),
                            ("omit", "Leave it out of the mean"),
                        ],
                        default="uniform",
                        max_length=7,
                        verbose_name="a skipped question",
                    ),
                ),
                (
                    "coverage",
                    models.PositiveSmallIntegerField(
                        default=80,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="percentage to answer for a rank",
                    ),
                ),
                ("version", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("scores_version", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Loss",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True, verbose_name="name")),
                ("description", models.CharField(blank=True, max_length=300, verbose_name="description")),
                ("formula", models.CharField(max_length=1000, verbose_name="formula")),
                ("binary", models.BooleanField(default=False, verbose_name="binary form")),
                (
                    "floor",
                    models.DecimalField(
                        decimal_places=12,
                        default=Decimal("0"),
                        max_digits=13,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(Decimal("0.5")),
                        ],
                        verbose_name="floor",
                    ),
                ),
                (
                    "outcome_count",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="outcomes to check it for",
                    ),
                ),
                ("built_in", models.BooleanField(default=False, editable=False, verbose_name="built in")),
            ],
            options={
                "verbose_name": "loss",
                "verbose_name_plural": "losses",
                "ordering": ["-built_in", "name"],
            },
        ),
        migrations.CreateModel(
            name="Resolution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("outcome", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("known_at", models.DateTimeField(blank=True, null=True)),
                ("resolved_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("formula", models.CharField(max_length=1000)),
                ("binary", models.BooleanField()),
                ("floor", models.CharField(max_length=100)),
                ("outcome_count", models.PositiveSmallIntegerField()),
                ("checker_version", models.CharField(max_length=20)),
                ("finding", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredStandings",
            fields=[
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="standings",
                        serialize=False,
                        to="scoring.board",
                    ),
                ),
                ("questions", models.PositiveIntegerField()),
                ("weight", models.FloatField()),
                ("fill_total", models.FloatField()),
                ("uniform_total", models.FloatField()),
                ("crowd_total", models.FloatField()),
                ("lifted", models.PositiveIntegerField()),
                (
                    "entries",
                    scoring.fields.PackedField(
                        [
                            ("participant", "<i8"),
                            ("total", "<f8"),
                            ("answered_total", "<f8"),
                            ("answered_weight", "<f8"),
                            ("mean", "<f8"),
                            ("answered", "<i4"),
                            ("rank", "<i4"),
                            ("previous_rank", "<i4"),
                        ],
                        editable=False,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="board",
            name="loss",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="boards",
                to="scoring.loss",
                verbose_name="loss",
            ),
        ),
        migrations.CreateModel(
            name="StoredScores",
            fields=[
                (
                    "resolution",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scores",
                        serialize=False,
                        to="scoring.resolution",
                    ),
                ),
                ("weight", models.FloatField()),
                ("fill", models.FloatField()),
                ("uniform", models.FloatField()),
                ("crowd", models.FloatField()),
                ("lifted", models.PositiveIntegerField()),
                ("participants", scoring.fields.PackedField("<i8", editable=False)),
                ("losses", scoring.fields.PackedField("<f8", editable=False)),
            ],
        ),
        migrations.AddField(
            model_name="resolution",
            name="board",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="resolutions", to="scoring.board"
            ),
        ),
        migrations.AddConstraint(
            model_name="verdict",
            constraint=models.UniqueConstraint(
                fields=("formula", "binary", "floor", "outcome_count", "checker_version"), name="one_verdict"
            ),
        ),
        migrations.RunPython(store_arrays_uncompressed, migrations.RunPython.noop),
        migrations.RunPython(add_built_ins, migrations.RunPython.noop),
    ]
