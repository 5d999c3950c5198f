from dataclasses import replace

import pytest

from tests.sheets.samples import QUESTIONS, WIDE
from tournament.models import Question
from tournament.sheets.archive import public_archive
from tournament.sheets.importing import File, Import
from tournament.sheets.limits import UPLOAD, UnreadableFile
from tournament.sheets.options import Options
from tournament.sheets.roster import read_roster
from tournament.sheets.writing import write_table


@pytest.mark.parametrize(
    "responses",
    [
        WIDE,
        "Name,rain\nAnn,70\n",
        "ID,Start time,Email,Name,Name2,Will it rain?\n1,2020-01-01,anonymous,,Ann,70\n",
        "participant,question,outcome,probability\nAnn,1,,0.7\n",
    ],
)
def test_responses_given_as_questions_are_called_that(refusal, responses):
    assert "Import it as forecasts" in refusal(questions=responses)
    assert "Import it as forecasts" in refusal(questions=responses, forecasts=QUESTIONS)


@pytest.mark.parametrize("questions", [QUESTIONS, "key,outcome\n1,1\n", "question,weight\nRain?,2\n"])
def test_questions_given_as_forecasts_or_people_are_called_that(refusal, questions):
    assert "Import it as questions" in refusal("--make-questions", forecasts=questions)
    with pytest.raises(UnreadableFile, match="not people"):
        read_roster(questions.encode(), "file")


@pytest.mark.parametrize(
    ("questions", "flags"),
    [
        ("id,name,points\n1,Rain?,5\n", []),
        ("name,outcome,crowd\nRain?,yes,70\n", []),
        ("name,points\nRain?,5\n", ["--map", "question=name"]),
    ],
)
def test_questions_may_come_with_columns_of_numbers(load, questions, flags):
    load("--timing=final", *flags, questions=questions)
    assert Question.objects.get().text == "Rain?"


def test_archives_and_spreadsheets_are_not_taken_for_each_other(refusal, tournament, rain):
    for kind in ("questions", "forecasts"):
        assert "is a Candor archive" in refusal(**{kind: public_archive(tournament)})
    for format in ("csv", "xlsx"):
        assert "not a Candor archive" in refusal(slug="spring", archive=write_table([["Name"]], format))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("questions", "question\nA?\nB?\nC?\n", "2 questions"),
        ("forecasts", "A?,B?,C?\n70,70,70\n", "2 questions"),
        ("forecasts", "Name,A?\nAnn,70\nBob,\nCy,\n", "2 people"),
        ("forecasts", "A?\n70\nNA\nNA\n", "2 people"),
        ("forecasts", "Name,A?,B?\n" + "Ann,70,70\n" * 6, "20 probabilities"),
    ],
)
def test_a_file_that_holds_too_much_is_refused(db, kind, text, cause):
    limits = replace(UPLOAD, questions=2, people=2, cells=20)
    report = Import(
        "quiz", {kind: File("file", text.encode())}, Options(make_questions=True), limits
    ).preview()
    assert f"over the limit of {cause}" in str(report.errors[0])


def test_too_many_outcomes_are_refused_before_any_is_matched(refusal):
    labels = [f"o{number}" for number in range(51)]
    long = "participant,question,outcome,probability\n" + "".join(f"Ann,q,{each},2\n" for each in labels)
    assert "51 outcomes" in refusal("--make-questions", forecasts=long)
    assert "this has 51" in refusal(questions=f"question,outcomes\nWho?,{'|'.join(labels)}\n")
