import numpy as np
import pytest
from pytest import approx

from scoring.losses import BUILT_INS
from scoring.standings import UNRANKED, competition_ranks, compute_standings
from scoring.timeline import QuestionScores, Rules, Skips

UNIFORM, OMIT = Rules(BUILT_INS["brier"]), Rules(BUILT_INS["brier"], Skips.OMIT)


def question(losses, weight=1.0, fill=0.25):
    people, values = np.array([*losses], np.int64), np.array([*losses.values()], float)
    return QuestionScores(people, values, weight, fill, uniform=0.25, crowd=0.1, lifted=0)


def column(standings, name):
    return dict(standings.entries[["participant", name]].tolist())


def test_means_are_weighted_and_skips_are_charged_the_fill():
    standings = compute_standings([question({1: 0.1}, weight=3), question({1: 0.5, 2: 0.05})], UNIFORM)
    assert column(standings, "mean") == approx({1: 0.2, 2: 0.2})
    assert column(standings, "answered") == {1: 2, 2: 1}
    assert column(standings, "rank") == {1: 1, 2: 1}


@pytest.mark.parametrize(
    ("means", "ranks"),
    [
        ([], []),
        ([0.2, 0.1, 0.1], [3, 1, 1]),
        ([0, 1e-15, 3e-15], [1, 1, 3]),
        ([1, 1 + 0.8e-12, 1 + 1.6e-12, 1 + 2.4e-12], [1, 1, 3, 3]),
        ([-1e6, -1e6 + 1e-7, -1e6 + 1e-5], [1, 1, 3]),
    ],
)
def test_ties_are_measured_from_the_lowest_of_a_group(means, ranks):
    assert competition_ranks(np.array(means, float)).tolist() == ranks


def test_omit_ranks_those_who_answered_exactly_the_threshold():
    weights = [0.1, 0.7, 0.1, 0.1]
    answers = [{1: 0.3, 2: 0.4}, {1: 0.3, 2: 0.4, 3: 0.0}, {2: 0.4}, {2: 0.4}]
    standings = compute_standings([*map(question, answers, weights)], OMIT)
    assert column(standings, "rank") == {1: 1, 2: 2, 3: UNRANKED}
    assert column(standings, "mean") == approx({1: 0.3, 2: 0.4, 3: 0})


def test_previous_rank_leaves_out_the_latest_question():
    standings = compute_standings([question({1: 0.1, 2: 0.2}), question({1: 0.9, 2: 0.1, 3: 0.9})], UNIFORM)
    assert column(standings, "previous_rank") == {1: 1, 2: 2, 3: UNRANKED}
    assert column(standings, "rank") == {1: 2, 2: 1, 3: 3}


@pytest.mark.parametrize("rules", [UNIFORM, OMIT])
def test_adding_questions_one_at_a_time_equals_a_rebuild_to_the_last_bit(rules):
    random = np.random.default_rng(1)
    questions = [
        question({who: random.random() for who in range(40) if random.random() < 0.3}, *random.random(2))
        for _ in range(30)
    ]
    running = None
    for scores in questions:
        running = compute_standings([scores], rules, running)
    assert running.entries.tobytes() == compute_standings(questions, rules).entries.tobytes()


def test_rounding_in_the_sum_of_weights_does_not_cost_a_rank():
    answers = [{1: 0.3}] * 4 + [{2: 0.3}]
    standings = compute_standings([question(losses, weight=0.3) for losses in answers], OMIT)
    assert standings.entries["answered_weight"][0] < 0.8 * standings.weight
    assert column(standings, "rank") == {1: 1, 2: UNRANKED}


def test_the_reference_rows_are_weighted_too():
    standings = compute_standings([question({1: 0.1}, weight=3), question({1: 0.5})], UNIFORM)
    assert (standings.weight, standings.uniform_total, standings.crowd_total) == approx((4, 1, 0.4))
