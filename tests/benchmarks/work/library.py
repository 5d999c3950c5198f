"""Scoring arrays, with input checks on, beside the libraries that people would otherwise use."""

import numpy as np
import scoringrules
from sklearn.metrics import brier_score_loss

from scoring import score
from tests.benchmarks.timing import measure

REPORTS = 10_000_000


def run(scale):
    random, count = np.random.default_rng(0), round(REPORTS * scale)
    reports, outcomes = random.dirichlet(np.ones(5), count), random.integers(0, 5, count)
    # scoringrules counts outcomes from 1, and does not divide by K - 1.
    from_one = outcomes + 1
    yield from _race(
        f"RPS of {count:,} reports at K=5",
        lambda: score("rps", reports, outcomes).mean(),
        ("scoringrules", lambda: scoringrules.rps_score(from_one, reports, backend="numpy").mean() / 4),
        2,
    )
    chances, happened = random.random(count), random.integers(0, 2, count)
    yield from _race(
        f"Brier of {count:,} reports",
        lambda: score("brier", chances, happened).mean(),
        ("scikit-learn", lambda: brier_score_loss(happened, chances)),
        5,
    )


def _race(work, ours, rival, factor):
    name, theirs = rival
    expected = ours()

    def agrees(mean):
        return abs(mean - expected) < 1e-9

    yield (their_result := measure(f"{work} ({name})", theirs, agrees))
    yield measure(f"{work} (Candor)", ours, agrees).faster_than(their_result, factor)
