from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import make
from tests.sheets.samples import MEANS, QUESTIONS, WIDE, chances, means
from tournament.models import Forecast, LogEntry, Question, State, Tournament
from tournament.queries.rescoring import verify
from tournament.sheets import importing
from tournament.sheets.importing import File, Import
from tournament.sheets.limits import UPLOAD
from tournament.sheets.options import Options
from tournament.sheets.writing import write_table

LONG = (
    "participant,question,outcome,probability,time\n"
    "Bob,1,,0.9,2020-01-02\nAnn,2,c,0.3,2020-01-01\nAnn,1,,0.7,2020-01-01\n"
    "Ann,2,A,0.2,2020-01-01\nBob,1,,0.4,2020-01-01\nAnn,2,B,0.5,2020-01-01\n"
)
BODY = WIDE.partition("\n")[2]


@pytest.mark.parametrize(
    "forecasts",
    [
        WIDE,
        LONG,
        LONG.replace("participant,question", "Forecaster,KEY").replace("Ann,1", "ANN ,Will it rain?"),
        LONG.replace("Ann,1,,0.7", "Ann,1.0,No,0.3"),
        LONG + "Ann,2,B,0.50,2020-01-01\n",
        write_table([line.split(",") for line in WIDE.splitlines()], "xlsx"),
        "Name,1,2[a],2 [ b ],2 [C]\n" + BODY,
        "Your name,will it  RAIN,Who wins? [A],Who wins? [B],Who wins? [C]\n" + BODY,
        "Name,Q1: Rain (0-100),Q2 Winner [A],Q2 Winner [B],Q2 Winner [C]\n" + BODY,
        "Name,2. Will it rain?,1. Who wins? [A],1. Who wins? [B],1. Who wins? [C]\n" + BODY,
        "Name,Chances [Will it rain?],2 [A],2 [B],2 [C]\n" + BODY,
        "Spring quiz,,,,\nRound 1,,,,\n\n" + WIDE,
        "Name,@1Willitrain,@2.2020winner [A],@2.2020winner [B],@2.2020winner [C]\n" + BODY,
        "Name,Q1 why,Q1 chance,2 [A],2 [B],2 [C],Time\nAnn,Clouds,70,20,50,30,1 hour\nBob,,90,,,,5\n",
        WIDE + "\nAverage:,66.7,20,50,30\nOutcome,yes,0,1,0\n",
    ],
    ids=range(15),
)
def test_every_layout_gives_the_same_board(load, forecasts):
    load(questions=QUESTIONS, forecasts=forecasts)
    assert means() == pytest.approx(MEANS)


def test_an_import_is_marked_logged_and_private(load):
    assert "Seen by: members only" in load(questions=QUESTIONS, forecasts=WIDE)
    assert [row.imported for row in Forecast.objects.all()] == [True] * 4
    assert "4 forecasts" in LogEntry.objects.get(kind="imported").text
    assert Tournament.objects.get().visibility == "private"


@pytest.mark.parametrize("forecasts", [WIDE, LONG], ids=["wide", "long"])
def test_repeating_an_import_changes_nothing(load, forecasts):
    load(questions=QUESTIONS, forecasts=forecasts)
    lines = LogEntry.objects.count()
    assert "Nothing was new" in load(questions=QUESTIONS, forecasts=forecasts)
    assert (Forecast.objects.count(), LogEntry.objects.count()) == (4, lines)


def test_a_corrected_file_adds_only_the_corrections_and_rescores(load):
    load(questions=QUESTIONS, forecasts=WIDE)
    load(forecasts=WIDE.replace("Bob,90", "Bob,80") + "Cy,50,,,\n")
    assert chances() == [("Ann", 0.7), ("Bob", 0.4), ("Bob", 0.9), ("Bob", 0.8), ("Cy", 0.5)]
    assert "already closed: 2" in LogEntry.objects.first().text
    load(forecasts=WIDE)
    assert means()["Bob"] == pytest.approx(MEANS["Bob"])
    assert verify(Tournament.objects.get()) == []


