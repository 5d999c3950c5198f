"""An honest forecaster against rivals who know the same, over every way that a small tournament can go.

`python -m tests.scoring.honesty` prints the table in docs/scoring.md.
"""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from scoring.losses import BUILT_INS
from scoring.standings import compute_standings
from scoring.timeline import Forecasts, Rules, Skips, Window, score_question

DAYS = 4


class Course(NamedTuple):
    """One way that a question can go. `beliefs` is the true chance of Yes each morning until the cutoff."""

    chance: float
    beliefs: list[float]
    outcome: int
    by_date: bool = False


def match(*after_news):
    """Played at the close. Half-way, news moves the chance of Yes to one of these, each as likely."""
    before = [sum(after_news) / len(after_news)] * (DAYS // 2)
    return [
        Course((belief if won else 1 - belief) / len(after_news), before + [belief] * (DAYS // 2), won)
        for belief in after_news
        for won in (0, 1)
    ]


def by_date(daily):
    """Will it happen by the close? It may on any day, and is then known at once."""
    beliefs = [1 - (1 - daily) ** (DAYS - day) for day in range(DAYS)]
    happens = [Course(daily * (1 - daily) ** day, beliefs[: day + 1], 1, True) for day in range(DAYS)]
    return [*happens, Course((1 - daily) ** DAYS, beliefs, 0, True)]


QUESTIONS = [match(0.9), match(0.85, 0.55), by_date(0.25)]


def odds_to_the(power, belief):
    return belief**power / (belief**power + (1 - belief) ** power)


# Each gives the morning's report, or None to have no forecast standing.
FORECASTERS = {
    "Honest": lambda belief, day, course: belief,
    "Cherry-picks": lambda belief, day, course: belief if course.beliefs[0] >= 0.8 else None,
    "Exaggerates": lambda belief, day, course: odds_to_the(1.25, belief),
    "Hedges": lambda belief, day, course: odds_to_the(0.5, belief),
    "Joins late": lambda belief, day, course: belief if day >= DAYS // 2 else None,
    "Withdraws": lambda belief, day, course: None if 0.4 < belief < 0.6 else belief,
    "Holds 100%": lambda belief, day, course: 1 if course.by_date and day < DAYS - 1 else belief,
}


def advised(course):
    return Window(len(course.beliefs), (0, DAYS) if course.by_date else None)


def always_final(course):
    return Window(len(course.beliefs))


def over_elapsed_time(course):
    return Window(len(course.beliefs), (0, len(course.beliefs)) if course.by_date else None)


BRIER = BUILT_INS["brier"]
RULES = {
    "Candor's defaults": (Rules(BRIER), advised),
    "`omit`, no threshold": (Rules(BRIER, Skips.OMIT, coverage=0), advised),
    "`final` on the by-date question": (Rules(BRIER), always_final),
    "Averaged over elapsed time": (Rules(BRIER), over_elapsed_time),
}


def forecasts(course, forecasters):
    rows = [
        (person, day, forecaster(belief, day, course))
        for person, forecaster in enumerate(forecasters)
        for day, belief in enumerate(course.beliefs)
    ]
    people, days, reports = zip(*rows, strict=True)
    yes = np.array(reports, float)  # None becomes NaN, a withdrawal.
    return Forecasts(np.array(people), np.array(days), np.column_stack([1 - yes, yes]))


def expected_means(rules, window, forecasters, questions=QUESTIONS):
    def score(course):
        return score_question(forecasts(course, forecasters), window(course), course.outcome, rules)

    expected = np.zeros(len(forecasters))
    for world in product(*([(course.chance, score(course)) for course in one] for one in questions)):
        chances, scores = zip(*world, strict=True)
        means = compute_standings(scores, rules).entries["mean"]
        assert len(means) == len(forecasters), "everyone must be listed, or an expectation means nothing"
        expected += prod(chances) * means
    return expected


def results():
    return {name: expected_means(*rule, FORECASTERS.values()) for name, rule in RULES.items()}


def table():
    columns = [
        [f"**{mean:.4f}**" if mean < means[0] - 1e-12 else f"{mean:.4f}" for mean in means]
        for means in results().values()
    ]
    rows = [["Forecaster", *RULES], ["---", *["--:"] * len(RULES)], *zip(FORECASTERS, *columns, strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(table())
