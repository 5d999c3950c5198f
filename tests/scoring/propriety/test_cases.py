"""Formulas whose verdicts are model-labelled, each with its argument in the `why` field."""

import json
from functools import cache
from pathlib import Path

import pytest

from scoring import check_propriety

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])


@cache
def found(formula, count, form, floor):
    return check_propriety(formula, count, binary=form == "binary", floor=floor)


def finding_for(case):
    return found(case["formula"], case["K"], case["form"], case["floor"])


@each_case
def test_the_verdict_is_exact(case):
    finding = finding_for(case)
    assert finding.verdict == case["verdict"]
    assert bool(finding.tie) == (finding.verdict == "proper")


@each_case
def test_the_separate_evaluator_confirms_the_evidence(case):
    from tests.scoring import oracle

    oracle.confirm(finding_for(case), case["formula"], case["form"] == "binary", case["floor"])
