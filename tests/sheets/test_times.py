from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.sheets.samples import QUESTIONS, chances
from tournament.models import Forecast, Question
from tournament.sheets.times import read_time

PARIS = ZoneInfo("Europe/Paris")
DATED = "key,question,closes,outcome\n1,Will it rain?,2020-03-15 00:00,yes\n"


@pytest.mark.parametrize(
    "text",
    [
        "2020-03-04T13:30:00Z",
        "2020-03-04 14:30",
        "2020-03-04 15:30:00 +02:00",
        "2020/03/04 2:30:00 PM GMT+1",
        "2020/03/04 8:30:00 am EST",
        "2020/03/04 2:30:00\u202fp.m. CET",
        "04/03/2020 14:30",
        "4.3.20, 14:30",
        "4 Mar 2020 14:30",
        "Wednesday, March 4th, 2020 at 2:30pm",
        "04-Mar-20 13:30 UTC",
        "43894.6041666667",
        "1583328600",
    ],
)
def test_spellings_of_one_moment_read_alike(text):
    assert read_time(text, "dmy", PARIS) == datetime(2020, 3, 4, 13, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["soon", "14:30", "4/3", "30/2/2020", "2020", "2020-03-04 2:30 pm IST", "70"]
)
def test_what_is_not_certainly_a_moment_is_not_read(text):
    assert read_time(text, "dmy", PARIS) is None


def test_one_telling_date_decides_the_order_for_the_whole_file(load):
    load(questions=DATED, forecasts="Name,Timestamp,1\nAnn,4/3/2020,70\nBob,13/3/2020,60\n")
    assert Forecast.objects.get(participant__name="Ann").time == datetime(2020, 3, 4, tzinfo=UTC)


def test_an_order_that_decides_who_is_late_is_asked_for(load, refusal):
    files = {"questions": DATED, "forecasts": "Name,Timestamp,1\nAnn,4/3/2020,70\n"}
    assert "--dates dmy" in refusal(**files)
    assert "Late: 1" in load("--dates", "mdy", **files)


def test_an_order_that_decides_which_forecast_stands_is_asked_for(refusal):
    assert "--dates" in refusal(
        questions=QUESTIONS, forecasts="Name,Date,1\nAnn,4/3/2020,70\nAnn,3/4/2020,60\n"
    )


def test_an_order_that_changes_no_score_is_not_asked_for(load):
    assert "scores the same" in load(questions=QUESTIONS, forecasts="Name,Date,1\nAnn,4/3/2020,70\n")


def test_a_file_with_both_orders_names_one_of_each(refusal):
    reasons = refusal(questions=DATED, forecasts="Name,Date,1\nAnn,13/3/2020,70\nBob,3/13/2020,60\n")
    assert "“13/3/2020” in row 2" in reasons
    assert "“3/13/2020” in row 3" in reasons


def test_a_time_with_no_zone_is_in_the_tournaments(load):
    load("--time-zone", "Europe/Paris", questions=DATED)
    assert Question.objects.get().closes == datetime(2020, 3, 14, 23, tzinfo=UTC)


def test_rows_are_ordered_by_their_own_times(load):
    load(questions=QUESTIONS, forecasts="Name,Time,1\nAnn,2020-03-02,90\nAnn,2020-03-01,40\nAnn,,10\n")
    assert chances() == [("Ann", 0.1), ("Ann", 0.4), ("Ann", 0.9)]


def test_a_forecast_from_the_future_is_refused(refusal):
    assert "still to come" in refusal(questions=QUESTIONS, forecasts="Name,Time,1\nAnn,2999-01-01,90\n")


def test_dates_in_doubt_are_not_also_called_missing(refusal):
    reasons = refusal(questions="question,opens,closes,timing\nRain?,1/2/2020,3/4/2020,averaged\n")
    assert "--dates" in reasons
    assert "needs both" not in reasons


@pytest.mark.parametrize(
    "text", ["2020/03/04 2:30:11 p. m. MEZ", "4.3.2020 klo 13.30.11", "2020/03/04 4:30:11 AM AKST"]
)
def test_forms_in_other_countries(text):
    assert read_time(text, "dmy", UTC) == datetime(2020, 3, 4, 13, 30, 11, tzinfo=UTC)


def test_a_zone_with_several_meanings_is_one_error_with_its_remedy(load, refusal):
    files = {"questions": QUESTIONS, "forecasts": "Timestamp,1\n" + "2020/01/04 2:30:00 PM CST,70\n" * 3}
    assert refusal("--skip-invalid", **files).count("America/Chicago") == 1
    load("--time-zone=America/Chicago", **files)
    assert Forecast.objects.first().time == datetime(2020, 1, 4, 20, 30, tzinfo=UTC)


def test_the_hour_that_comes_twice_is_refused_where_it_decides_what_counts(load, refusal):
    asked = "key,question,closes,outcome\n1,Rain?,2025-10-26 01:00Z,yes\n2,Snow?,,yes\n"
    load("--time-zone=Europe/London", questions=asked)
    assert "came twice" in refusal(questions="key,closes\n2,2025-10-26 01:30\n")
    assert "came twice" in refusal(forecasts="Name,Time,1\nAnn,2025-10-26 01:30,70\n")
    assert "row 3" in refusal(forecasts="Name,Time,2\nAnn,2025-10-26 01:50,70\nAnn,2025-10-26 01:10,20\n")
    said = load(forecasts="Name,Time,1,2\nAnn,2025-10-26 01:30 +01:00,70,\nBob,2025-10-26 01:30,,70\n")
    assert "1 row in the hour that came twice" in said
