from datetime import UTC, datetime, timedelta
from decimal import Decimal
from math import log

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from pytest import approx

from scoring.models import Board, Loss, StoredScores
from tests import make
from tournament.actions.losses import save_loss
from tournament.actions.questions import save_question
from tournament.actions.resolutions import resolve
from tournament.actions.rules import change_rules, disqualify, rebuild, reinstate
from tournament.actions.tournaments import copy_tournament, delete_tournament
from tournament.models import Forecast, Tournament
from tournament.queries.rescoring import verify


def test_changing_the_loss_rescores_lifts_and_logs(ann, rain, tournament):
    make.forecast(ann, rain, 0)
    resolve(rain, None, "Yes")
    change_rules(tournament, None, Loss.objects.get(name="log"), "uniform", 80)
    assert (make.means(tournament), make.board(tournament).lifted) == (approx({"Ann": -log(0.001)}), 1)
    assert "from brier to log" in tournament.log.first().text
    assert Forecast.objects.get().probabilities.tolist() == [1, 0]


def test_a_resolution_during_the_rescoring_is_not_lost(ann, rain, cup, tournament):
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "Yes")
    pending = [cup]

    def resolve_meanwhile(execute, sql, *arguments):
        if "probabilities" in sql and pending:
            resolve(pending.pop(), None, "A")
        return execute(sql, *arguments)

    with connection.execute_wrapper(resolve_meanwhile):
        change_rules(tournament, None, Loss.objects.get(name="brier-sum"), "uniform", 80)
    assert make.means(tournament) == approx({"Ann": (0.08 + 2 / 3) / 2})


def test_an_improper_loss_is_refused_with_the_lie(tournament):
    lie = "Someone who believes 70% expects 0.42 by reporting 70%, but 0.30 by reporting 100%."
    loss = Loss(name="absolute", formula="abs(q-y)", binary=True)
    with pytest.raises(ValidationError, match=lie):
        save_loss(loss)
    loss.save()
    with pytest.raises(ValidationError, match=lie):
        change_rules(tournament, None, loss, "uniform", 80)
    with pytest.raises(ValidationError, match=lie):
        make.tournament("other", loss="absolute")


@pytest.mark.parametrize(
    "fields",
    [
        {"formula": "(1-q[y])**2"},
        {"formula": "(q-y)**2", "binary": True},
        {"formula": "-log(q[y])", "floor": Decimal("0.4")},
    ],
)
def test_a_loss_must_suit_every_number_of_outcomes_whichever_comes_first(cup, fields):
    loss = Loss(name="pairs", **fields)
    save_loss(loss)
    with pytest.raises(ValidationError, match=r"\b3\b"):
        change_rules(cup.tournament, None, loss, "uniform", 80)
    with pytest.raises(ValidationError, match=r"\b3\b"):
        make.question(make.tournament("other", loss="pairs"), "cup", outcomes=["A", "B", "C"])
    with pytest.raises(ValidationError, match="cannot be edited"):
        save_loss(loss)


def test_the_disqualified_count_nowhere_until_reinstated(ann, bob):
    tournament = make.tournament(skips="field")
    first, second = make.question(tournament, "1"), make.question(tournament, "2")
    for forecast in [(ann, first, 0.8), (bob, first, 1), (bob, second, 1)]:
        make.forecast(*forecast)
    resolve(first, None, "Yes")
    disqualify(bob.entries.get(), None, "Saw the answers")
    resolve(second, None, "Yes")
    assert (make.means(tournament), make.board(tournament).crowd_mean) == (
        approx({"Ann": 0.145}),
        approx(0.145),
    )
    reinstate(bob.entries.get(), None, "A misunderstanding")
    assert make.means(tournament) == approx({"Bob": 0, "Ann": 0.02})


def test_verify_finds_damage_and_rebuild_mends_it(ann, rain, tournament):
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "Yes")
    StoredScores.objects.update(losses=[0.0])
    assert verify(tournament) == ["The stored scores of rain differ."]
    rebuild(tournament)
    assert verify(tournament) == []
    Forecast.objects.all().delete()
    assert "rain was given 1 forecasts, but 0 are stored." in verify(tournament)


def test_a_copy_has_drafts_on_the_same_local_clock_and_no_forecasts(ann, organiser):
    source = make.tournament(skips="field", time_zone="Europe/London")
    make.forecast(ann, make.question(source, "rain", closes=datetime(2090, 1, 1, 12, tzinfo=UTC)), 0.5)
    copy = copy_tournament(source, organiser, "Summer", "summer", timedelta(days=180))
    question = copy.questions.get()
    assert (question.draft, question.forecast_count, question.closes.hour) == (True, 0, 11)
    assert (copy.board.skips, list(copy.organisers.all())) == ("field", [organiser])


def test_deleting_a_tournament_leaves_the_others(ann, rain, tournament):
    other = make.question(make.tournament("other"), "rain")
    for question in (rain, other):
        make.forecast(ann, question, 0.8, "Clouds")
        resolve(question, None, "Yes")
    delete_tournament(tournament)
    assert [model.objects.count() for model in (Tournament, Board, Forecast, StoredScores)] == [1] * 4
    assert verify(other.tournament) == []


def test_reweighting_does_not_bring_back_the_disqualified(ann, bob, rain, tournament):
    for user in (ann, bob):
        make.forecast(user, rain, 0.8)
    resolve(rain, None, "Yes")
    disqualify(bob.entries.get(), None, "Saw the answers")
    rain.weight = 2
    save_question(rain, None)
    assert make.means(tournament) == approx({"Ann": 0.04})
