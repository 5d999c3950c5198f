from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests import make
from tournament.actions.tokens import owner_of
from tournament.models import ApiToken, Participant, User


def create_token(*arguments):
    """The owner of what the command printed."""
    call_command("create_token", *arguments, stdout=(printed := StringIO()))
    return owner_of(printed.getvalue().removesuffix("\n"))


def test_it_creates_an_account_with_no_password_or_rights(db):
    user = create_token("robot")
    assert (user.username, user.has_usable_password(), user.is_staff) == ("robot", False, False)


def test_it_enters_a_bot_in_a_private_tournament(db):
    tournament = make.tournament(visibility="private")
    user = create_token("robot", "--joins", "spring", "--bot")
    assert tournament.participants.values_list("user", "is_bot").get() == (user.pk, True)


def test_it_makes_an_existing_account_an_organiser_and_keeps_its_password(tournament, ann):
    user = create_token("ann", "--organises", "spring")
    assert user == ann
    assert user in tournament.organisers.all()
    assert user.check_password(make.PASSWORD)


def test_labelling_a_bot_reaches_the_boards_it_is_already_on(ann, rain):
    make.forecast(ann, rain, 0.7)
    create_token("Ann", "--bot")
    assert Participant.objects.get().is_bot


@pytest.mark.parametrize("arguments", [["robot", "--joins", "absent"], ["two words"], [""]])
def test_a_refusal_creates_nothing(db, arguments):
    with pytest.raises(CommandError):
        create_token(*arguments)
    assert not User.objects.exists()
    assert not ApiToken.objects.exists()
