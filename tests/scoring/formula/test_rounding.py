"""The loss scored must be the loss proved, wherever floating point would get it wrong."""

import os
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from scoring import BUILT_INS, LossFunction
from scoring.formula import parse
from scoring.formula.floats import Batch
from scoring.formula.rounding import with_error
from tests.scoring import generate, oracle

WINDOW = "(q>0.31)*(q<0.33)"


def bounded(formula, report, outcome):
    with np.errstate(all="ignore"):
        batch = Batch(np.array([report], dtype=float).T, np.array([outcome]))
        return [np.ravel(each)[0] for each in with_error(batch, parse(formula))]


@pytest.mark.parametrize(
    "nothing",
    [
        f"{WINDOW}*1e17-{WINDOW}*1e17",
        "1e-3/((q-0.32)**2+1e-20)-1e-3/((q-0.32)**2+1e-20)",
        f"(y*1e18+{WINDOW}>y*1e18)-{WINDOW}",
        "(1e15+q-1e15>0.3)-(q>0.3)",
        "0**max(1-q-0.18,0)-(q>=0.82)",
        "[0,1][1e17+y-1e17]-y",
        "(-1)**(1e17+y-1e17)-(-1)**y",
        "log(exp(-2320*q))+2320*q",
        "sqrt(abs(log(q+1)-log(1.32)))*(q==0.32)",
        "where(q>0,q/(1-exp(-q))-q/(1-exp(-q)),0)",
        "exp(1000)-exp(1000)",
    ],
)
def test_terms_that_come_to_nothing_change_no_score(nothing):
    reports = np.array([0, 1e-200, 0.3, 0.30001, 0.32, 0.82, 1])
    for y in (0, 1):
        scored = LossFunction(f"(q-y)**2+{nothing}", binary=True).score(reports, y)
        assert scored == pytest.approx((reports - y) ** 2, abs=1e-9)


@pytest.mark.parametrize("total", ["sum({})", "cumsum({})[3]"])
def test_large_entries_that_cancel_in_a_total_change_no_score(total):
    loss = LossFunction(total.format("[9e15,9e15+1,-9e15,-9e15]"))
    assert loss.score([[0.25] * 4], 0).tolist() == [1]


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 60))))
def test_the_exact_value_is_within_the_bound(seed):
    random = Random(seed)
    count, offset = random.choice([2, 3, 4]), random.choice(["0", "1e8", "1e15"])
    formula = generate.arbitrary(random, count, depth=2).replace("q[y]", f"(q[y]+{offset}-{offset})")
    for report in generate.reports(random, count, 0, 8):
        value, error = bounded(formula, report, y := random.randrange(count))
        if np.isfinite(error):
            try:
                exact = oracle.real(oracle.loss(formula, report, y))
            except oracle.NoValue:  # the root of a negative number that rounding may have made 0
                assert error > 0, (formula, report, y)
            else:
                assert abs(exact - float(value)) <= float(error), (formula, report, y)


@pytest.mark.parametrize(
    "formula",
    [
        *(loss.formula for loss in BUILT_INS.values() if not loss.floor),
        "-log(q[y]+0.001)",
        "sum(where(q>0,q*log(q),0))",
        "1.5*sum(q**2.5)-2.5*q[y]**1.5",
        "1-(q[y]==max(q))/sum(q==max(q))",
    ],
)
def test_an_ordinary_loss_needs_no_exact_arithmetic(formula):
    for report in generate.reports(Random(0), 6, Fraction(0), 30):
        assert bounded(formula, report, 2)[1] < 1e-12
