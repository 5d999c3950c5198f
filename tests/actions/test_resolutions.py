from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection
from django.utils import timezone
from pytest import approx

from tests import make
from tournament.actions.resolutions import annul, close_early, reopen, resolve, share_after_cutoff, undo
from tournament.models import Forecast, Question, State
from tournament.queries.rescoring import verify

DAY = timedelta(days=1)


def current(question):
    return Question.objects.get(pk=question.pk)


def log(tournament):
    return [(line.kind, line.text) for line in tournament.log.order_by("pk")]


@pytest.mark.parametrize(
    ("skips", "rows"),
    [
        ("uniform", [(1, "Ann", 0.14, 2), (2, "Bob", (0.01 + 1 / 3) / 2, 1)]),
        ("field", [(1, "Bob", 0.10, 1), (2, "Ann", 0.14, 2)]),
        ("omit", [(1, "Ann", 0.14, 2), (None, "Bob", 0.01, 1)]),
    ],
)
def test_final_worked_example(ann, bob, skips, rows):
    tournament = make.tournament(skips=skips)
    first, second = make.question(tournament, "1"), make.question(tournament, "2", outcomes=["A", "B", "C"])
    for forecast in [(ann, first, 0.7), (ann, second, [0.2, 0.5, 0.3]), (bob, first, 0.4), (bob, first, 0.9)]:
        make.forecast(*forecast)
    resolve(first, None, "yes")
    assert make.board(tournament).provisional
    resolve(second, None, "B")
    board = make.board(tournament)
    assert [(row.rank, row.name, approx(row.mean_loss), row.answered) for row in board.rows()] == rows
    assert (board.uniform_mean, board.crowd_mean) == approx(((0.25 + 1 / 3) / 2, (0.04 + 0.19) / 2))
    assert not board.provisional and verify(tournament) == []


def test_averaged_worked_example(ann, bob, tournament, time_machine):
    start = timezone.now().replace(microsecond=0)
    question = make.question(tournament, "by", timing="averaged", opens=start, closes=start + 10 * DAY)
    for day, user, given in [
        (0, ann, 0.6),
        (2, bob, 0.8),
        (4, ann, 0.9),
        (6, bob, None),
        (9, make.user("Cy"), 1),
    ]:
        time_machine.move_to(start + day * DAY, tick=False)
        make.forecast(user, question, given)
    assert share_after_cutoff(question) == approx(0.1)
    resolve(question, None, "Yes", known_at=start + 8 * DAY)
    assert make.means(tournament) == approx({"Ann": 0.118, "Bob": 0.166})


def test_a_correction_rescores_keeps_the_cutoff_and_logs_both_steps(ann, rain, tournament):
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "Yes")
    cutoff = current(rain).cutoff
    resolve(rain, None, "No")
    resolve(rain, None, "No")
    assert (make.means(tournament), current(rain).cutoff) == (approx({"Ann": 0.64}), cutoff)
    assert log(tournament) == [
        ("resolved", "The outcome is “Yes”."),
        ("corrected", "It was resolved as “Yes”, and is now resolved as “No”."),
    ]


def test_undo_restores_the_board_and_leaves_the_question_closed(ann, bob, rain, cup, tournament):
    for forecast in [(ann, rain, 0.8), (ann, cup, [0.1, 0.2, 0.7]), (bob, cup, [1, 0, 0])]:
        make.forecast(*forecast)
    resolve(rain, None, "Yes")
    before = list(make.board(tournament).rows())
    resolve(cup, None, "A", known_at=timezone.now())
    undo(cup, None)
    assert list(make.board(tournament).rows()) == before
    assert (current(cup).state, current(cup).cutoff) == (State.CLOSED, current(cup).closed_at)


def test_an_annulled_question_counts_nowhere(ann, rain, tournament):
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "No")
    annul(rain, None)
    board = make.board(tournament)
    assert (current(rain).state, current(rain).outcome) == (State.ANNULLED, None)
    assert (board.resolved, len(board.rows()), board.provisional) == (0, 0, False)


def test_backdating_past_an_update_scores_the_earlier_forecast_through_a_correction(ann, rain, tournament):
    make.forecast(ann, rain, 0.6)
    known_at = make.forecast(ann, rain, 1).at
    resolve(rain, None, "No", known_at)
    resolve(rain, None, "Yes")
    assert make.means(tournament) == approx({"Ann": 0.16})
    assert [(row.late, row.withdrawn) for row in Forecast.objects.order_by("pk")] == [
        (False, False),
        (True, False),
    ]


def test_an_implicit_cutoff_falls_after_a_forecast_from_a_clock_that_runs_ahead(ann, rain, time_machine):
    make.forecast(ann, rain, 0.8)
    time_machine.move_to(timezone.now() - timedelta(seconds=5))
    resolve(rain, None, "Yes")
    assert make.means(rain.tournament) == approx({"Ann": 0.04})


@pytest.mark.parametrize(
    ("outcome", "days", "cause"),
    [("Yes", 2, "in the future"), ("Yes", 0, "had not opened"), ("Maybe", 0.5, "Its outcomes are: No, Yes")],
)
def test_a_bad_resolution_is_refused(tournament, outcome, days, cause):
    question = make.question(tournament, "rain", opens=timezone.now() - DAY)
    with pytest.raises(ValidationError, match=cause):
        resolve(question, None, outcome, question.opens + days * DAY)
    assert (current(question).state, log(tournament)) == (State.OPEN, [])


def test_a_failure_halfway_changes_nothing(ann, rain, tournament):
    def fail_at_the_standings(execute, sql, *arguments):
        if sql.startswith("INSERT") and "storedstandings" in sql:
            raise DatabaseError
        return execute(sql, *arguments)

    make.forecast(ann, rain, 0.8)
    with connection.execute_wrapper(fail_at_the_standings), pytest.raises(DatabaseError):
        resolve(rain, None, "Yes")
    assert (current(rain).state, log(tournament), make.means(tournament)) == (State.OPEN, [], {})
    assert verify(tournament) == []


def test_a_closed_question_can_be_reopened_and_a_resolved_one_cannot(ann, rain, cup, tournament):
    close_early(rain, None)
    reopen(rain, None, timezone.now() + DAY)
    assert make.forecast(ann, rain, 0.5).stored == [0]
    assert [kind for kind, _ in log(tournament)] == ["closed", "reopened"]
    resolve(cup, None, "A")
    with pytest.raises(ValidationError, match="not resolved"):
        reopen(cup, None, None)


def test_resolving_takes_as_many_queries_for_many_as_for_few(tournament, django_assert_num_queries):
    questions = [make.question(tournament, str(number)) for number in range(3)]
    resolve(questions[0], None, "Yes")
    for question, people in zip(questions[1:], [1, 20], strict=True):
        for number in range(people):
            make.forecast(make.user(f"{people}-{number}"), question, 0.5)
        with django_assert_num_queries(15):
            resolve(question, None, "Yes")
