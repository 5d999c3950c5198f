"""Many people's forecasts, made quickly."""

import numpy as np

from scoring.timeline import NO_TIME, Forecasts
from tests import make
from tournament.actions.resolutions import resolve
from tournament.models import Forecast, Participant


def page_of(user, slug="spring"):
    return f"/t/{slug}/p/{user.entries.get(tournament__slug=slug).pk}/"


def entrants(tournament, count):
    return Participant.objects.bulk_create(
        Participant(tournament=tournament, group=f"Team {k % 3}").named(f"Person {k}") for k in range(count)
    )


def give(question, people, chances, times=None):
    yes = np.array(chances, float)
    at = np.full(len(yes), NO_TIME) if times is None else np.array(times)
    rows = Forecasts(np.array([one.pk for one in people]), at, np.column_stack([1 - yes, yes]))
    Forecast.objects.append_imported(question, rows)


def played(tournament, people, answers):
    """A resolved question for each (everyone's chance of Yes, outcome)."""
    for number, (chances, outcome) in enumerate(answers):
        question = make.question(tournament, f"q{number}")
        give(question, people, chances)
        resolve(question, None, outcome)
