from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests import make
from tests.api.conftest import Caller, blamed
from tournament.actions.resolutions import close_early, resolve
from tournament.models import Forecast, Participant

RAIN = {"question": "rain", "probability": 0.7}
CUP = {"question": "cup", "probabilities": {"C": 0.3, "a": 0.2, "B": 0.5}}


def stored():
    return [row.probabilities.tolist() for row in Forecast.objects.order_by("pk")]


def test_a_submission_is_stored_and_joins_the_tournament(as_ann, rain, cup):
    assert as_ann.submit(RAIN, CUP).json()["stored"] == ["rain", "cup"]
    assert stored() == [[0.3, 0.7], [0.2, 0.5, 0.3]]
    assert Participant.objects.get().name == "Ann"


def test_a_retry_adds_no_row(as_ann, rain):
    as_ann.submit(RAIN)
    receipt = as_ann.submit(RAIN).json()
    assert (receipt["stored"], receipt["unchanged"], len(stored())) == ([], ["rain"], 1)


def test_one_bad_item_stores_nothing_and_is_named(as_ann, rain, cup):
    response = as_ann.submit(RAIN, {"question": "cup", "probabilities": {"A": 0.5, "B": 0.5, "C": 0.1}})
    assert blamed(response) == [(1, "probabilities")]
    assert response.json()["detail"].startswith(
        "forecasts[1].probabilities (cup): The probabilities add up to 110%"
    )
    assert stored() == []


def test_a_partial_submission_keeps_the_good_items(as_ann, rain, cup):
    malformed, unknown = {"question": "cup", "probability": "high"}, {"question": "fog", "probability": 0.1}
    receipt = as_ann.submit(malformed, RAIN, unknown, 7, partial=True).json()
    assert [(error["item"], error["question"], error["field"]) for error in receipt["errors"]] == [
        (0, "cup", "probability"),
        (2, "fog", "question"),
        (3, None, None),
    ]
    assert (receipt["stored"], stored()) == (["rain"], [[0.3, 0.7]])


def test_what_is_no_probability_is_refused(as_ann, rain):
    numbers = ["NaN", "Infinity", "-Infinity", "-0.1", "70", "1e999999", "1e-999999", "9" * 5000]
    for value in [*numbers, "1.00000000000000000001", "true", "false", "null", '"0.7"', "[0.7]", "{}"]:
        body = f'{{"forecasts": [{{"question": "rain", "probability": {value}}}]}}'
        assert blamed(as_ann.send("POST", "forecasts", body)) == [(0, "probability")], value
    assert stored() == []


def test_a_malformed_item_is_refused_with_its_field(as_ann, rain, cup):
    for item, field in [
        ({"probability": 0.7}, "question"),
        ({**RAIN, "question": 1}, "question"),
        ({**RAIN, "question": "ra\0in"}, "question"),
        ({**RAIN, "question": "\ud800"}, "question"),
        ({**RAIN, "rationale": "\0"}, "rationale"),
        ({**RAIN, "rationale": "\ud800"}, "rationale"),
        ({**RAIN, "rationale": "x" * 5001}, "rationale"),
        ({**RAIN, "withdraw": True}, "probability"),
        ({**RAIN, "question": "cup"}, "probability"),
        ({**RAIN, "rational": "A typo"}, "rational"),
        ({**RAIN, "\ud800": 1}, None),
        ({**CUP, "probabilities": {"A": 0.5, "B": 0.5}}, "probabilities"),
        ({**CUP, "probabilities": {"A": 0.5, "B": 0.5, "D": 0}}, "probabilities"),
        ({**CUP, "probabilities": {"A": True, "B": 0, "C": 0}}, "probabilities.A"),
        ({**CUP, "probabilities": [0.2, 0.5, 0.3]}, "probabilities"),
    ]:
        assert blamed(as_ann.submit(item)) == [(0, field)], item
    assert as_ann.submit({**CUP, "probabilities": {"\ud800": 1}}).status_code == 422
    assert stored() == []


