from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests import make
from tests.api.conftest import blamed
from tournament.actions.resolutions import annul, close_early, resolve
from tournament.models import Forecast, State, Tournament


def keys(response):
    return [question["key"] for question in response.json()]


def test_a_tournament_states_its_rules(as_stranger, tournament):
    shown = as_stranger.get("/api/v1/tournaments/spring").json()
    assert shown["loss"] == {"name": "brier", "formula": "sum((q-o)**2)/2", "floor": 0}
    assert as_stranger.get("/api/v1/tournaments").json() == [shown]


def test_a_question_has_all_that_a_bot_needs(as_stranger, tournament):
    make.question(tournament, "cup", outcomes=["A", "B"], description="*Why*", closes="2099-01-01T12:00Z")
    (shown,) = as_stranger.get("questions").json()
    assert (
        shown.items()
        >= {
            "key": "cup",
            "text": "Question cup?",
            "description": "*Why*",
            "outcomes": ["A", "B"],
            "state": "open",
            "cutoff": "2099-01-01T12:00:00Z",
            "timing": "final",
            "floor": 0,
        }.items()
    )
    assert as_stranger.get("questions/cup").json() == shown


def test_questions_are_filtered_by_state_and_by_standing_forecast(as_ann, ann, bob, tournament, rain, cup):
    fog, old = make.question(tournament, "fog"), make.question(tournament, "old")
    for user, question, given in [(ann, rain, 0.7), (ann, fog, 0.7), (ann, fog, None), (bob, cup, [1, 0, 0])]:
        make.forecast(user, question, given)
    close_early(old, None)
    assert keys(as_ann.get("questions?state=closed")) == ["old"]
    assert keys(as_ann.get("questions?state=open&unanswered=1")) == ["cup", "fog"]
    assert keys(as_ann.get("questions?unanswered=1&offset=1&limit=1")) == ["fog"]


@pytest.mark.parametrize("query", ["state=soon", "limit=-1", "offset=" + "9" * 30, "unanswered=perhaps"])
def test_a_bad_filter_is_named(as_stranger, rain, query):
    response = as_stranger.get(f"questions?{query}")
    assert (response.status_code, response.json()["errors"][0]["field"]) == (422, query.split("=")[0])


def test_hidden_questions_are_for_organisers_alone(as_ann, as_organiser, tournament):
    make.question(tournament, "draft", draft=True)
    make.question(tournament, "upcoming", opens=timezone.now() + timedelta(days=1))
    assert keys(as_organiser.get("questions")) == ["draft", "upcoming"]
    assert keys(as_ann.get("questions")) == []

    def replies(key):
        paths = [f"questions/{key}{part}" for part in ("", "/crowd", "/forecasts")]
        refusal = as_ann.submit({"question": key, "probability": 0.5}).json()["errors"][0]["message"]
        return [refusal, *(as_ann.get(path).content for path in paths)]

    for key in ("draft", "upcoming"):
        assert keys(as_ann.get(f"questions?state={key}")) == []
        assert replies(key) == replies("absent")


def test_a_blind_crowd_waits_for_the_close_even_for_organisers(as_organiser, as_stranger, rain):
    for number in range(5):
        make.forecast(make.user(f"user{number}"), rain, number / 10)
    assert as_organiser.get("questions/rain/crowd").status_code == 403
    close_early(rain, None)
    crowd = as_stranger.get("questions/rain/crowd").json()
    assert (crowd["forecasters"], crowd["probability"]) == (5, pytest.approx(0.2))


def test_a_live_crowd_needs_five_forecasters_and_an_answer(as_ann, as_stranger, ann, cup):
    Tournament.objects.update(crowd_display="after_answer")
    for user in [ann, *(make.user(f"user{number}") for number in range(4))]:
        assert as_ann.get("questions/cup/crowd").status_code == 403
        make.forecast(user, cup, [0.2, 0.5, 0.3])
    assert as_ann.get("questions/cup/crowd").json()["probabilities"] == pytest.approx(
        {"A": 0.2, "B": 0.5, "C": 0.3}
    )
    assert as_stranger.get("questions/cup/crowd").status_code == 403


def test_a_crowd_of_nobody_has_no_forecast(as_stranger, rain):
    close_early(rain, None)
    assert as_stranger.get("questions/rain/crowd").json()["probabilities"] is None


