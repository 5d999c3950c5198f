import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.calibration import Scored, calibrate
from scoring.losses import BUILT_INS


def scored(reports, outcomes, weights=None, questions=None):
    rows = [np.array([1 - one, one] if np.isscalar(one) else one, float) for one in reports]
    ones = np.ones(len(rows))
    questions = np.arange(len(rows)) if questions is None else np.array(questions)
    return Scored(rows, np.array(outcomes), questions, ones, ones if weights is None else np.array(weights))


def test_chances_on_the_edges_of_bins_are_each_counted_once():
    bins = calibrate(scored([k / 10 for k in range(11)], [0] * 11)).bins
    assert [(one.low, one.size) for one in bins] == [(k / 10, 1) for k in range(9)] + [(0.9, 2)]


def test_the_split_of_a_case_worked_on_paper():
    # The fit pools the middle two at 50%, which scores 0.125.
    split = calibrate(scored([0.2, 0.4, 0.6, 0.8], [0, 1, 0, 1])).split
    assert split == pytest.approx((0.2, 0.075, 0.125, 0.25))


def test_equal_chances_are_recalibrated_alike():
    assert calibrate(scored([0.5] * 4, [0, 0, 1, 1])).split == pytest.approx((0.25, 0, 0, 0.25))


case = st.tuples(st.lists(st.integers(1, 9), min_size=2, max_size=5), st.integers(0, 59), st.floats(0.1, 50))


@given(st.lists(case, min_size=1, max_size=20))
def test_the_parts_add_up_to_the_weighted_brier_loss(cases):
    reports = [np.array(odds) / sum(odds) for odds, _, _ in cases]
    outcomes, weights = [y % len(odds) for odds, y, _ in cases], [weight for *_, weight in cases]
    losses = [BUILT_INS["brier"].score([q], y)[0] for q, y in zip(reports, outcomes, strict=True)]
    split = calibrate(scored(reports, outcomes, weights)).split
    assert split.brier == pytest.approx(np.average(losses, weights=weights), abs=1e-12)
    assert split.miscalibration - split.discrimination + split.uncertainty == pytest.approx(
        split.brier, abs=1e-15
    )
    assert min(split) > -1e-15


@pytest.mark.parametrize(
    ("chance", "right", "wrong", "bias"),
    [(0.95, 12, 8, 1), (0.05, 8, 12, 1), (0.6, 29, 1, -1), (0.7, 13, 7, 0), (0.99, 0, 9, 0), (0.5, 30, 0, 0)],
)
def test_bias_is_claimed_only_beyond_luck(chance, right, wrong, bias):
    assert calibrate(scored([chance] * (right + wrong), [1] * right + [0] * wrong)).confidence.bias == bias


def test_updates_on_one_question_are_no_extra_evidence():
    repeated = scored([0.7] * 1000, [1] * 500 + [0] * 500, questions=np.arange(1000) // 100)
    assert calibrate(repeated).confidence.bias == 0


def test_a_calibrated_forecaster_is_seldom_given_advice():
    random = np.random.default_rng(0)
    chances = random.random((200, 30))
    advised = [calibrate(scored(row, (random.random(30) < row) * 1)).confidence.bias != 0 for row in chances]
    assert np.mean(advised) < 0.08
