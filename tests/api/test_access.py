import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests import make
from tests.api.conftest import Caller
from tournament.actions.participants import join
from tournament.actions.tokens import revoke_token
from tournament.models import ApiToken, Forecast, Question, Tournament, User

RAIN = {"question": "rain", "probability": 0.7}
READS = ["/api/v1/tournaments/spring", "questions", "questions/rain", "questions/rain/crowd", "leaderboard"]
ORGANISING = [
    ("PUT", "questions/rain"),
    ("POST", "questions/rain/close"),
    ("PUT", "questions/rain/resolution"),
    ("DELETE", "questions/rain/resolution"),
]


def test_a_token_is_stored_only_as_a_digest(as_ann):
    assert as_ann.token.removeprefix("candor_") not in str(ApiToken.objects.values().get())


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "", "Basic YTpi", "Bearer é\0"])
def test_a_bad_token_is_refused_even_where_none_is_needed(client, rain, header):
    response = client.get("/api/v1/tournaments/spring/questions", headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in response.json()["detail"]


def test_a_revoked_token_stops_working_at_once(as_ann, ann, rain):
    assert as_ann.get("forecasts").status_code == 200
    revoke_token(ann.tokens.get())
    assert as_ann.get("forecasts").status_code == 401


def test_the_token_of_a_deactivated_account_is_refused(as_ann, rain):
    User.objects.update(is_active=False)
    assert as_ann.submit(RAIN).status_code == 401


def test_a_session_cookie_is_no_credential(client_of, ann, rain):
    response = client_of(ann).post(
        "/api/v1/tournaments/spring/forecasts", {"forecasts": [RAIN]}, content_type="application/json"
    )
    assert response.status_code == 401
    assert not Forecast.objects.exists()


def test_authenticating_writes_nothing(as_ann, rain):
    with CaptureQueriesContext(connection) as queries:
        assert as_ann.get("questions").status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_to_outsiders_a_private_tournament_is_like_one_that_does_not_exist(as_ann, as_stranger, rain):
    requests = [("GET", path) for path in READS] + [("POST", "forecasts"), ("GET", "forecasts"), *ORGANISING]

    def replies():
        responses = [caller.send(*request) for caller in (as_ann, as_stranger) for request in requests]
        return [(response.status_code, response.json()) for response in responses]

    Tournament.objects.update(visibility="private")
    hidden = replies()
    assert as_ann.get("/api/v1/tournaments").json() == []
    Tournament.objects.update(slug="elsewhere")
    assert hidden == replies()
    assert {status for status, _ in hidden} == {401, 404}


def test_a_member_reads_and_forecasts_in_a_private_tournament(as_ann, ann, tournament, rain):
    Tournament.objects.update(visibility="private")
    join(tournament, ann)
    assert [listed["slug"] for listed in as_ann.get("/api/v1/tournaments").json()] == ["spring"]
    assert as_ann.submit(RAIN).json()["stored"] == ["rain"]


def test_the_uninvited_read_but_do_not_forecast(as_ann, rain):
    Tournament.objects.update(visibility="invitation")
    assert as_ann.get("questions").status_code == 200
    assert as_ann.submit(RAIN).status_code == 403
    assert not Forecast.objects.exists()


@pytest.mark.parametrize(("method", "path"), ORGANISING)
def test_only_its_own_organisers_run_a_tournament(as_stranger, bob, rain, method, path):
    make.tournament("autumn", bob)
    before = Question.objects.values().get()
    body = {"outcome": "Yes"} if "resolution" in path else {"text": "Changed?"}
    assert as_stranger.send(method, path, body).status_code == 401
    assert Caller(bob).send(method, path, body).status_code == 403
    assert Question.objects.values().get() == before


def test_wrong_addresses_and_methods_are_answered_in_json(as_stranger, rain):
    for path in ("questions/", "/api/v1/", "/api/v2/tournaments"):
        response = as_stranger.send("POST", path)
        assert response.status_code == 404
        assert "/api/v1/docs" in response.json()["detail"]
    response = as_stranger.send("POST", "leaderboard")
    assert (response.status_code, response["Allow"]) == (405, "GET")
    assert response.json()["detail"] == "This address takes only GET."


def test_a_runaway_script_is_slowed_alone_and_can_still_submit(
    as_ann, as_organiser, as_stranger, rain, monkeypatch, time_machine
):
    monkeypatch.setattr("tournament.api.access.REQUESTS_PER_MINUTE", 1)
    time_machine.move_to(timezone.now().replace(second=20), tick=False)
    for caller in (as_ann, as_stranger, as_organiser):
        assert [caller.get("questions").status_code for _ in range(2)] == [200, 429]
    assert as_organiser.put("questions/rain", text="Changed?")["Retry-After"] == "40"
    assert as_ann.submit(RAIN).json()["stored"] == ["rain"]


def test_a_reader_with_no_network_address_is_served(client, rain):
    assert client.get("/api/v1/tournaments/spring/questions", REMOTE_ADDR="").status_code == 200
