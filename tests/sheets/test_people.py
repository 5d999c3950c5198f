import pytest

from tests import make
from tests.sheets.samples import QUESTIONS, chances
from tournament.actions.participants import save_participant
from tournament.models import Participant


def entries():
    return list(Participant.objects.order_by("pk").values_list("name", "email"))


def test_any_name_is_a_name(load):
    names = ["NULL", "NA", "None", "007", "李雷", "Зоя", "=SUM(A1)"]
    load(questions=QUESTIONS, forecasts="Name,1\n" + "".join(f"{name},70\n" for name in names))
    assert [name for name, _ in chances()] == names


def test_an_address_identifies_and_is_never_a_public_name(load):
    rows = "A@x.org,70\nZoë,60\nBo <b@x.org>,50\na@X.org,80\n"
    for header in ("Email Address", "Name"):
        load(questions=QUESTIONS, forecasts=f"{header},1\n{rows}")
    assert entries() == [("Forecaster 1", "a@x.org"), ("Zoë", ""), ("Bo", "b@x.org")]


def test_namesakes_with_different_addresses_are_different_people(load):
    forecasts = "Name,E-mail,1\nAnn,a@x.org,70\nann,b@x.org,60\nAnnie,a@x.org,50\n"
    assert "“Ann” and “Annie”" in load(questions=QUESTIONS, forecasts=forecasts)
    assert chances() == [("Ann", 0.7), ("Ann", 0.5), ("ann (2)", 0.6)]


def test_someone_who_once_left_out_their_address_is_still_one_person(load):
    load(questions=QUESTIONS, forecasts="Name,E-mail,1\nAnn,,70\nAnn,a@x.org,60\n")
    load(forecasts="Name,1\nAnn,50\n")
    assert entries() == [("Ann", "a@x.org")]


def test_rows_that_name_nobody_are_numbered(load):
    load(questions=QUESTIONS, forecasts="ID,Email,Name,1\n1,anonymous,,70\n2,anonymous,,\n3,anonymous,,60\n")
    assert chances() == [("Forecaster 1", 0.7), ("Forecaster 3", 0.6)]


def test_the_name_that_a_form_asked_for_beats_its_own_empty_column(load):
    load(questions=QUESTIONS, forecasts="Email,Name,Your name,Team,1\nanonymous,,Ann,Red,70\n")
    assert list(Participant.objects.values_list("name", "group")) == [("Ann", "Red")]


def test_forecasts_never_join_an_account_by_its_name_or_address(load, rain):
    make.forecast(make.user("Ann", email="a@x.org"), rain, 0.2)
    load(slug="spring", forecasts="Name,Email,rain\nAnn,a@x.org,70\n")
    assert chances("rain") == [("Ann", 0.2), ("Ann (2)", 0.7)]


def test_forecasts_join_a_roster_entry_by_its_address(load, tournament, rain):
    save_participant(Participant(tournament=tournament, name="Owl", email="A@x.org"))
    load(slug="spring", forecasts="Name,Email,rain\nAnn,a@x.org,70\n")
    assert chances("rain") == [("Owl", 0.7)]


def test_a_renamed_entry_is_found_again(load):
    load(questions=QUESTIONS, forecasts="Name,1\nAnn,70\n")
    save_participant(Participant.objects.get().named("Owl"))
    load(forecasts="Name,1\nAnn,70\n")
    assert chances() == [("Owl", 0.7)]


def test_a_forms_longer_ways_of_asking_are_recognised(load):
    load(
        questions=QUESTIONS,
        forecasts="Please type your full name,Your e-mail (for prizes),1\nAnn,a@x.org,70\n",
    )
    assert entries() == [("Ann", "a@x.org")]


def test_a_surname_tells_people_with_one_first_name_apart(load):
    load(questions=QUESTIONS, forecasts="Name,Surname,1\nAnn,Lee,70\nBob,Lee,60\nAnn,Roy,50\n")
    assert chances() == [("Ann", 0.7), ("Bob", 0.6), ("Ann (2)", 0.5)]


@pytest.mark.parametrize("nobody", ["Anonymous", "#NULL!"])
def test_those_who_gave_no_name_are_not_one_person(load, nobody):
    load(questions=QUESTIONS, forecasts=f"Name,1\n{nobody},70\n{nobody},60\n")
    assert chances() == [("Forecaster 1", 0.7), ("Forecaster 2", 0.6)]


def test_a_second_file_of_nameless_rows_never_overwrites_the_first(load, refusal):
    load(questions=QUESTIONS, forecasts="1\n70\n60\n")
    load(forecasts="1\n70\n60\n50\n")
    assert "number the rows from 4" in refusal(forecasts="1\n40\n")
    assert "Forecaster 1, Forecaster 2" in refusal(forecasts="1\n60\n50\n")
    load("--number-from=4", forecasts="1\n40\n")
    assert "Nothing was new" in load("--number-from=4", forecasts="1\n40\n")
    assert chances() == [(f"Forecaster {row}", chance) for row, chance in enumerate([0.7, 0.6, 0.5, 0.4], 1)]


def test_a_question_about_a_name_is_not_the_name(load):
    load("--make-questions", forecasts="Will your name be drawn?,Name for the leaderboard\n70,Ann\n")
    assert chances() == [("Ann", 0.7)]


def test_a_claimed_entry_cannot_gain_forecasts_by_taking_someones_name(load, bob):
    load(questions=QUESTIONS, forecasts="Name,1\nBob,70\n")
    Participant.objects.update(user=bob, name="Ann", folded_name="ann")
    load(forecasts="Name,1\nAnn,60\n")
    assert chances() == [("Ann", 0.7), ("Ann (2)", 0.6)]


def test_an_address_is_never_a_public_group(load):
    load(questions=QUESTIONS, forecasts="Name,Team,1\nAnn,boss@x.org,70\n")
    assert Participant.objects.get().group == ""


def test_details_corrected_since_survive_another_import(load):
    load(questions=QUESTIONS, forecasts="Name,Team,1\nAnn,Rde,70\n")
    Participant.objects.update(group="Red")
    load(forecasts="Name,Team,Student ID,1\nAnn,Rde,7,70\n")
    assert list(Participant.objects.values_list("group", "student_id")) == [("Red", "7")]


def test_a_last_row_with_an_address_is_a_person_whatever_their_name(load):
    load(questions=QUESTIONS, forecasts="Name,Email,1\nAnn,a@x.org,70\nMean,m@x.org,60\n")
    assert chances() == [("Ann", 0.7), ("Mean", 0.6)]


@pytest.mark.parametrize("number", [1, 2])
def test_the_columns_that_microsoft_forms_numbers_say_who_answered(load, number):
    rows = "anonymous,,Ann,a@x.org,70\nanonymous,,Ann,a@x.org,60\n"
    load(questions=QUESTIONS, forecasts=f"Email,Name,Name{number},Email{number},1\n{rows}")
    assert entries() == [("Ann", "a@x.org")]


def test_a_curled_apostrophe_does_not_make_a_second_person(load):
    load(questions=QUESTIONS, forecasts="Name,1\nO'Hara,70\nO’Hara,60\n")
    assert chances() == [("O'Hara", 0.7), ("O'Hara", 0.6)]