def test_two_imports_at_once_store_each_forecast_once(load, monkeypatch):
    load(questions=QUESTIONS)
    carry_out = importing.carry_out

    def after_a_rival(*arguments):
        monkeypatch.undo()
        load(forecasts=WIDE)
        carry_out(*arguments)

    monkeypatch.setattr(importing, "carry_out", after_a_rival)
    load(forecasts=WIDE)
    assert Forecast.objects.count() == 4


def test_a_failure_part_way_leaves_nothing(db):
    files = {"questions": File("q", QUESTIONS.encode()), "forecasts": File("f", WIDE.encode())}
    with pytest.raises(ZeroDivisionError):
        Import("quiz", files, Options(), UPLOAD).run(None, progress=lambda done, total: 1 / 0)
    assert not Tournament.objects.exists()


def test_a_dry_run_reports_and_stores_nothing(load):
    forecasts = "Name,Shoe size,1,2 [A],2 [B],2 [C]\nAnn,38,0,33,33,33\nBob,44,withdrawn,,,\n"
    printed = load("--dry-run", "--loss", "log", questions=QUESTIONS, forecasts=forecasts)
    for line in ("Ignored columns: Shoe size", "Normalised: 1", "Lifted: 1", "Withdrawals: 1", "1 means 1%"):
        assert line in printed
    assert not Tournament.objects.exists()


def test_every_bad_cell_is_named_at_once_and_can_be_left_out(load, refusal):
    forecasts = WIDE + "Cy,maybe,20,20,20\nDi,101,,,\nEd,-5,,,\nFlo,NaN,10,80,10\n"
    reasons = refusal(questions=QUESTIONS, forecasts=forecasts)
    assert "forecasts, row 5, column “1. Will it rain?”: “maybe”: This is not a probability" in reasons
    for cause in ("add up to 60%", "over 100%", "negative", "“NaN”", "--skip-invalid"):
        assert cause in reasons
    assert "Left out 5 bad cells" in load("--skip-invalid", questions=QUESTIONS, forecasts=forecasts)
    assert means() == pytest.approx(MEANS | {"Flo": (0.25 + 0.03) / 2})


