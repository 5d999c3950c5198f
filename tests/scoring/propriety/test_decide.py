import json

import pytest

from scoring import BUILT_INS, Finding, FormulaError, check_propriety


@pytest.mark.parametrize("name", BUILT_INS)
@pytest.mark.parametrize("outcomes", [2, 3, 50])
def test_every_built_in_is_proved(name, outcomes):
    finding = check_propriety(BUILT_INS[name].formula, outcomes, floor=BUILT_INS[name].floor)
    assert (finding.verdict, finding.usable) == ("strictly_proper", True)


def test_absolute_error_is_refused_with_the_lie_in_words():
    finding = check_propriety("abs(q-y)", binary=True)
    assert not finding.usable
    assert finding.as_json()["witness"] == {"p": ["0.3", "0.7"], "q": ["0", "1"]}
    assert finding.explanation == (
        "Someone who believes 70% expects 0.42 by reporting 70%, but 0.30 by reporting 100%."
    )


def test_a_gain_too_small_for_decimals_is_given_as_a_difference():
    assert "expects to lose 1.2e-10 less" in check_propriety("1e-9*abs(q-y)", binary=True).explanation


def test_a_lie_about_many_outcomes_fits_in_a_sentence():
    assert len(check_propriety("1-q[y]", 50).explanation) < 300


def test_a_change_of_sign_is_suggested_only_where_it_helps():
    assert "change its sign" in check_propriety("log(q[y])", 3, floor=0.01).explanation
    assert "change its sign" not in check_propriety("q[y]", 3).explanation


def test_a_floor_is_suggested_only_where_it_helps():
    assert "A floor" in check_propriety("-log(q[y])", 3).explanation
    assert "A floor" not in check_propriety("log(q[y]-0.2)", 3).explanation


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1e15+(q-y)**2", "offset"),
        ("(q-y)**2+1e12*y", "offset"),
        ("1e-30*(q-y)**2", "ties"),
        ("(q-y)**2+1e14-1e14", "rounding"),
        ("1e100*1e100*(q-y)**2", "too large"),
        ("exp(800*q)*(800*(q-y)-1)", "too large"),
    ],
)
def test_a_loss_that_floats_cannot_score_keeps_its_verdict_but_is_not_usable(formula, cause):
    finding = check_propriety(formula, binary=True)
    assert (finding.verdict, finding.usable) == ("strictly_proper", False)
    assert cause in finding.explanation


@pytest.mark.parametrize("formula", ["1e9*(q-y)**2", "1e-6*(q-y)**2", "1000+(q-y)**2", "[5,2][y]", "q-q"])
def test_an_ordinary_scale_or_offset_is_usable(formula):
    assert check_propriety(formula, binary=True).usable


def test_what_can_be_neither_proved_nor_refuted_is_undecided_and_not_usable():
    finding = check_propriety("where(q>1/sqrt(2),(1-y)/sqrt(2),y*(1-1/sqrt(2)))", binary=True)
    assert (finding.verdict, finding.usable, finding.timed_out) == ("undecided", False, False)
    assert "could not be proved" in finding.explanation


@pytest.mark.parametrize(
    ("formula", "outcomes", "options", "cause"),
    [
        ("(q-y)**2", 3, {"binary": True}, "exactly 2 outcomes"),
        ("-log(q[y])", 10, {"floor": 0.1}, "below 1/10"),
        ("[1,2][y]", 3, {}, "this one has 2"),
        ("q[y+1]", 3, {}, "from 0 to 2"),
        ("cumsum(abs(q-" * 14 + "0.1" + "))[K-1]" * 14, 50, {}, "nested too deeply"),
        ("K**K**K", 50, {}, "between -64 and 64"),
        ("exp(K*K)*q[y]", 50, {}, "2048 bits"),
        ("q[y]", 0, {}, "from 1 to 50"),
        ("q[y]", 51, {}, "from 1 to 50"),
    ],
)
def test_a_loss_that_cannot_serve_the_outcomes_is_refused(formula, outcomes, options, cause):
    with pytest.raises(FormulaError, match=cause):
        check_propriety(formula, outcomes, **options)


@pytest.mark.parametrize("formula", ["sum((q-o)**2)", "7", "q[y]", "1/0"])
def test_a_finding_survives_json(formula):
    finding = check_propriety(formula, 3)
    assert Finding.from_json(json.loads(json.dumps(finding.as_json()))) == finding
