"""Formulas whose verdicts are model-labelled, each with its argument in the `why` field."""

import json
from pathlib import Path

import pytest

from scoring import check_propriety

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])


@pytest.fixture(scope="module")
def findings():
    return {
        case["id"]: check_propriety(
            case["formula"], case["K"], binary=case["form"] == "binary", floor=case["floor"]
        )
        for case in CASES
    }


@each_case
def test_the_verdict_is_exact(case, findings):
    finding = findings[case["id"]]
    assert finding.verdict == case["verdict"]
    assert bool(finding.tie) == (finding.verdict == "proper")


@each_case
def test_the_separate_evaluator_confirms_the_evidence(case, findings):
    from tests.scoring import oracle

    oracle.confirm(findings[case["id"]], case["formula"], case["form"] == "binary", case["floor"])
