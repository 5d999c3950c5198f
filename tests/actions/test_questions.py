from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from pytest import approx

from tests import make
from tournament.actions.questions import delete_question, save_question
from tournament.actions.resolutions import annul, close_early, resolve
from tournament.models import Question, State

NOW, DAY = timezone.now(), timedelta(days=1)


def edit(question, **changes):
    for name, value in changes.items():
        setattr(question, name, value)
    save_question(question, None)


@pytest.mark.parametrize("outcomes", [[], ["YES", " no "], ["No", "", "yes"]])
def test_yes_and_no_in_any_order_make_a_binary_question(tournament, outcomes):
    assert make.question(tournament, "q", outcomes=outcomes).outcomes == ["No", "Yes"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"outcomes": ["Red", "red ", "Blue"]}, "“Red” is listed twice"),
        ({"outcomes": ["Only"]}, "from 2 to 50 outcomes, not 1"),
        ({"outcomes": [str(number) for number in range(51)]}, "not 51"),
        ({"opens": NOW, "closes": NOW}, "must close after it opens"),
        ({"timing": "averaged", "opens": NOW}, "needs both"),
        ({"timing": ""}, "timing"),
        ({"weight": 0}, "positive"),
        ({"weight": float("nan")}, "positive"),
        ({"key": "a/b"}, "slash"),
        ({"key": "RAIN"}, "already has the key"),
    ],
)
def test_a_bad_question_names_its_cause_and_is_not_stored(rain, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        make.question(rain.tournament, **{"key": "q", **fields})
    assert Question.objects.count() == 1


@pytest.mark.parametrize(
    "outcomes",
    [
        ["Team 2", "Team 1", "Drwa"],
        ["Team 2.", "Team 1.", "Drwa"],
        ["Team 1", "Team 2"],
        ["Team 1", "Team 2", "Drwa", "Void"],
        ["Team 1", "Team 2", "Postponed"],
    ],
)
def test_outcomes_cannot_be_reordered_added_or_replaced_after_a_forecast(ann, tournament, outcomes):
    question = make.question(tournament, "match", outcomes=["Team 1", "Team 2", "Drwa"])
    make.forecast(ann, question, [1, 0, 0])
    with pytest.raises(ValidationError, match="Annul the question and ask it again"):
        edit(question, outcomes=outcomes)
    edit(question, outcomes=["Team 1", "Team 2", "Draw"])
    assert tournament.log.get().text == "“Drwa” now reads “Draw”."


@pytest.mark.parametrize(
    "change", [{"timing": "final"}, {"opens": NOW - 2 * DAY}, {"closes": NOW + 9 * DAY}, {"draft": True}]
)
def test_an_averaged_window_locks_with_the_first_forecast(ann, tournament, change):
    question = make.question(tournament, "by", timing="averaged", opens=NOW - DAY, closes=NOW + DAY)
    make.forecast(ann, question, 0.5)
    with pytest.raises(ValidationError) as refusal:
        edit(question, **change)
    assert refusal.value.message_dict.keys() == change.keys()


def test_a_final_question_can_be_extended_only_while_open(ann, rain, time_machine):
    make.forecast(ann, rain, 0.5)
    with pytest.raises(ValidationError, match="close the question early"):
        edit(rain, closes=NOW - DAY)
    edit(rain, closes=NOW + DAY)
    time_machine.move_to(NOW + 2 * DAY)
    with pytest.raises(ValidationError, match="Reopen it"):
        edit(rain, closes=NOW + 3 * DAY)


def test_reweighting_from_a_stale_copy_rescores_logs_and_keeps_the_resolution(ann, rain, cup, tournament):
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "Yes")
    resolve(cup, None, "A")
    edit(rain, weight=3)
    assert make.means(tournament) == approx({"Ann": (3 * 0.04 + 1 / 3) / 4})
    assert tournament.log.first().text == "The weight went from 1 to 3."
    assert Question.objects.get(key="rain").outcome == "Yes"


def test_only_a_question_without_forecasts_can_be_deleted(ann, rain, cup):
    make.forecast(ann, rain, 0.5)
    delete_question(cup)
    with pytest.raises(ValidationError, match="Annul it instead"):
        delete_question(rain)
    assert list(Question.objects.all()) == [rain]


def test_the_database_and_the_model_agree_on_each_state(tournament):
    fields = {
        State.DRAFT: {"draft": True},
        State.UPCOMING: {"opens": NOW + DAY},
        State.CLOSED: {"closes": NOW - DAY},
    }
    questions = {state: make.question(tournament, state.value, **fields.get(state, {})) for state in State}
    resolve(questions[State.RESOLVED], None, "No")
    annul(questions[State.ANNULLED], None)
    close_early(make.question(tournament, "closed early"), None)
    for state in State:
        assert {(q.key.split()[0], q.state) for q in Question.objects.in_state(state)} == {
            (state.value, state)
        }
    assert Question.objects.in_state(State.CLOSED).count() == 2
