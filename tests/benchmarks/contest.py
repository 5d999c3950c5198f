"""A seeded tournament of a given shape, with its right answer worked out apart from the scoring code."""

from datetime import timedelta

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from scoring.resolution import load_standings
from scoring.timeline import Forecasts
from tournament.actions.questions import save_questions
from tournament.actions.resolutions import Decision, settle
from tournament.actions.tournaments import create_tournament
from tournament.clock import to_micros
from tournament.models import Forecast, Participant, Question, Tournament, User

SLUG = "bench"
SEED = 0
GROUPS = 10


class Contest:
    """All the shape's questions are resolved; `last` is the newest. One more, `live`, is open.

    `member` has answered both, and is the bot if the shape has one.
    """

    def __init__(self, shape):
        self.shape, self.random = shape, np.random.default_rng(SEED)
        self.closes = timezone.now().replace(microsecond=0) - timedelta(days=1)
        self.opens = self.closes - timedelta(days=30)
        self.organiser = User.objects.create_user("organiser", creates_tournaments=True)
        self.owner = User.objects.create_superuser("owner")
        new = Tournament(slug=SLUG, title="Benchmark", crowd_display="always")
        self.tournament = create_tournament(new, self.organiser)
        self.resolved = self.add_questions("q", shape.questions, closes=self.closes)
        self.last, (self.live,) = self.resolved[-1], self.add_questions("live", 1)
        self._fill()

    def add_questions(self, prefix, count, closes=None):
        labels = [f"Outcome {number}" for number in range(self.shape.outcomes)]
        questions = [
            Question(
                tournament=self.tournament,
                key=f"{prefix}{number}",
                text=f"Will event {prefix}{number} happen?",
                description="Resolved from the **official** record.",
                outcomes=labels if len(labels) > 2 else [],
                timing="final",
                opens=self.opens,
                closes=closes or timezone.now() + timedelta(days=30),
            )
            for number in range(count)
        ]
        save_questions(self.tournament, None, questions)
        return questions

    def current(self):
        """The tournament as a new request would load it."""
        return Tournament.objects.select_related("board__loss").get(pk=self.tournament.pk)

    def board_is_right(self):
        entries = load_standings(self.tournament.board_id).entries
        return np.array_equal(entries["participant"], self.listed) and np.allclose(
            entries["mean"], self.means, rtol=0, atol=1e-9
        )

    def _fill(self):
        sqlite = connection.vendor == "sqlite"
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size = -500000" if sqlite else "SET synchronous_commit = off")
        with transaction.atomic():
            self._add_people()
            self._add_forecasts()
        settle(self.tournament, None, [Decision(each, self.outcomes[each.key]) for each in self.resolved])
        with connection.cursor() as cursor:
            # The state that each database reaches by itself in time.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)" if sqlite else "VACUUM ANALYZE")
        connection.close()  # The timed work gets the usual settings.
        assert self.board_is_right()

    def _add_people(self):
        users = User.objects.bulk_create(
            User(username=f"person{number}") for number in range(self.shape.people)
        )
        entries = Participant.objects.bulk_create(
            Participant(
                tournament=self.tournament,
                user=user,
                group=f"Group {number % GROUPS}",
                is_bot=number % 20 == 0,
            ).named(f"Person {number}")
            for number, user in enumerate(users)
        )
        self.member, self.entry = users[0], entries[0]
        self.ids = np.array([entry.pk for entry in entries])
        self.noise = self.random.uniform(0.2, 1.5, len(entries))

    def _add_forecasts(self):
        count, totals = self.shape.outcomes, np.zeros(self.shape.people)
        answered = np.zeros(self.shape.people, bool)
        self.outcomes, self.uniform_loss = {}, (1 - 1 / count) / 2
        for question in [*self.resolved, self.live]:
            truth = self.random.dirichlet(np.ones(count))
            who, times, reports = self._draw(truth, timed=question in (self.last, self.live))
            Forecast.objects.append_imported(question, Forecasts(self.ids[who], times, reports))
            if question is not self.live:
                outcome = self.random.choice(count, p=truth)
                self.outcomes[question.key] = question.outcomes[outcome]
                people, newest = np.unique(who[::-1], return_index=True)
                losses = np.full(self.shape.people, self.uniform_loss)
                losses[people] = ((reports[::-1][newest] - np.eye(count)[outcome]) ** 2).sum(axis=1) / 2
                totals += losses
                answered[people] = True
        self.listed, self.means = self.ids[answered], totals[answered] / self.shape.questions
        self.forecast_count = sum(question.forecast_count for question in self.resolved)

    def _draw(self, truth, timed):
        """Rows in order of time, as they would arrive: noisy views of the truth, to a tenth of a percent."""
        shape, random = self.shape, self.random
        answering = random.random(shape.people) < shape.participation
        answering[0] |= timed
        who = np.flatnonzero(answering)
        updates = who[random.random(len(who)) < shape.updating]
        who = random.permutation(np.concatenate([who, updates, np.zeros(shape.bot_updates * timed, int)]))
        times = np.sort(random.integers(to_micros(self.opens), to_micros(self.closes), len(who)))
        views = truth * np.exp(self.noise[who, None] * random.standard_normal((len(who), len(truth))))
        # Rounding the running totals keeps each sum at 1.
        running = (views.cumsum(axis=1) / views.sum(axis=1, keepdims=True) * 1000).round()
        return who, times, np.diff(running, axis=1, prepend=0) / 1000
