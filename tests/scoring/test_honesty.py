from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.losses import BUILT_INS
from scoring.timeline import Rules
from tests.scoring import honesty
from tests.scoring.honesty import DAYS, FORECASTERS, QUESTIONS, advised, by_date, expected_means, match


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_honest_forecaster_holds_the_true_conditional_probability(question):
    assert sum(course.chance for course in question) == pytest.approx(1)
    for course in question:
        for day, belief in enumerate(course.beliefs, 1):
            possible = [other for other in question if other.beliefs[:day] == course.beliefs[:day]]
            yes = sum(other.chance for other in possible if other.outcome)
            assert belief == pytest.approx(yes / sum(other.chance for other in possible))


@pytest.mark.parametrize("loss", BUILT_INS)
def test_every_rival_expects_to_lose_under_the_defaults(loss):
    honest, *rivals = expected_means(Rules(BUILT_INS[loss]), advised, FORECASTERS.values())
    assert min(rivals) > honest


@given(
    st.floats(0.01, 0.9),
    st.lists(st.floats(0, 1), min_size=1, max_size=2),
    st.lists(st.none() | st.floats(-0.3, 0.3), min_size=DAYS, max_size=DAYS),
)
def test_no_pattern_of_shifts_and_gaps_pays_under_the_defaults(daily, news, shifts):
    def rival(belief, day, course):
        if course.beliefs == [0.5] * DAYS:  # Answering one question keeps the rival on the board.
            return belief
        return None if shifts[day] is None else min(max(belief + shifts[day], 0), 1)

    questions = [match(0.5), match(*news), by_date(daily)]
    honest, other = expected_means(Rules(honesty.BRIER), advised, [FORECASTERS["Honest"], rival], questions)
    assert honest <= other + 1e-12


def test_each_naive_rule_pays_some_rival():
    winners = [
        {name for name, mean in zip(FORECASTERS, means, strict=True) if mean < means[0]}
        for means in honesty.results().values()
    ]
    assert winners[0] == set()
    assert "Cherry-picks" in winners[1]
    assert "Holds 100%" in winners[2]
    assert "Exaggerates" in winners[3]


def test_the_manual_shows_the_computed_table():
    assert honesty.table() in (Path(__file__).parents[2] / "docs/scoring.md").read_text("utf-8")
