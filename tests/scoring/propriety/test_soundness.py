"""Seeded tests of every claim against the separate evaluator. FUZZ_SEEDS=5000 runs many more."""

import os
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from scoring import FormulaError, LossError, LossFunction, check_propriety
from scoring.formula.exact import precision
from scoring.propriety.algebra import Stuck
from scoring.propriety.problem import Problem
from scoring.propriety.prove import prove, prove_slowly
from tests.scoring import generate, oracle
from tests.scoring.propriety.test_cases import CASES

seeded = pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 20))))


def drawn(seed, kind):
    random = Random(seed)
    count = random.choice([2, 2, 3, 3, 4])
    return random, kind(random, count), count, random.choice([Fraction(0), Fraction(1, 100)])


def assert_not_proved(loss, count):
    problem = Problem(loss, count)
    with precision():
        with pytest.raises(Stuck):
            prove(problem)
        assert prove_slowly(problem) is None


def assert_nothing_contradicts(finding, formula, floor, random):
    oracle.confirm(finding, formula, floor=floor)
    if finding.verdict in ("proper", "strictly_proper"):
        losses = {q: oracle.losses(formula, q) for q in generate.reports(random, finding.outcomes, floor, 12)}
        for p, q in permutations(losses, 2):
            regret = oracle.regret(p, losses[p], losses[q])
            assert regret > 0 if finding.verdict == "strictly_proper" else regret >= 0, (formula, p, q)


@seeded
def test_a_loss_built_from_convex_functions_is_proved(seed):
    random, formula, count, floor = drawn(seed, generate.proper)
    finding = check_propriety(formula, count, floor=floor)
    assert finding.verdict in ("proper", "strictly_proper"), formula
    assert_nothing_contradicts(finding, formula, floor, random)


@seeded
def test_the_prover_alone_never_proves_a_spoiled_loss(seed):
    _, formula, count, floor = drawn(seed, generate.improper)
    assert_not_proved(LossFunction(formula, floor=floor), count)


@pytest.mark.parametrize(
    "case", [c for c in CASES if c["verdict"] == "improper"], ids=lambda case: case["id"]
)
def test_the_prover_alone_never_proves_a_known_improper_loss(case):
    assert_not_proved(LossFunction(case["formula"], case["form"] == "binary", case["floor"]), case["K"])


@seeded
def test_a_spoiled_loss_gets_a_witness_that_the_separate_evaluator_confirms(seed):
    _, formula, count, floor = drawn(seed, generate.improper)
    finding = check_propriety(formula, count, floor=floor)
    assert finding.verdict == "improper", formula
    oracle.confirm(finding, formula, floor=floor)


@seeded
@pytest.mark.parametrize("kind", [generate.borderline, generate.arbitrary])
def test_no_finding_is_contradicted(kind, seed):
    random, formula, count, floor = drawn(seed, kind)
    try:
        finding = check_propriety(formula, count, floor=floor)
    except FormulaError as error:
        assert "stacked" in str(error) or "bits" in str(error)
    else:
        assert_nothing_contradicts(finding, formula, floor, random)


@seeded
def test_the_loss_scored_is_the_loss_written(seed):
    random, formula, count, floor = drawn(seed, generate.arbitrary)
    loss = LossFunction(formula, floor=floor)
    for report in generate.reports(random, count, floor, 8):
        given, y = [float(entry) for entry in report], random.randrange(count)
        if [Fraction(repr(entry)) for entry in given] != list(report):
            continue
        try:
            wanted = float(oracle.loss(formula, report, y))
        except oracle.NoValue:
            with pytest.raises((LossError, FormulaError)):
                loss.score([given], y)
        else:
            assert loss.score([given], y) == pytest.approx([wanted], rel=1e-6, abs=1e-6), (formula, given, y)
