from functools import partial

import numpy as np
import pytest

from scoring.timeline import Forecasts
from tests import make
from tests.accounts.conftest import at_once
from tests.pages.reading import text_of
from tournament.actions.participants import join
from tournament.actions.resolutions import resolve
from tournament.models import Forecast, LogEntry, Participant, Tournament
from tournament.queries.rescoring import verify

ADMIN = "/admin/t/spring/roster/"


@pytest.fixture
def tournament(organiser):
    return make.tournament(organiser=organiser, visibility="private")


@pytest.fixture
def invited(upload):
    upload("name,email,group,id\nAnn Lee,ann@example.org,A,007\n")
    return Participant.objects.get()


@pytest.fixture
def imported(invited, rain):
    rows = Forecasts(np.array([invited.pk]), np.array([0]), np.array([[0.2, 0.8]]))
    Forecast.objects.append_imported(rain, rows)
    return invited


def link(entry):
    return f"/invitation/{entry.claim_token}/"


def test_the_join_link_admits_people_until_it_is_revoked(tournament, organiser, client_of, ann, bob):
    client_of(organiser).post(f"{ADMIN}join-link/")
    path = f"/join/{Tournament.objects.get().join_token}/"
    assert client_of(ann).post(path, {"public_name": "Owl"}).url == "/t/spring/"
    assert "already has that name" in client_of(bob).post(path, {"public_name": "OWL"}).text
    client_of(organiser).post(f"{ADMIN}join-link/", {"revoke": ""})
    refusal = client_of(bob).post(path, {"public_name": "Bob"})
    assert (refusal.status_code, "Spring" in refusal.text) == (404, False)
    assert list(tournament.participants.values_list("user", "name")) == [(ann.pk, "Owl")]


def test_opening_a_personal_link_uses_nothing_up_and_shows_no_roster_details(invited, client, client_of, ann):
    assert f"/accounts/signup/?next={link(invited)}" in client.post(link(invited), {"public_name": "X"}).text
    page = client_of(ann).get(link(invited)).text
    assert [detail for detail in ("Ann Lee", "ann@example.org") if detail in page] == []
    assert Participant.objects.get().user is None


def test_a_personal_link_works_once(invited, client_of, ann, bob):
    client_of(ann).post(link(invited), {"public_name": "Owl"})
    assert client_of(bob).post(link(invited), {"public_name": "Bob"}).status_code == 404
    assert Participant.objects.values_list("user", "name", "student_id").get() == (ann.pk, "Owl", "007")


def test_of_two_people_using_a_link_at_once_one_gets_the_entry(
    transactional_db, invited, client_of, ann, bob
):
    posts = [partial(client_of(user).post, link(invited), {"public_name": "Owl"}) for user in (ann, bob)]
    assert [reply.status_code for reply in at_once(*posts)].count(302) == Participant.objects.count() == 1


def test_signing_up_with_an_invited_address_claims_nothing(invited, client):
    client.post("/accounts/signup/", {"username": "Cy", "password1": make.PASSWORD, "email": invited.email})
    assert client.get("/t/spring/calendar.ics").status_code == 404


def test_a_real_name_given_on_joining_is_kept_but_proves_nothing(tournament, upload, client_of, ann, bob):
    Tournament.objects.update(join_token="abc")
    for user, real_name in [(ann, "Annie"), (bob, "Ann Lee")]:
        client_of(user).post("/join/abc/", {"public_name": user.username, "real_name": real_name})
    assert "1 new" in upload("name\nAnn Lee\n").text
    client_of(ann).post(link(Participant.objects.get(user=None)), {"public_name": "Ann"})
    assert "0 new, 1 updated" in upload("name,id\nAnn Lee,007\n").text
    details = Participant.objects.order_by("name").values_list("name", "real_name", "student_id")
    assert list(details) == [("Ann", "Ann Lee", "007"), ("Bob", "Ann Lee", "")]


def test_a_renewed_link_replaces_the_old(invited, organiser, client_of, client):
    client_of(organiser).post(f"{ADMIN}{invited.pk}/renew/")
    assert [client.get(link(entry)).status_code for entry in (invited, Participant.objects.get())] == [
        404,
        200,
    ]


def test_someone_who_joined_first_keeps_their_forecasts_and_gains_the_details(
    invited, tournament, rain, client_of, ann
):
    own = join(tournament, ann)
    make.forecast(ann, rain, 0.7)
    client_of(ann).post(link(invited), {"public_name": "Ann"})
    assert Participant.objects.values_list("pk", "real_name", "group").get() == (own.pk, "Ann Lee", "A")


def test_an_imported_entry_brings_its_score_under_the_new_name(imported, tournament, rain, client_of, ann):
    join(tournament, ann)
    resolve(rain, None, "Yes")
    assert list(make.means(tournament)) == ["Participant 1"]
    client_of(ann).post(link(imported), {"public_name": "Ann"})
    assert make.means(tournament) == {"Ann": pytest.approx(0.04)}
    assert ann.entries.get() == imported
    assert not verify(tournament)


@pytest.mark.parametrize(
    ("own", "reason"),
    [
        ({}, "would change scores"),
        ({"student_id": "008"}, "someone else"),
        ({"disqualified": True}, "disqualified"),
    ],
)
def test_entries_that_cannot_be_one_stay_apart_with_the_reason(
    imported, tournament, rain, client_of, ann, own, reason
):
    join(tournament, ann)
    make.forecast(ann, rain, 0.7)
    ann.entries.update(**own)
    before = list(Participant.objects.values())
    assert reason in client_of(ann).post(link(imported), {"public_name": "Ann"}).context["reason"]
    assert list(Participant.objects.values()) == before


def test_an_organiser_who_takes_over_forecasts_is_named_in_the_log(imported, organiser, client_of):
    client_of(organiser).post(link(imported), {"public_name": "Owl"})
    assert "Owl: An organiser took this entry" in text_of(client_of(organiser).get("/t/spring/log/"))
    assert LogEntry.objects.get().actor == organiser


def test_anyone_else_who_takes_over_forecasts_is_logged_without_their_account(imported, client_of, ann):
    client_of(ann).post(link(imported), {"public_name": "Owl"})
    assert list(LogEntry.objects.values_list("participant", "actor")) == [(imported.pk, None)]


def test_a_claim_that_is_refused_or_brings_no_forecasts_is_not_logged(imported, upload, client_of, ann, bob):
    upload("name\nBob Ray\n")
    client_of(bob).post(link(Participant.objects.get(real_name="Bob Ray")), {"public_name": "Owl"})
    assert "already has that name" in client_of(ann).post(link(imported), {"public_name": "Owl"}).text
    assert bob.entries.exists() and not LogEntry.objects.exists()
