import doctest
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scoring import LossError, check_propriety, expected_loss, regret, score
from scoring.families import STARTERS, beta_loss, power_loss, pseudospherical_loss

ROOT = Path(__file__).parents[2]


def test_the_binary_brier_loss_by_hand():
    assert score("(q-y)**2", [0.4, 0.4], [1, 0], binary=True) == pytest.approx([0.36, 0.16])
    assert expected_loss("brier", 0.7, 0.4) == pytest.approx(0.3)
    assert expected_loss("brier", 0.7, 0.7) == pytest.approx(0.21)
    assert regret("brier", 0.7, 0.4) == pytest.approx((0.4 - 0.7) ** 2)


@pytest.mark.parametrize(("belief", "best"), [(0.7, 1), (0.3, 0)])
def test_absolute_error_pays_for_certainty(belief, best):
    expected = {q / 10: expected_loss("abs(q-y)", belief, q / 10, binary=True) for q in range(11)}
    assert min(expected, key=expected.get) == best
    assert (expected[belief], expected[best]) == pytest.approx((0.42, 0.3))


def test_a_report_independent_loss_ties_every_report():
    assert [expected_loss("[5,2][y]", 0.3, q) for q in (0.3, 0.8)] == pytest.approx([4.1, 4.1])
    assert check_propriety("[5,2][y]").verdict == "proper"


def test_with_one_outcome_even_a_constant_is_strictly_proper():
    assert check_propriety("7", 1).verdict == "strictly_proper"
    assert expected_loss("7", [1], [1]) == 7


def test_a_built_in_keeps_its_floor_unless_given_another():
    assert check_propriety("log").usable
    assert check_propriety("log", floor=0).verdict == "not_finite"


def test_a_belief_and_a_report_must_have_the_same_outcomes():
    with pytest.raises(LossError, match="3 outcomes but the report has 2"):
        regret("brier", [0.2, 0.3, 0.5], 0.5)


@pytest.mark.parametrize(
    "loss",
    [
        *STARTERS.values(),
        *(family(a) for family in (power_loss, pseudospherical_loss) for a in (0.5, 1, 2.3, 8)),
        *(beta_loss(a, b) for a in (0, 1, 5) for b in (0, 1, 4)),
    ],
    ids=lambda loss: loss.formula[:40],
)
def test_the_families_are_strictly_proper(loss):
    finding = check_propriety(loss, 2 if loss.binary else 6)
    assert (finding.verdict, finding.usable) == ("strictly_proper", True)


def test_the_families_pass_through_the_familiar_losses():
    chances, outcomes = [0.2, 0.7], [0, 1]
    for member, name, scale in [
        (beta_loss(0, 0), "log", 1),
        (beta_loss(1, 1), "brier", 2),
        (power_loss(2), "brier", 1),
    ]:
        assert scale * score(member, chances, outcomes) == pytest.approx(score(name, chances, outcomes))


def test_the_library_needs_neither_django_nor_the_prover_to_score():
    script = """
import sys, scoring, scoring.propriety
scoring.score("brier", [0.7], [1])
assert not {"flint", "scipy"} & set(sys.modules)
assert scoring.check_propriety("brier").usable and "django" not in sys.modules
"""
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, check=True)


def test_the_manual_s_examples_run():
    page = (ROOT / "docs" / "losses.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "losses.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0