def test_a_body_that_is_no_submission_is_refused_with_the_cause(as_ann, rain):
    for body, status, cause in [
        ("", 422, "JSON object"),
        ("[]", 422, "JSON object"),
        ("{}", 422, "forecasts: This is required"),
        ('{"forecasts": [], "partial": "yes"}', 422, "partial"),
        ("{'forecasts': []}", 400, "line 1 column 2"),
        ('{"forecasts": [], "forecasts": []}', 400, "twice"),
        ("[" * 100_000, 400, "too deeply"),
        ("1e99999999999999999999", 400, "too large"),
        ({"forecasts": [RAIN] * 1001}, 422, "at most 1000"),
    ]:
        response = as_ann.send("POST", "forecasts", body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.content


def test_an_oversized_request_is_refused(as_ann, rain, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    response = as_ann.submit({**RAIN, "rationale": "x" * 100})
    assert (response.status_code, stored()) == (413, [])
    assert response.json()["detail"]


def test_sums_are_checked_in_decimals(as_ann, rain):
    # In floating point these two fall a little more than 0.02 short of 1.
    assert as_ann.submit({"question": "rain", "probabilities": {"Yes": 0.49, "No": 0.49}}).status_code == 200
    assert (
        as_ann.submit({"question": "rain", "probabilities": {"Yes": 0.49, "No": 0.4899}}).status_code == 422
    )


def test_the_floor_itself_is_allowed_and_anything_lower_is_named(as_ann):
    make.question(make.tournament(loss="log"), "rain")
    assert as_ann.submit({**RAIN, "probability": 0.999}).status_code == 200
    assert "0.1%" in as_ann.submit({**RAIN, "probability": 0.9991}).json()["detail"]
    assert as_ann.get("questions/rain").json()["floor"] == 0.001


def test_a_closed_question_takes_no_forecast(as_ann, rain):
    close_early(rain, None)
    assert blamed(as_ann.submit(RAIN)) == [(0, "question")]


@pytest.mark.parametrize(
    "request_",
    [
        ("DELETE", "questions/rain/forecasts"),
        ("POST", "forecasts", {"forecasts": [{"question": "rain", "withdraw": True}]}),
    ],
)
def test_withdrawing_adds_a_row_once(as_ann, rain, request_):
    as_ann.submit(RAIN)
    assert as_ann.send(*request_).json()["stored"] == ["rain"]
    assert as_ann.send(*request_).json()["unchanged"] == ["rain"]
    history = as_ann.get("questions/rain/forecasts").json()
    assert [(row["withdrawn"], row["probability"]) for row in history] == [(True, None), (False, 0.7)]


def test_people_read_only_their_own_forecasts(as_ann, as_organiser, bob, rain, cup):
    make.forecast(bob, rain, 0.123, "Bob's secret")
    as_ann.submit({**RAIN, "probability": 0.4}, CUP)
    as_ann.submit({**RAIN, "rationale": "Dark clouds"})
    assert [(row["probabilities"], row["rationale"]) for row in as_ann.get("forecasts").json()] == [
        ({"No": 0.3, "Yes": 0.7}, "Dark clouds"),
        ({"A": 0.2, "B": 0.5, "C": 0.3}, ""),
    ]
    assert [row["probability"] for row in as_ann.get("questions/rain/forecasts").json()] == [0.7, 0.4]
    assert as_organiser.get("forecasts").json() == as_organiser.get("questions/rain/forecasts").json() == []


def test_a_forecast_after_a_backdated_cutoff_reads_late(as_ann, rain):
    as_ann.submit(RAIN)
    resolve(rain, None, "Yes", timezone.now() - timedelta(hours=1))
    (row,) = as_ann.get("forecasts").json()
    assert (row["late"], row["withdrawn"]) == (True, False)


def test_too_many_submissions_are_told_when_to_retry(as_ann, bob, rain, settings, time_machine):
    settings.SUBMISSIONS_PER_MINUTE = 1
    time_machine.move_to(timezone.now().replace(second=20), tick=False)
    as_ann.submit(RAIN)
    response = as_ann.submit({**RAIN, "probability": 0.1})
    assert (response.status_code, response["Retry-After"], len(stored())) == (429, "40", 1)
    assert Caller(bob).submit(RAIN).status_code == 200
    time_machine.shift(40)
    assert as_ann.submit({**RAIN, "probability": 0.1}).status_code == 200


@pytest.mark.parametrize("size", [1, 40])
def test_a_submission_of_any_size_takes_at_most_eight_queries(as_ann, tournament, size):
    keys = [make.question(tournament, f"q{number}").key for number in range(size)]
    # The first also joins the tournament. Savepoints stand in for the transaction within a test.
    for probability, most in [(0.6, 8), (0.7, 6)]:
        with CaptureQueriesContext(connection) as queries:
            receipt = as_ann.submit(*({"question": key, "probability": probability} for key in keys)).json()
        assert receipt["stored"] == keys
        assert sum("SAVEPOINT" not in query["sql"] for query in queries) <= most


@pytest.mark.parametrize(
    "item", [{**RAIN, "probability": 70}, {"question": "cup", "probabilities": {"A": 0, "B": 30, "C": 70}}]
)
def test_percentages_are_refused_with_the_remedy(as_ann, rain, cup, item):
    assert as_ann.submit(item).json()["detail"].endswith("Send fractions, not percentages: 0.7 for 70%.")