@pytest.mark.parametrize(
    ("forecasts", "cause"),
    [
        (LONG + "Ann,1,,0.6,2020-01-01\n", "Row 4 gives “0.7” for the same"),
        (LONG + "Ann,1,No,0.6,2020-01-01\n", "add up to 130%"),
        (LONG + "Ann,3,,0.6,2020-01-01\n", "No question has this key"),
        (LONG + "Cy,2,D,1,2020-01-01\n", "Name one of the outcomes of question 2: A, B, C"),
        (LONG + ",1,,1,2020-01-01\n", "whose forecast"),
        (LONG + "Cy,1,,1,Tuesday\n", "not a date"),
        (LONG + "Ann,2,,withdrawn,2020-01-01\n", "row 8"),
        (LONG.replace("participant", "who"), "No column is headed “participant”"),
        ("Name,Snow\nAnn,70\n", "No column matches a question"),
        ("Name,1\n", "no rows"),
        ("Name,1. Rain,1. Why?\nAnn,70,5\n", "all match question 1"),
        ("Name,Who wins?\nAnn,70\n", "No column matches"),
        (WIDE.replace("[C]", "[D]"), "none of its outcomes"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_fault_is_refused_with_its_cause(refusal, forecasts, cause):
    assert cause in refusal(questions=QUESTIONS, forecasts=forecasts)


def test_a_withdrawal_ends_a_forecast(load):
    load(questions=QUESTIONS, forecasts=LONG + "Ann,2,,Withdrawn,2020-01-03\n")
    assert means()["Ann"] == pytest.approx((0.09 + 1 / 3) / 2)


def test_any_column_can_be_mapped_or_ignored(load, refusal):
    files = {"questions": QUESTIONS.replace("question", "Frage"), "forecasts": "Wer,Regen,1\nAnn,70,5\n"}
    assert "No column “Nobody”" in refusal("--map=question=Frage", "--map=participant=Nobody", **files)
    load("--map=question=frage", "--map=participant=Wer", "--map=1=Regen", "--map=ignore=1", **files)
    assert chances() == [("Ann", 0.7)]


@pytest.mark.parametrize("forecasts", [WIDE, LONG], ids=["wide", "long"])
def test_questions_can_be_made_from_the_forecasts(load, refusal, forecasts):
    assert "--make-questions" in refusal(forecasts=forecasts)
    load("--make-questions", forecasts=forecasts)
    assert [question.state for question in Question.objects.all()] == [State.CLOSED] * 2
    load(questions="id,resolution\n1,TRUE\n2,b\n")
    assert means() == pytest.approx(MEANS)


@pytest.mark.parametrize("forecasts", [WIDE, LONG], ids=["wide", "long"])
def test_responses_and_bare_outcomes_make_a_board_in_one_step(load, forecasts):
    assert "B for “" in load(forecasts=forecasts, questions="key,outcome\n1,yes\n2,b\n")
    assert means() == pytest.approx(MEANS)


def test_a_forms_own_columns_are_not_made_into_questions(load):
    header = "ID,Name,Total points,Points - Rain?,Rain?,Notes,How old are you?,Years in post"
    load("--make-questions", forecasts=f"{header}\n1,Ann,0,0,70,None,41,7\n")
    assert [question.text for question in Question.objects.all()] == ["Rain?"]


def test_forecasts_for_an_open_question_leave_it_open(load, rain, ann):
    make.forecast(ann, rain, 0.2)
    load(slug="spring", forecasts="Name,rain\nBob,70\n")
    rain.refresh_from_db()
    assert (rain.state, rain.forecast_count, rain.forecaster_count) == (State.OPEN, 2, 2)


@pytest.mark.parametrize("forecasts", [WIDE, LONG], ids=["wide", "long"])
def test_too_many_forecasts_are_refused(db, forecasts):
    files = {"questions": File("q", QUESTIONS.encode()), "forecasts": File("f", forecasts.encode())}
    assert Import("quiz", files, Options(), replace(UPLOAD, forecasts=4)).preview().errors == []
    [error] = Import("quiz", files, Options(), replace(UPLOAD, forecasts=3)).run(None).errors
    assert "limit of 3 forecasts" in error.message
    assert not Tournament.objects.exists()


def test_queries_do_not_grow_with_the_people_in_a_batch(load):
    counts = []
    for people in (3, 60):
        with CaptureQueriesContext(connection) as queries:
            rows = "".join(f"P{row},70\n" for row in range(people))
            load(slug=f"of-{people}", questions=QUESTIONS, forecasts=f"Name,1\n{rows}")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_match_by_number_alone_is_pointed_out(load):
    printed = load(questions=QUESTIONS, forecasts="Name,1. Will it snow?\nAnn,70\n")
    assert "“1. Will it snow?” as “Will it rain?”" in printed


def test_a_header_too_long_for_a_question_becomes_its_description(load):
    header = "Will it rain? " + "Drizzle counts. " * 50
    load("--make-questions", forecasts=f"Name,{header}\nAnn,70\n")
    assert (Question.objects.get().description, chances()) == (header.strip(), [("Ann", 0.7)])


def test_far_too_many_forecasts_are_refused_before_the_rest_is_read(db):
    rows = "".join(f"P{row},1,0.7\n" for row in range(10_000))
    content = f'participant,question,probability\n{rows}"never closed'.encode()
    job = Import("quiz", {"forecasts": File("f", content)}, Options(), replace(UPLOAD, forecasts=100))
    assert "limit of 100 forecasts" in job.preview().errors[0].message


def test_a_grid_of_separate_questions_is_explained_and_then_read(load):
    grid = "Name,How likely? [Rain],How likely? [Snow]\nAnn,70%,60%\nBob,10%,0%\n"
    assert "really separate" in load("--make-questions", "--skip-invalid", "--dry-run", forecasts=grid)
    load(questions="question\nRain\nSnow\n", forecasts=grid)
    assert chances("2") == [("Ann", 0.6), ("Bob", 0)]
