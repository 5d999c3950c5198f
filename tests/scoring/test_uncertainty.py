from dataclasses import replace

import numpy as np
import pytest

from scoring.losses import BUILT_INS
from scoring.standings import compute_standings
from scoring.timeline import QuestionScores, Rules, Skips
from scoring.uncertainty import draws, resample_ranks

BRIER = BUILT_INS["brier"]


def question(losses, weight=1.0, fill=0.25):
    return QuestionScores(
        np.array([*losses], np.int64), np.array([*losses.values()]), weight, fill, 0.25, 0.2, 0
    )


def luck(scores, skips=Skips.UNIFORM):
    rules = Rules(BRIER, skips)
    return resample_ranks(scores, compute_standings(scores, rules), rules)


@pytest.mark.parametrize("skips", Skips)
def test_intervals_are_those_of_the_boards_of_the_drawn_questions(skips, monkeypatch):
    monkeypatch.setattr(
        "scoring.uncertainty.MOST_MEANS", 12 * 30
    )  # So that a batch is worked in uneven parts.
    random = np.random.default_rng(1)
    scores = [
        question(
            {person: person / 40 + random.random() / 3 for person in range(12) if (person + k) % 9},
            weight=1 + k / 9,
            fill=random.random(),
        )
        for k in range(8)
    ]
    rules = Rules(BRIER, skips, coverage=0)
    ranks = []
    for counts in np.concatenate([*draws(8)]):
        drawn = [replace(one, weight=one.weight * n) for one, n in zip(scores, counts, strict=True) if n]
        ranks.append(compute_standings(drawn, rules).entries["rank"])
    ranks, found = np.sort(ranks, axis=0), luck(scores, skips)
    assert (found.low.tolist(), found.high.tolist()) == (ranks[50].tolist(), ranks[949].tolist())
    assert found.first.tolist() == (ranks == 1).mean(axis=0).tolist()


def test_each_resample_draws_as_many_questions_as_there_are():
    counts = np.concatenate([*draws(7)])
    assert counts.sum(axis=1).tolist() == [7] * 1000
    assert counts.mean(axis=0) == pytest.approx(1, abs=0.1)


def test_two_tied_leaders_are_both_always_first():
    found = luck([question({1: 0.1 + 0.2, 2: 0.3, 3: 0.5})] * 5)
    assert [found.get(person) for person in (1, 2, 3)] == [(1, 1, 1.0), (1, 1, 1.0), (3, 3, 0.0)]


def test_a_lead_that_rests_on_one_question_is_lost_whenever_it_is_not_drawn():
    found = luck([question({1: 0.0, 2: 1.0})] + [question({1: 0.21, 2: 0.2})] * 4)
    assert found.get(1) == (1, 2, pytest.approx(1 - 0.8**5, abs=0.04))


def test_the_unranked_take_no_places():
    found = luck([question({1: 0.0, 2: 0.2})] + [question({2: 0.2})] * 4, Skips.OMIT)
    assert [found.get(person) for person in (1, 2, 3)] == [None, (1, 1, 1.0), None]


def test_a_board_with_nobody_on_it_has_no_intervals():
    assert luck([question({})] * 5).get(1) is None


def test_every_interval_holds_the_real_rank():
    random = np.random.default_rng(2)
    scores = [question(dict(enumerate(random.random(300)))) for _ in range(40)]
    ranks, found = compute_standings(scores, Rules(BRIER)).entries["rank"], luck(scores)
    assert ((found.low <= ranks) & (ranks <= found.high)).all()