def test_ranks_are_the_same_under_every_filter(as_ann, ann, bob, rain):
    for user, chance in [(ann, 0.9), (bob, 0.9), (make.user("Robot", is_bot=True), 0.5)]:
        make.forecast(user, rain, chance)
    resolve(rain, None, "Yes")

    def ranks(query):
        board = as_ann.get(f"leaderboard?{query}").json()
        return board["count"], [(row["rank"], row["participant"], row["bot"]) for row in board["items"]]

    assert ranks("") == (3, [(1, "Ann", False), (1, "Bob", False), (3, "Robot", True)])
    assert ranks("limit=1&offset=1") == (3, [(1, "Bob", False)])
    assert ranks("bots=true") == ranks("search=ROBO") == (1, [(3, "Robot", True)])
    assert ranks("bots=false&offset=5") == (2, [])
    assert ranks("group=none") == (0, [])
    assert as_ann.get("leaderboard?limit=0").json()["you"]["mean_loss"] == pytest.approx(0.01)


def test_rank_intervals_start_with_the_fifth_resolution(as_stranger, ann, bob, tournament):
    for number in range(5):
        assert not any(row["rank_interval"] for row in as_stranger.get("leaderboard").json()["items"])
        question = make.question(tournament, f"q{number}")
        make.forecast(ann, question, 0.9)
        make.forecast(bob, question, 0.2)
        resolve(question, None, "Yes")
    rows = as_stranger.get("leaderboard").json()["items"]
    assert [(row["rank_interval"], row["answered"]) for row in rows] == [([1, 1], 5), ([2, 2], 5)]


@pytest.mark.parametrize("size", [2, 6])
def test_query_counts_do_not_grow(as_ann, ann, tournament, size, django_assert_num_queries):
    for number in range(size):
        make.tournament(f"other{number}")
        question = make.question(tournament, f"q{number}")
        for user in (ann, make.user(f"user{number}")):
            make.forecast(user, question, 0.7, "A reason")
        resolve(question, None, "Yes")
    as_ann.get("leaderboard")
    for path, queries in {
        "/api/v1/tournaments": 2,
        "leaderboard": 2,
        "questions": 3,
        "questions?unanswered=1": 3,
        "questions/q0/forecasts": 4,
        "forecasts": 3,
    }.items():
        with django_assert_num_queries(queries):
            assert as_ann.get(path).status_code == 200


def test_blank_parameters_count_as_absent(as_stranger, rain):
    assert as_stranger.get("leaderboard?limit=&offset=").json() == as_stranger.get("leaderboard").json()
    assert keys(as_stranger.get("questions?state=&limit=")) == ["rain"]


def test_lists_agree_with_the_models_in_every_state(as_organiser, organiser, tournament, time_machine):
    now, day = timezone.now(), timedelta(days=1)
    make.question(tournament, "draft", draft=True)
    make.question(tournament, "upcoming", opens=now + 9 * day)
    asked = [make.question(tournament, f"q{days}", closes=now + days * day) for days in (1, 5, 6, 7, 8, 9)]
    stamps = [make.forecast(organiser, question, 0.7).at for question in asked]
    close_early(asked[1], None)
    resolve(asked[2], None, "No")
    resolve(asked[3], None, "Yes", stamps[3])
    annul(asked[4], None)
    time_machine.move_to(now + 2 * day)
    listed = [
        (row["state"], row["cutoff"] and datetime.fromisoformat(row["cutoff"]), row["outcome"])
        for row in as_organiser.get("questions").json()
    ]
    assert listed == [(one.state, one.cutoff, one.outcome) for one in tournament.questions.all()]
    assert {state for state, _, _ in listed} == set(State)
    late = [row["late"] for row in as_organiser.get("forecasts").json()]
    assert late == [row.late for row in Forecast.objects.order_by("pk")] == [0, 0, 0, 1, 0, 0]


def test_a_misspelt_filter_is_refused_and_the_real_ones_are_named(as_stranger, rain):
    response = as_stranger.get("questions?staet=open")
    assert blamed(response) == [(None, "staet")]
    assert "limit, offset, state, unanswered" in response.json()["detail"]


def test_an_option_put_in_the_address_stores_nothing(as_ann, rain):
    body = {"forecasts": [{"question": "rain", "probability": 0.7}]}
    assert blamed(as_ann.send("POST", "forecasts?partial=true", body)) == [(None, "partial")]
    assert not Forecast.objects.exists()
