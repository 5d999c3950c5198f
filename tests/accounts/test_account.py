import re
from functools import partial

import pytest
from django.apps import apps
from django.core import serializers
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import make
from tests.accounts.conftest import at_once
from tournament.actions.participants import join
from tournament.actions.resolutions import resolve
from tournament.actions.tokens import create_token, owner_of
from tournament.models import Participant, User
from tournament.queries.rescoring import verify

DELETE = {"sure": "on", "password": make.PASSWORD}


@pytest.fixture
def played(tournament, rain, ann, bob):
    make.forecast(ann, rain, 0.8, "Ann saw clouds")
    make.forecast(bob, rain, 0.4, "Bob saw sun")
    resolve(rain, None, "Yes")


def test_a_new_name_and_bot_label_show_on_the_board_at_once(played, tournament, client_of, ann):
    assert "Ann" in make.means(tournament)
    client_of(ann).post("/account/", {"public_name": " Night  Owl ", "is_bot": "on"})
    assert [(row.name, row.is_bot) for row in make.board(tournament).rows()] == [
        ("Night Owl", True),
        ("Bob", False),
    ]


@pytest.mark.parametrize(
    ("name", "cause"), [("BOB", "Spring contest"), ("\u200b", "visible"), ("a\x07", "control")]
)
def test_a_name_that_is_taken_or_unreadable_changes_nothing(played, client_of, ann, name, cause):
    join(make.tournament("autumn"), ann)
    reply = client_of(ann).post("/account/", {"public_name": name})
    assert cause in reply.context["form"].errors["public_name"][0]
    assert (
        {entry.name for entry in ann.entries.all()} == {User.objects.get(pk=ann.pk).display_name} == {"Ann"}
    )


def test_saving_other_settings_keeps_a_name_chosen_for_one_tournament(tournament, client_of, ann):
    join(tournament, ann).named("Owl").save()
    client_of(ann).post("/account/", {"public_name": "Ann"})
    assert (ann.entries.get().name, User.objects.get(pk=ann.pk).wants_reminders) == ("Owl", False)


def test_changing_the_address_needs_the_password(client_of, ann):
    change = partial(client_of(ann).post, "/account/email/")
    assert "not your password" in change({"email": "ann@example.org", "password": "wrong"}).text
    change({"email": "Ann@Example.org", "password": make.PASSWORD})
    assert User.objects.get(pk=ann.pk).email == "ann@example.org"


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(client_of, ann, bob):
    [secret] = re.findall(r"candor_[\w-]{43}", client_of(ann).post("/account/tokens/", {"name": "bot"}).text)
    assert secret not in client_of(ann).get("/account/tokens/").text
    revoke = f"/account/tokens/{ann.tokens.get().pk}/revoke/"
    assert client_of(bob).post(revoke).status_code == 404
    assert owner_of(secret) == ann
    client_of(ann).post(revoke)
    assert owner_of(secret) is None


def test_the_download_has_ones_own_data_and_nobody_elses(played, cup, client_of, ann):
    make.forecast(ann, cup, [0.5, 0.25, 0.25])
    make.forecast(ann, cup, None)
    reply = client_of(ann).get("/account/data.json")
    assert [
        (each["probabilities"], each["rationale"]) for each in reply.json()["entries"][0]["forecasts"]
    ] == [
        ({"No": 0.2, "Yes": 0.8}, "Ann saw clouds"),
        ({"A": 0.5, "B": 0.25, "C": 0.25}, ""),
        (None, ""),
    ]
    assert "Bob" not in reply.text
    assert ann.password not in reply.text


def test_deletion_leaves_no_trace_of_the_person_and_changes_no_score(played, tournament, client_of, ann):
    details = {
        "real_name": "Ann Lee",
        "email": "Ann@example.org",
        "student_id": "Ann1",
        "import_key": "id:Ann1",
    }
    ann.entries.update(**details)
    create_token(ann, "Ann's bot")
    join(make.tournament("autumn"), ann)
    before = make.means(tournament)
    client_of(ann).post("/account/delete/", DELETE)
    models = [model for model in apps.get_models() if model._meta.app_label not in ("scoring", "sessions")]
    everything = serializers.serialize("json", [row for model in models for row in model.objects.all()])
    assert "Bob saw sun" in everything
    assert not re.search(r'"Ann|:Ann|"ann"', everything)
    left = Participant.objects.get(user=None)
    assert make.means(tournament) == {left.name: before["Ann"], "Bob": before["Bob"]}
    assert not verify(tournament)


def test_pages_that_were_seen_before_a_deletion_forget_the_person_at_once(played, client, client_of, ann):
    paths = ["/t/spring/q/rain/", "/t/spring/leaderboard/", "/api/v1/tournaments/spring/leaderboard"]
    assert [path for path in paths if "Ann" in client.get(path).text] == paths
    client_of(ann).post("/account/delete/", DELETE)
    assert [path for path in paths if "Ann" in client.get(path).text] == []
    assert "Bob saw sun" in client.get(paths[0]).text


def test_deletion_needs_the_password(client_of, ann):
    assert "not your password" in client_of(ann).post("/account/delete/", DELETE | {"password": "no"}).text
    assert User.objects.exists()


def test_of_two_owners_leaving_at_once_one_must_stay(transactional_db, client_of):
    clients = [client_of(make.user(name, is_superuser=True)) for name in ("Olga", "Omar")]
    replies = at_once(*(partial(client.post, "/account/delete/", DELETE) for client in clients))
    assert sum("only site owner" in reply.text for reply in replies) == User.objects.count() == 1


def test_the_account_page_takes_as_many_queries_for_many_tournaments_as_for_one(client_of, ann):
    client, counts = client_of(ann), []
    for slugs in ("a", "bcd"):
        for slug in slugs:
            join(make.tournament(slug, ann), ann)
        with CaptureQueriesContext(connection) as queries:
            assert f"{slug.title()} contest" in client.get("/account/").text
        counts.append(len(queries))
    assert counts[0] == counts[1]
