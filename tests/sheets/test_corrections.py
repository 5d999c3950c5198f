"""A second file, for a tournament that has had its first."""

import pytest

from tests.sheets.samples import QUESTIONS, chances, means
from tournament.models import Forecast

TIMED = "Timestamp,Name,1\n2020-01-01 10:02:11,Ann,70\n2020-01-01 10:03:59,Bob,60\n"


def test_a_correction_counts_although_saving_it_dropped_the_seconds(load):
    load(questions=QUESTIONS, forecasts=TIMED)
    load(forecasts=TIMED.replace(":11,Ann,70", ",Ann,90").replace(":59", ""))
    assert chances() == [("Ann", 0.7), ("Ann", 0.9), ("Bob", 0.6)]
    assert means()["Ann"] == pytest.approx((0.01 + 1 / 3) / 2)


def test_forecasts_seconds_apart_are_both_kept(load):
    load(questions=QUESTIONS, forecasts=TIMED)
    load(forecasts=TIMED.replace(":11", ":12"))
    assert Forecast.objects.count() == 3


def test_a_correction_that_cannot_take_effect_is_pointed_out(load):
    load(questions=QUESTIONS, forecasts=TIMED)
    assert "1 forecast will not replace" in load(forecasts="Name,1\nAnn,90\nCy,50\n")
    assert "will not replace" not in load(forecasts=TIMED + "2020-01-01 09:00:00,Bob,10\n")


def test_outcomes_numbered_another_way_do_not_land_on_the_wrong_questions(load, refusal):
    load("--make-questions", forecasts="Name,Rain?,Snow?\nAnn,70,10\n")
    outcomes = "key,question,outcome\n1,Snow?,no\n2,Rain?,yes\n"
    assert "This is question 2; question 1 is “Rain?”" in refusal(questions=outcomes)
    assert "“Rain?” to “Hail?”" in load("--dry-run", questions="key,question\n1,Hail?\n")
    load("--map=ignore=key", questions=outcomes)
    assert means() == pytest.approx({"Ann": 0.05})


def test_the_headers_of_a_form_serve_as_a_list_of_outcomes(load):
    load("--make-questions", forecasts="Name,1. Rain?,2. Snow?\nAnn,70,10\n")
    load(questions="Question;Outcome\n2. Snow?;FALSCH\n1. Rain?;WAHR\n")
    assert means() == pytest.approx({"Ann": 0.05})


def test_responses_that_came_after_the_first_import_are_late_with_a_remedy(load, time_machine):
    time_machine.move_to("2020-01-02")
    load("--make-questions", forecasts=TIMED)
    time_machine.move_to("2020-01-04")
    printed = load(forecasts=TIMED + "2020-01-03 10:00:00,Cy,50\n")
    assert "Late: 1" in printed
    assert "reopen it" in printed
