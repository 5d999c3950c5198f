from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from scoring.losses import BUILT_INS, LossFunction
from scoring.timeline import NO_TIME, Forecasts, Rules, Skips, Window, score_question, standing_spells

BRIER = BUILT_INS["brier"]
ANN, BOB, CY = 1, 2, 3


def binary(*rows):
    """Rows of (participant, time, chance of Yes or None to withdraw)."""
    reports = [[np.nan] * 2 if yes is None else [1 - yes, yes] for _, _, yes in rows]
    columns = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)
    return Forecasts(columns[:, 0], columns[:, 1], np.array(reports).reshape(-1, 2))


def losses(scores):
    return dict(zip(scores.participants.tolist(), scores.losses.tolist(), strict=True))


@pytest.mark.parametrize(("skips", "bob"), [(Skips.UNIFORM, 0.166), (Skips.OMIT, 0.166), (Skips.FIELD, 0.1)])
def test_averaged_worked_example(skips, bob):
    forecasts = binary((ANN, 0, 0.6), (BOB, 2, 0.8), (ANN, 4, 0.9), (BOB, 6, None), (CY, 9, 1.0))
    scores = score_question(forecasts, Window(8, (0, 10)), 1, Rules(BRIER, skips))
    assert losses(scores) == approx({ANN: 0.118, BOB: bob})


def test_final_scores_only_the_forecast_standing_at_the_cutoff():
    forecasts = binary((ANN, 1, 0.15), (ANN, 2, 0.51), (ANN, 5, 1.0), (BOB, 1, 0.9), (BOB, 4, None))
    assert losses(score_question(forecasts, Window(5), 1, Rules(BRIER))) == approx({ANN: 0.49**2})


def test_at_equal_times_the_later_row_wins():
    forecasts = binary((ANN, 1, 0.2), (ANN, 1, 0.9), (ANN, NO_TIME, 0.5))
    assert losses(score_question(forecasts, Window(5), 1, Rules(BRIER))) == approx({ANN: 0.01})


def test_rows_from_before_the_opening_stand_from_it_in_their_own_order():
    forecasts = binary((ANN, -1, 0.9), (ANN, -5, 0.1), (BOB, NO_TIME, 0.8), (CY, -3, 0.5), (CY, -2, None))
    scores = score_question(forecasts, Window(10, (0, 10)), 1, Rules(BRIER))
    assert losses(scores) == approx({ANN: 0.01, BOB: 0.04})


@pytest.mark.parametrize("skips", Skips)
@pytest.mark.parametrize("window", [Window(5), Window(5, (0, 10)), Window(-1, (0, 10))])
def test_a_question_nobody_answered_charges_the_uniform_loss(skips, window):
    scores = score_question(binary(), window, 1, Rules(BRIER, skips))
    assert (losses(scores), scores.fill, scores.crowd) == ({}, 0.25, 0.25)


def test_stored_forecasts_below_the_floor_are_lifted_and_counted():
    forecasts = Forecasts(
        np.array([ANN, BOB]), np.array([0, 0]), np.array([[0, 0.2, 0.8], [0.05, 0.15, 0.8]])
    )
    scores = score_question(forecasts, Window(1), 2, Rules(LossFunction("-log(q[y])", floor="0.05")))
    assert losses(scores) == approx({ANN: -np.log(0.76), BOB: -np.log(0.8)})
    assert (scores.lifted, scores.crowd) == (1, approx(-np.log(0.78)))


def test_the_crowd_on_five_outcomes_sums_to_one():
    random = np.random.default_rng(0)
    forecasts = Forecasts(
        random.integers(9, size=99), random.integers(50, size=99), random.dirichlet([1] * 5, 99)
    )
    spells = standing_spells(forecasts, Window(60, (0, 60)))
    assert spells.crowd(spells.reports).sum(axis=1) == approx(1)


rows = st.tuples(st.integers(1, 4), st.integers(-2, 12), st.sampled_from([None, 0, 0.1, 0.5, 0.7, 1]))


@given(st.lists(rows, max_size=15), st.integers(1, 10), st.booleans(), st.sampled_from(Skips))
def test_agrees_with_scoring_each_moment_one_by_one(rows, cutoff, averaged, skips):
    def standing(moment):
        newest = {who: yes for who, at, yes in sorted(rows, key=lambda row: row[1]) if at <= moment}
        return {who: yes for who, yes in newest.items() if yes is not None and moment < cutoff}

    def fill(held):
        return fmean((1 - yes) ** 2 for yes in held.values()) if held and skips == Skips.FIELD else 0.25

    moments = [standing(moment) for moment in (range(10) if averaged else [cutoff - 1])]
    expected = {
        who: fmean((1 - held[who]) ** 2 if who in held else fill(held) for held in moments)
        for who in set().union(*moments)
    }
    scores = score_question(
        binary(*rows), Window(cutoff, (0, 10) if averaged else None), 1, Rules(BRIER, skips)
    )
    assert losses(scores) == approx(expected)
    assert scores.fill == approx(fmean(map(fill, moments)))
    assert scores.crowd == approx(fmean((1 - fmean(held.values() or [0.5])) ** 2 for held in moments))
