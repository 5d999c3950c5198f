from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from django.db import connection
from django.utils import timezone

from tests import make
from tests.api.conftest import blamed
from tournament.models import Question, Tournament

NEW = {"text": "Will it snow?", "timing": "final"}


def test_putting_a_question_creates_it_once(as_organiser, tournament):
    assert [as_organiser.put("questions/snow", **NEW).status_code for _ in range(2)] == [201, 200]
    question = Question.objects.get()
    assert (question.key, question.outcomes, question.state) == ("snow", ["No", "Yes"], "open")


def test_absent_fields_are_unchanged_and_null_clears_a_time(as_organiser, tournament):
    fields = {
        "outcomes": ["A", "B"],
        "weight": 2.5,
        "draft": True,
        "description": "Why",
        "closes": "2099-01-01",
    }
    before = as_organiser.put("questions/snow", **NEW, **fields).json()
    assert as_organiser.put("questions/snow", text="Sleet?").json() == before | {"text": "Sleet?"}
    assert as_organiser.put("questions/snow", closes=None).json()["closes"] is None
    assert Question.objects.values_list("weight", "draft").get() == (2.5, True)


def test_a_time_with_no_offset_is_in_the_tournaments_zone(as_organiser, tournament):
    Tournament.objects.update(time_zone="Pacific/Auckland")
    as_organiser.put("questions/snow", **NEW, opens="2030-01-01T13:00", closes="2030-02-01T13:00+01:00")
    assert Question.objects.values_list("opens", "closes").get() == (
        datetime(2030, 1, 1, 0, tzinfo=UTC),
        datetime(2030, 2, 1, 12, tzinfo=UTC),
    )


def test_a_time_read_from_the_api_can_be_sent_back(as_organiser, ann, tournament):
    make.forecast(ann, make.question(tournament, "rain", opens="2020-01-01T00:00:00.123456Z"), 0.7)
    opens = as_organiser.get("questions/rain").json()["opens"]
    assert as_organiser.put("questions/rain", opens=opens).status_code == 200


def test_a_bad_question_is_refused_with_its_field(as_organiser, tournament):
    Tournament.objects.update(time_zone="Europe/London")
    for field, values in {
        "text": ["", " ", None, "\0", "\ud800", "x" * 501],
        "timing": [None, "last"],
        "outcomes": [["A"], ["A", "a"], "A|B", ["A", "\0"], [str(number) for number in range(51)]],
        "weight": [0, -1, True, "2", float("nan"), 10**400],
        "closes": ["Friday", 1893456000, "0001-01-01T00:00+14:00", "2030-03-31T01:30", "2030-10-27T01:30"],
        "draft": ["no", None],
        "key": ["other"],
        "outcome": ["Yes"],
    }.items():
        for value in values:
            assert blamed(as_organiser.put("questions/snow", **NEW | {field: value})) == [(None, field)], (
                value
            )
    assert blamed(as_organiser.put("questions/snow", text="Snow?")) == [(None, "timing")]
    assert blamed(as_organiser.put("questions/a%00b", **NEW)) == [(None, "key")]
    assert not Question.objects.exists()


def test_outcomes_are_fixed_by_the_first_forecast(as_organiser, ann, cup):
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    assert blamed(as_organiser.put("questions/cup", outcomes=["C", "B", "A"])) == [(None, "outcomes")]
    assert Question.objects.get().outcomes == ["A", "B", "C"]


def test_closing_early_stops_forecasts(as_organiser, as_ann, rain):
    assert as_organiser.send("POST", "questions/rain/close").json()["state"] == "closed"
    assert as_ann.submit({"question": "rain", "probability": 0.7}).status_code == 422


def test_resolving_correcting_annulling_and_undoing_move_the_board(
    as_organiser, organiser, ann, tournament, rain
):
    make.forecast(ann, rain, 0.8)
    path = "questions/rain/resolution"
    assert as_organiser.put(path, outcome="yes").json()["outcome"] == "Yes"
    assert make.means(tournament) == {"Ann": pytest.approx(0.04)}
    as_organiser.put(path, outcome="No")
    assert make.means(tournament) == {"Ann": pytest.approx(0.64)}
    assert as_organiser.put(path, annul=True).json()["state"] == "annulled"
    assert make.means(tournament) == {}
    assert as_organiser.send("DELETE", path).json()["state"] == "closed"
    assert [line.actor for line in tournament.log.all()] == [organiser] * 4


def test_known_at_sets_the_cutoff(as_organiser, rain):
    reply = as_organiser.put("questions/rain/resolution", outcome="Yes", known_at="2020-01-01T00:00Z").json()
    assert reply["cutoff"] == reply["known_at"] == "2020-01-01T00:00:00Z"


def test_a_bad_resolution_is_refused_with_its_field(as_organiser, rain):
    tomorrow = (timezone.now() + timedelta(days=1)).isoformat()
    for body, field in [
        ({}, "outcome"),
        ({"annul": False}, "outcome"),
        ({"outcome": "Maybe"}, "outcome"),
        ({"outcome": True}, "outcome"),
        ({"outcome": "Yes", "annul": True}, "outcome"),
        ({"outcome": "Yes", "known_at": tomorrow}, "known_at"),
        ({"outcome": "Yes", "known_at": "noon"}, "known_at"),
        ({"annul": True, "known_at": "2020-01-01"}, "known_at"),
    ]:
        assert blamed(as_organiser.put("questions/rain/resolution", **body)) == [(None, field)]
    assert Question.objects.get().state == "open"


@pytest.mark.parametrize("key", ["snow", "rain"])
def test_a_put_that_is_overtaken_by_another_keeps_the_fields_of_both(as_organiser, rain, key):
    pending = [{**NEW, "weight": 3}]

    def put_meanwhile(execute, sql, *arguments):
        if "scoring_verdict" in sql and pending:
            as_organiser.put(f"questions/{key}", **pending.pop())
        return execute(sql, *arguments)

    with connection.execute_wrapper(put_meanwhile):
        assert as_organiser.put(f"questions/{key}", **NEW, description="At noon.").status_code == 200
    assert Question.objects.values_list("weight", "description").get(key=key) == (3, "At noon.")


@pytest.mark.parametrize("key", ["cafe\u0301", " two  words ", "50%?#&+"])
def test_the_spelling_that_made_a_question_also_finds_it(as_organiser, as_ann, tournament, key):
    path = f"questions/{quote(key)}"
    assert as_organiser.put(path, **NEW).status_code == 201
    assert as_ann.submit({"question": key, "probability": 0.7}).json()["stored"] == [key]
    assert [row["probability"] for row in as_ann.get(f"{path}/forecasts").json()] == [0.7]
    assert as_organiser.put(f"{path}/resolution", outcome="Yes").json()["state"] == "resolved"
