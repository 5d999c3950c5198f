import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests import make
from tests.sheets.samples import MEANS, QUESTIONS, WIDE, chances
from tournament.actions.resolutions import resolve
from tournament.actions.rules import disqualify
from tournament.pages.downloads import ARCHIVES_PER_MINUTE
from tournament.sheets.table import read_table


def download(client, name, *args):
    table = read_table(client.get(reverse(name, args=["spring", *args])).content, name)
    return [dict(zip(table.header, cells, strict=True)) for _, cells in table.rows()]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_leaderboard_has_ties_and_full_precision(load, client, tournament, format):
    load(slug="spring", questions=QUESTIONS, forecasts=WIDE + "=SUM(A1),70,20,50,30\n")
    rows = download(client, "leaderboard-download", format)
    assert list(rows[0])[:4] == ["rank", "participant", "mean_loss", "answered"]
    assert [(row["rank"], row["participant"]) for row in rows] == [
        ("1", "=SUM(A1)"),
        ("1", "Ann"),
        ("3", "Bob"),
    ]
    assert float(rows[2]["mean_loss"]) == pytest.approx(MEANS["Bob"], abs=1e-15)


@pytest.mark.parametrize(("skips", "skipped"), [("uniform", 0.25), ("omit", None)])
def test_the_gradebook_lists_everyone_with_their_losses(
    load, client_of, organiser, tournament, skips, skipped
):
    forecasts = "Name,Email,Student ID,1\nIdle,i@x.org,8,\nAnn,a@x.org,007,70\n"
    load("--skips", skips, slug="spring", questions=QUESTIONS, forecasts=forecasts)
    ann, idle = download(client_of(organiser), "admin:export_gradebook", "xlsx")
    assert (ann["email"], ann["student_id"], float(ann["loss: 1"])) == ("a@x.org", "007", pytest.approx(0.09))
    assert (idle["participant"], idle["rank"], idle["answered"]) == ("Idle", "", "0")
    assert (float(idle["loss: 1"]) if idle["loss: 1"] else None) == skipped


def test_my_forecasts_are_mine_alone_and_can_be_imported(load, client_of, rain, cup, ann, bob):
    for user, question, given in [
        (ann, rain, 0.001),
        (bob, rain, 0.9),
        (ann, cup, [0.2, 0.5, 0.3]),
        (ann, cup, None),
    ]:
        make.forecast(user, question, given)
    rows = download(client_of(ann), "my-forecasts-download", "csv")
    assert [row["probability"] for row in rows] == ["0.001", "0.2", "0.5", "0.3", "withdrawn"]
    mine = client_of(ann).get(reverse("my-forecasts-download", args=["spring", "xlsx"])).content
    load("--make-questions", forecasts=mine)
    assert chances("rain") == [("Ann", 0.001), ("Bob", 0.9), ("Ann", 0.001)]


def test_a_private_tournament_has_no_downloads_for_outsiders(load, client_of, ann):
    load(slug="spring", questions=QUESTIONS, forecasts=WIDE)
    for name, *format in [
        ("leaderboard-download", "csv"),
        ("my-forecasts-download", "csv"),
        ("archive-download",),
    ]:
        assert client_of(ann).get(reverse(name, args=["spring", *format])).status_code == 404


def test_an_unknown_format_is_not_found(client, tournament):
    assert client.get(reverse("leaderboard-download", args=["spring", "pdf"])).status_code == 404


def test_the_archive_is_rate_limited(client, tournament, time_machine):
    time_machine.move_to("2030-01-01", tick=False)
    answers = [
        client.get(reverse("archive-download", args=["spring"])) for _ in range(ARCHIVES_PER_MINUTE + 1)
    ]
    assert [answer.status_code for answer in answers[-2:]] == [200, 429]


@pytest.mark.parametrize("name", ["leaderboard-download", "my-forecasts-download", "admin:export_gradebook"])
def test_queries_do_not_grow(client_of, organiser, tournament, name):
    client, counts = client_of(organiser), []
    for size in (1, 4):
        for number in range(size):
            question = make.question(tournament, f"{size}-{number}")
            make.forecast(organiser, question, 0.7, "Why not")
            make.forecast(make.user(f"p{size}-{number}"), question, 0.6)
            resolve(question, None, "Yes")
        with CaptureQueriesContext(connection) as queries:
            download(client, name, "csv")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_gradebook_gives_a_username_but_no_accounts_address(client_of, organiser, rain):
    make.forecast(make.user("jlee42", public_name="Owl", email="j@x.org"), rain, 0.7)
    make.forecast(make.user("roy@x.org", public_name="Wren"), rain, 0.7)
    rows = download(client_of(organiser), "admin:export_gradebook", "csv")
    assert [(row["participant"], row["username"]) for row in rows] == [("Owl", "jlee42"), ("Wren", "")]
    assert "x.org" not in str(rows)


def test_the_gradebook_gives_the_disqualified_no_mark(load, client_of, organiser, tournament):
    load(slug="spring", questions=QUESTIONS, forecasts=WIDE)
    disqualify(tournament.participants.get(name="Ann"), None, "Peeked")
    row = download(client_of(organiser), "admin:export_gradebook", "csv")[-1]
    assert (row["participant"], row["disqualified"], row["mean_loss"], row["loss: 1"]) == (
        "Ann",
        "yes",
        "",
        "",
    )


def test_one_ipv6_subscriber_has_one_allowance_of_archives(tournament, client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    addresses = [f"2001:db8::{number:x}" for number in range(ARCHIVES_PER_MINUTE + 1)]
    replies = [client.get("/t/spring/archive.zip", REMOTE_ADDR=address) for address in addresses]
    assert [reply.status_code for reply in replies[-2:]] == [200, 429]
