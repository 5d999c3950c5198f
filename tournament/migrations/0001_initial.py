import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import scoring.fields
import tournament.models.questions
import tournament.models.tournaments


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("scoring", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                (
                    "public_name",
                    models.CharField(
                        blank=True,
                        help_text="Shown on leaderboards.",
                        max_length=100,
                        verbose_name="public name",
                    ),
                ),
                ("is_bot", models.BooleanField(default=False, verbose_name="bot")),
                (
                    "creates_tournaments",
                    models.BooleanField(default=False, verbose_name="may create tournaments"),
                ),
                (
                    "wants_reminders",
                    models.BooleanField(
                        default=True, verbose_name="remind me by e-mail of questions about to close"
                    ),
                ),
                ("sign_outs", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="public name")),
                ("folded_name", models.TextField(editable=False)),
                ("group", models.CharField(blank=True, max_length=100, verbose_name="group")),
                ("is_bot", models.BooleanField(default=False, verbose_name="bot")),
                (
                    "disqualified",
                    models.BooleanField(default=False, editable=False, verbose_name="disqualified"),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("real_name", models.CharField(blank=True, max_length=200, verbose_name="real name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("student_id", models.CharField(blank=True, max_length=100, verbose_name="student ID")),
                ("import_key", models.TextField(blank=True, editable=False)),
                ("claim_token", models.CharField(blank=True, db_index=True, editable=False, max_length=64)),
                ("invited_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "participant",
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="A short name for addresses, spreadsheets and bots.",
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A(?!\\.\\.?\\Z)[^/\\\\\\x00-\\x1f]+\\Z",
                                "A key cannot contain a slash or be only dots.",
                            )
                        ],
                        verbose_name="key",
                    ),
                ),
                (
                    "text",
                    models.CharField(
                        max_length=500,
                        validators=[django.core.validators.ProhibitNullCharactersValidator()],
                        verbose_name="question",
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True,
                        help_text="Background, and how the question will be resolved. Markdown.",
                        validators=[
                            tournament.models.questions.validate_description,
                            django.core.validators.ProhibitNullCharactersValidator(),
                        ],
                        verbose_name="description",
                    ),
                ),
                ("outcomes", models.JSONField(blank=True, default=list, verbose_name="outcomes")),
                (
                    "timing",
                    models.CharField(
                        choices=[
                            ("final", "Last forecast counts (the textbook score)"),
                            ("averaged", "Averaged over time"),
                        ],
                        max_length=8,
                        verbose_name="timing",
                    ),
                ),
                ("opens", models.DateTimeField(blank=True, null=True, verbose_name="opens")),
                ("closes", models.DateTimeField(blank=True, null=True, verbose_name="closes")),
                (
                    "weight",
                    models.FloatField(
                        default=1.0,
                        validators=[tournament.models.questions.validate_weight],
                        verbose_name="weight",
                    ),
                ),
                (
                    "draft",
                    models.BooleanField(
                        default=False, help_text="Only organisers see a draft.", verbose_name="draft"
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "forecast_count",
                    models.PositiveIntegerField(default=0, editable=False, verbose_name="forecasts"),
                ),
                (
                    "forecaster_count",
                    models.PositiveIntegerField(default=0, editable=False, verbose_name="forecasters"),
                ),
                (
                    "resolution",
                    models.OneToOneField(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="scoring.resolution",
                    ),
                ),
            ],
            options={
                "verbose_name": "question",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Forecast",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.BigIntegerField()),
                ("probabilities", scoring.fields.PackedField("<f8", editable=False)),
                ("imported", models.BooleanField(default=False, verbose_name="imported")),
                ("repeated_at", models.BigIntegerField(editable=False, null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forecasts",
                        to="tournament.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forecasts",
                        to="tournament.question",
                    ),
                ),
            ],
            options={
                "verbose_name": "forecast",
            },
        ),
        migrations.CreateModel(
            name="Rationale",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=5000, verbose_name="text")),
                ("hidden", models.BooleanField(default=False, verbose_name="hidden")),
                (
                    "forecast",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="rationale",
                        to="tournament.forecast",
                    ),
                ),
            ],
            options={
                "verbose_name": "rationale",
            },
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="tournament.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="tournament.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in the tournament's address.", unique=True, verbose_name="short name"
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True, help_text="Markdown.", max_length=20000, verbose_name="description"
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[tournament.models.tournaments.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public: anyone reads, and anyone signed in joins"),
                            ("invitation", "By invitation: anyone reads, and the invited join"),
                            ("private", "Private: only members know that it exists"),
                        ],
                        default="public",
                        max_length=10,
                        verbose_name="visibility",
                    ),
                ),
                (
                    "crowd_display",
                    models.CharField(
                        choices=[
                            ("after_close", "After the question closes"),
                            ("after_answer", "Once a person has answered"),
                            ("always", "Always"),
                        ],
                        default="after_close",
                        max_length=12,
                        verbose_name="show the crowd's forecast",
                    ),
                ),
                ("join_token", models.CharField(blank=True, editable=False, max_length=64)),
                ("simulated", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "board",
                    models.OneToOneField(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.board",
                    ),
                ),
                (
                    "organisers",
                    models.ManyToManyField(
                        blank=True,
                        related_name="organised",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="organisers",
                    ),
                ),
            ],
            options={
                "verbose_name": "tournament",
                "ordering": ["-created_at"],
            },
        ),
        migrations.AddField(
            model_name="question",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="tournament.tournament",
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="participants",
                to="tournament.tournament",
            ),
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("resolved", "Resolved"),
                            ("corrected", "Corrected"),
                            ("annulled", "Annulled"),
                            ("undone", "Resolution undone"),
                            ("closed", "Closed early"),
                            ("reopened", "Reopened"),
                            ("edited", "Question changed"),
                            ("rules", "Rules changed"),
                            ("disqualified", "Disqualified"),
                            ("reinstated", "Reinstated"),
                            ("imported", "Imported"),
                            ("claimed", "Entry claimed"),
                            ("exported", "Exported"),
                        ],
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("text", models.TextField(verbose_name="text")),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tournament.participant",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="log",
                        to="tournament.question",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="tournament.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log entries",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marks", models.JSONField()),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="departures",
                        to="tournament.tournament",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=255)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("content", models.BinaryField()),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="tournament.tournament",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="forecast",
            index=models.Index(
                fields=["question", "participant", "at", "id", "probabilities"], name="scoring"
            ),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=models.UniqueConstraint(fields=("participant", "question"), name="one_reminder"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("tournament", "key"), name="distinct_keys"),
        ),
        migrations.AddIndex(
            model_name="participant",
            index=models.Index(
                condition=models.Q(("disqualified", True)), fields=["tournament"], name="disqualified"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("tournament", "user"), name="one_entry_each"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("tournament", "folded_name"), name="distinct_public_names"
            ),
        ),
    ]
