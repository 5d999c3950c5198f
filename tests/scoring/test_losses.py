from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from scoring import BUILT_INS, FormulaError, LossError, LossFunction


@pytest.mark.parametrize(
    ("name", "loss"),
    [("brier", 0.09), ("brier-sum", 0.18), ("log", 0.356675), ("spherical", 0.080855), ("rps", 0.09)],
)
def test_seventy_percent_on_what_happens(name, loss):
    assert BUILT_INS[name].score([[0.3, 0.7]], 1) == pytest.approx([loss], abs=5e-7)
    assert BUILT_INS[name].score([0.7], [1]) == pytest.approx([loss], abs=5e-7)


def test_the_built_ins_agree_with_scoringrules_over_several_chunks():
    oracle = pytest.importorskip("scoringrules", reason="the comparison needs scoringrules")
    random = np.random.default_rng(0)
    yes, happened = random.uniform(0.001, 0.999, 70_001), random.integers(0, 2, 70_001)
    reports, outcomes = random.dirichlet(np.ones(5), 30_001), random.integers(0, 5, 30_001)
    by_entry = oracle.brier_score(np.eye(5)[outcomes], reports).sum(axis=1)
    assert np.allclose(BUILT_INS["brier"].score(yes, happened), oracle.brier_score(happened, yes))
    assert np.allclose(BUILT_INS["log"].score(yes, happened), oracle.log_score(happened, yes))
    assert np.allclose(BUILT_INS["brier-sum"].score(reports, outcomes), by_entry)
    assert np.allclose(BUILT_INS["rps"].score(reports, outcomes), oracle.rps_score(outcomes + 1, reports) / 4)


def test_a_sum_within_two_percent_is_normalised_and_the_input_left_alone():
    given = np.array([[0.49, 0.49], [0.51, 0.51]])
    assert BUILT_INS["brier"].score(given, 1).tolist() == [0.25, 0.25]
    assert given.tolist() == [[0.49, 0.49], [0.51, 0.51]]


def test_lifting_shrinks_the_rest_in_proportion_until_none_is_below():
    reports, lifted = LossFunction("q[y]", floor=0.05).prepare(
        [[0, 0.2, 0.8], [0, 0.05, 0.95], [0.05, 0.05, 0.9]]
    )
    assert np.allclose(reports, [[0.05, 0.19, 0.76], [0.05, 0.05, 0.9], [0.05, 0.05, 0.9]])
    assert lifted.tolist() == [True, True, False]


def test_a_report_on_the_floor_is_not_lifted():
    assert not BUILT_INS["log"].prepare([[0.001, 0.999], [0.999, 0.001]])[1].any()
    assert not BUILT_INS["log"].prepare([0.001, 0.999])[1].any()


def test_no_reports_give_no_losses():
    assert BUILT_INS["log"].score(np.empty((0, 3)), 2).shape == (0,)
    assert BUILT_INS["log"].prepare(np.empty((0, 3)))[0].shape == (0, 3)


@pytest.mark.parametrize(
    ("loss", "report", "value"),
    [
        (LossFunction("1-q>0.3", binary=True), 0.7, 0),
        (LossFunction("1-q>0.3", binary=True), [0.3, 0.7], 0),
        (LossFunction("q[0]+q[1]<=0.3"), [0.1, 0.2, 0.7], 1),
        (LossFunction("sum(q==1/K)"), [0.33, 0.33, 0.33], 3),
        (LossFunction("sum(q==1/K)"), [1 / 7] * 7, 7),
        (LossFunction("q[1]==0.19", floor=0.05), [0, 0.2, 0.8], 1),
        (LossFunction("log(q[0])/log(10)>=-3"), [0.001, 0.999], 1),
        (LossFunction("sum(q==max(q))"), [0.4, 0.4, 0.2], 2),
        (LossFunction("sum(q==max(q))"), [0.49500000000000005, 0.495], 1),
        (LossFunction("sqrt(0.3-q[0]-q[1])"), [0.1, 0.2, 0.7], 0),
    ],
)
def test_a_report_on_a_threshold_is_scored_as_its_decimals(loss, report, value):
    assert loss.score([report], 0).tolist() == [value]


def test_only_the_chosen_branch_need_be_defined():
    assert LossFunction("sum(where(q>0,q*log(q),0))").score([[1, 0]], 0).tolist() == [0]
    assert LossFunction("where(y>0,q[y-1],7)").score([[0.25, 0.75]] * 2, [0, 1]).tolist() == [7, 0.25]


@pytest.mark.parametrize(
    "formula", ["-log(q[y])", "exp(log(q[y]))", "1/(1/q[y])", "log(q[y])**0", "log(q[y])<1", "exp(900*q[0])"]
)
def test_a_loss_with_no_finite_value_is_an_error(formula):
    with pytest.raises(LossError, match="no finite value"):
        LossFunction(formula).score([[1, 0]], 1)


@pytest.mark.parametrize(
    ("reports", "outcomes", "cause"),
    [
        ([0.5, np.nan], 1, "nan"),
        ([1.2], 1, "from 0 to 1"),
        ([[-0.1, 1.1]], 1, "from 0 to 1"),
        ([[0.5, np.inf]], 1, "sums to inf"),
        ([[0.5, 0.47]], 1, "sums to 0.97"),
        ([[0.5, 0.5], [1]], 1, "equal length"),
        (["half"], 1, "numbers"),
        (0.5, 1, "shape"),
        ([0.5], 2, "from 0 to 1"),
        ([0.5], -1, "from 0 to 1"),
        ([0.5], 0.5, "whole number"),
        ([0.5], "Yes", "whole number"),
        ([0.5, 0.5], [1], "2 reports but 1"),
    ],
)
def test_bad_input_is_refused_with_the_cause(reports, outcomes, cause):
    with pytest.raises(LossError, match=cause):
        BUILT_INS["brier"].score(reports, outcomes)


def test_a_floor_is_the_same_however_it_is_given():
    floors = ["0.001", 0.001, Decimal("0.0010"), Fraction(1, 1000), np.float64(0.001)]
    assert {LossFunction("-log(q[y])", floor=floor) for floor in floors} == {BUILT_INS["log"]}


@pytest.mark.parametrize("floor", [-0.1, 1, "nan", "inf", "low", "1e-999999999"])
def test_an_impossible_floor_is_refused(floor):
    with pytest.raises(FormulaError, match="floor"):
        LossFunction("q[y]", floor=floor)
