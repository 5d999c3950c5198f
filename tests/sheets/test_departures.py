import pytest

from tests import make
from tests.sheets.samples import QUESTIONS, chances, means
from tournament.actions.accounts import delete_account
from tournament.actions.invitations import claimable
from tournament.actions.resolutions import resolve
from tournament.models import Participant, Rationale, Tournament
from tournament.sheets.archive import full_archive, public_archive


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,1\nBob,40\nAnn,70\n",
        "Name,Email,1\nBob,b@x.org,40\nAnn,a@x.org,70\n",
        "Student ID,1\nS1,40\nS2,70\n",
        "Name,1\nBob,40\nAnn,\n",
        "1\n40\n70\n",
    ],
)
def test_an_old_sheet_does_not_bring_back_someone_who_deleted_their_account(load, ann, sheet):
    load("--skips=field", questions=QUESTIONS, forecasts=sheet)
    Participant.objects.filter(pk=Participant.objects.latest("pk").pk).update(user=ann)
    delete_account(ann)
    before = means(), Participant.objects.count()
    said = load(forecasts=sheet)
    assert "account was deleted (row 3)" in said
    assert "Nothing was new" in said
    assert (means(), Participant.objects.count()) == before


def test_a_namesake_with_another_address_is_imported_and_so_is_anyone_elsewhere(load, ann):
    sheet = "Name,Email,1\nAnn,a@x.org,70\n"
    load(questions=QUESTIONS, forecasts=sheet)
    Participant.objects.update(user=ann, real_name="Ann")
    delete_account(ann)
    assert "Nothing was new" in load(forecasts="Name,1\nann,70\n")
    load(forecasts="Name,Email,1\nAnn,other@x.org,60\n")
    load(slug="autumn", questions=QUESTIONS, forecasts=sheet)
    assert chances()[1:] == [("Ann", 0.6), ("Ann", 0.7)]


def test_nobody_keeps_another_out_by_taking_their_name_and_leaving(load, rain):
    impostor = make.user("Ann", email="a@x.org")
    make.forecast(impostor, rain, 0.2)
    delete_account(impostor)
    load(slug="spring", forecasts="Name,Email,rain\nAnn,a@x.org,70\n")
    assert chances("rain")[-1] == ("Ann", 0.7)


@pytest.mark.parametrize("export", [public_archive, lambda tournament: full_archive(tournament, None)])
def test_an_old_archive_is_restored_as_the_deletion_left_things(load, tournament, rain, ann, bob, export):
    make.forecast(ann, rain, 0.7, "Ann saw clouds")
    make.forecast(bob, rain, 0.4, "Bob saw sun")
    ann.entries.update(email="a@x.org")
    resolve(rain, None, "Yes")
    archive = export(tournament)
    delete_account(ann)
    load(archive=archive)
    load(forecasts="Name,Email,rain\nAnn,a@x.org,70\n")
    assert means() == means("spring")
    assert not Participant.objects.filter(email="a@x.org").exists()
    assert {each.text for each in Rationale.objects.all()} == {"Bob saw sun"}
    assert [entry.name for entry in claimable(Tournament.objects.get(slug="quiz"))] == ["Bob"]
