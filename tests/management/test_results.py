"""The commands resolve, leaderboard and verify."""

import csv
import json
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from scoring.models import StoredScores, StoredStandings
from tests import make
from tournament.models import Forecast, Question, Tournament


def run(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


@pytest.fixture
def resolved(ann, bob, rain, cup):
    make.forecast(ann, rain, 0.7)
    make.forecast(bob, rain, 0.9)
    run("resolve", "spring", "rain", "Yes")


def test_resolve_corrects_annuls_and_undoes(resolved, tournament):
    assert run("resolve", "spring", "rain", "yes") == "rain was already resolved as Yes; nothing changed.\n"
    assert run("resolve", "spring", "rain", "no") == "rain is resolved as No.\n"
    assert make.means(tournament) == pytest.approx({"Ann": 0.49, "Bob": 0.81})
    for option, state in [("--annul", "annulled"), ("--undo", "closed")]:
        run("resolve", "spring", "rain", option)
        assert Question.objects.get(key="rain").state == state


def test_a_time_with_no_zone_is_in_the_tournaments(rain):
    Tournament.objects.update(time_zone="America/Los_Angeles")
    run("resolve", "spring", "rain", "Yes", "--known-at", "2020-07-01 12:00")
    assert Question.objects.get().cutoff == datetime(2020, 7, 1, 19, tzinfo=UTC)


def test_resolve_refuses_with_the_cause(rain):
    for arguments, cause in {
        "autumn rain Yes": "no tournament",
        "spring fog Yes": "no question",
        "spring rain Maybe": "No, Yes",
        "spring rain": "exactly one",
        "spring rain Yes --annul": "exactly one",
        "spring rain --undo": "nothing to undo",
        "spring rain --annul --known-at 2020-01-01": "only with an outcome",
        "spring rain Yes --known-at 1/2/2020": "not a time",
        "spring rain Yes --known-at 2999-01-01": "future",
    }.items():
        with pytest.raises(CommandError, match=cause):
            run("resolve", *arguments.split())
    assert Question.objects.get().state == "open"


def test_csv_and_json_hold_the_ranked_rows_alone(resolved):
    header, *rows = csv.reader(StringIO(run("leaderboard", "spring", "--format", "csv")))
    assert header[:4] == ["rank", "participant", "mean_loss", "answered"]
    assert [(row[0], row[1], row[3]) for row in rows] == [("1", "Bob", "1"), ("2", "Ann", "1")]
    board = json.loads(run("leaderboard", "spring", "--format", "json"))
    assert [row["mean_loss"] for row in board["items"]] == [float(row[2]) for row in rows]
    assert board["items"][1]["mean_loss"] == pytest.approx(0.09)


def test_the_table_adds_the_reference_rows(resolved):
    assert [" ".join(line.split()) for line in run("leaderboard", "spring").splitlines()[2:]] == [
        "1 0.010000 1/1 Bob",
        "2 0.090000 1/1 Ann",
        "0.040000 Crowd (for reference)",
        "0.250000 Always uniform (for reference)",
    ]


def test_a_name_cannot_send_controls_to_the_terminal(rain):
    make.forecast(make.user("eve", public_name="Eve\x1b[2J"), rain, 0.5)
    run("resolve", "spring", "rain", "Yes")
    assert "Eve[2J" in run("leaderboard", "spring")


def test_an_empty_board_says_so(rain):
    assert "No question is resolved yet." in run("leaderboard", "spring")
    assert json.loads(run("leaderboard", "spring", "--format", "json")) == {"count": 0, "items": []}


@pytest.mark.parametrize(
    "damage",
    [lambda: StoredScores.objects.update(losses=[0.5, 0.5]), lambda: StoredStandings.objects.all().delete()],
)
def test_verify_finds_and_repairs_wrong_scores(resolved, damage):
    sound = run("verify")
    damage()
    with pytest.raises(CommandError, match=r"spring: The stored .* differ"):
        run("verify")
    assert "Repaired" in run("verify", "spring", "--repair")
    assert run("verify") == sound


def test_a_repair_does_not_hide_a_lost_forecast(resolved):
    Forecast.objects.first().delete()
    with pytest.raises(CommandError, match="given 2 forecasts, but 1 are stored"):
        run("verify", "--repair")
