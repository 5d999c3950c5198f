"""A simulated tournament to look around in. Its world, forecasters and outcomes are all made up."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone
from numpy.random import Generator
from numpy.typing import NDArray

from scoring.models import DEFAULT_LOSS, Loss
from scoring.timeline import Forecasts
from scoring.verdicts import require_usable
from tournament.actions.participants import save_participant
from tournament.actions.questions import save_questions
from tournament.actions.resolutions import resolve
from tournament.actions.tournaments import create_tournament
from tournament.clock import to_micros
from tournament.models import Forecast, Participant, Question, Timing, Tournament

SLUG = "demo"
DESCRIPTION = """\
A season on an imaginary island. **The questions, forecasters and outcomes are all simulated.**

Try a forecast on an open question, or see on the leaderboard how the bold and the timid have fared. \
The site's owner can delete this tournament in the admin, and it will not come back."""

YES_NO = ["No", "Yes"]
FINAL, AVERAGED = Timing.FINAL, Timing.AVERAGED
# Key, text, outcomes, timing, and the day on which it closes, counted from today.
QUESTIONS = [
    ("ferry", "Will the first ferry of the season leave on time?", YES_NO, FINAL, -40),
    ("frost", "Will there be frost in the orchard on blossom day?", YES_NO, FINAL, -36),
    ("regatta", "Which boat will win the regatta?", ["Dart", "Ember", "Gale", "Tern"], FINAL, -32),
    ("bridge", "Will the footbridge reopen before the spring fair?", YES_NO, AVERAGED, -28),
    ("puffins", "How many puffins will nest?", ["Under 200", "200 to 299", "300 or more"], FINAL, -24),
    ("bakery", "Will the bakery sell out on market day?", YES_NO, FINAL, -20),
    ("mural", "Which design will be chosen for the mural?", ["Waves", "Nets", "Stars"], AVERAGED, -16),
    ("turnout", "Will more than 60% vote in the council election?", YES_NO, FINAL, -12),
    ("whale", "Will a whale be seen from the lighthouse in the survey week?", YES_NO, AVERAGED, -9),
    ("derby", "How will the football derby end?", ["North wins", "Draw", "South wins"], FINAL, -6),
    ("choir", "Will the choir's concert fill the hall?", YES_NO, FINAL, -4),
    ("tide", "Will the spring tide flood the causeway?", YES_NO, FINAL, -2),
    ("rain", "Will it rain during the summer parade?", YES_NO, FINAL, 30),
    ("harvest", "Which crop will have the best harvest?", ["Apples", "Barley", "Potatoes"], FINAL, 60),
    ("turbine", "Will the wind turbine be running by the end of the season?", YES_NO, AVERAGED, 90),
    ("chess", "Which village will top the chess league?", ["Cove", "Heath", "Mill", "Quay"], AVERAGED, 120),
]  # fmt: skip
ANIMALS = "owl fox heron otter badger wren hare seal lynx stoat crane mole newt swift vole robot"


@dataclass(frozen=True)
class Forecaster:
    entry_id: int
    noise: float
    boldness: float  # Above 1 exaggerates, and below 1 hedges.
    diligence: float

    def report(self, chances: NDArray[np.float64], blur: float, random: Generator) -> NDArray[np.float64]:
        """Whole percentages, none of them zero."""
        odds = (chances * np.exp(random.normal(0, self.noise * blur, len(chances)))) ** self.boldness
        percentages = 1 + np.floor(odds / odds.sum() * (100 - len(odds)))
        percentages[odds.argmax()] += 100 - percentages.sum()
        return np.asarray(percentages / 100)


def load_demo() -> None:
    """Through the same actions as real data, all or nothing."""
    loss = Loss.objects.get(name=DEFAULT_LOSS)
    require_usable(loss.function, {len(outcomes) for _key, _text, outcomes, *_ in QUESTIONS})
    random, now = np.random.default_rng(3), timezone.now()
    with transaction.atomic():
        demo = Tournament(
            slug=SLUG, title="Island season (simulated)", description=DESCRIPTION, simulated=True
        )
        create_tournament(demo, None, loss)
        forecasters = [_forecaster(demo, animal, random) for animal in ANIMALS.split()]
        questions = [_question(demo, now, *row) for row in QUESTIONS]
        save_questions(demo, None, questions)
        for question in questions:
            _play(question, forecasters, now, random)


def _question(
    demo: Tournament, now: datetime, key: str, text: str, outcomes: list[str], timing: Timing, day: int
) -> Question:
    noon = now.replace(hour=12, minute=0, second=0, microsecond=0)
    return Question(
        tournament=demo,
        key=key,
        text=text,
        description="A simulated question about an imaginary island.",
        outcomes=outcomes,
        timing=timing,
        opens=noon + timedelta(days=min(day, 0) - 14),
        closes=noon + timedelta(days=day),
    )


def _forecaster(demo: Tournament, animal: str, random: Generator) -> Forecaster:
    group = str(random.choice(["North shore", "South shore", "Hills"]))
    entry = Participant(tournament=demo, name=f"Simulated {animal}", group=group, is_bot=animal == "robot")
    save_participant(entry)
    return Forecaster(entry.pk, random.uniform(0.2, 1.1), random.uniform(0.4, 2), random.uniform(0.8, 1.1))


def _play(question: Question, forecasters: list[Forecaster], now: datetime, random: Generator) -> None:
    """Draw the question's true chances, everyone's sharpening view of them, and in the end its outcome."""
    assert question.opens and question.closes
    chances = random.dirichlet([1.2] * len(question.outcomes))
    start, end = to_micros(question.opens), to_micros(min(question.closes, now))
    rows = [
        (person.entry_id, start + int(share * (end - start)), person.report(chances, 1.3 - share, random))
        for person in forecasters
        if random.random() < person.diligence
        for share in sorted([random.uniform(0, 0.25), *random.uniform(0.25, 1, random.integers(3))])
    ]
    Forecast.objects.append_imported(question, Forecasts(*map(np.array, zip(*rows, strict=True))))
    if question.closes < now:
        resolve(question, None, question.outcomes[random.choice(len(chances), p=chances)])
