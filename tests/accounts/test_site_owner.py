from datetime import timedelta
from functools import partial

import pytest
import time_machine
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from tests import make
from tests.accounts.conftest import at_once
from tournament.actions.owners import owner_claim_path
from tournament.models import User

pytestmark = pytest.mark.django_db


def claim(path, username, client=None):
    return (client or Client()).post(path, {"username": username, "password1": make.PASSWORD})


def owners():
    return [user.username for user in User.objects.filter(is_superuser=True, is_staff=True)]


def test_the_link_makes_one_owner_and_signs_them_in(client):
    path = owner_claim_path()
    assert claim(path, "Olga", client).url == "/admin/"
    assert get_user(client).check_password(make.PASSWORD)
    assert claim(path, "Late").status_code == 404
    assert owners() == ["Olga"]
    assert owner_claim_path() is None


def test_someone_signed_in_claims_with_their_account_but_not_by_looking(client_of, ann):
    client_of(ann).get(owner_claim_path())
    assert owners() == []
    client_of(ann).post(owner_claim_path())
    assert owners() == ["Ann"]


def test_a_wrong_or_old_link_claims_nothing():
    path = owner_claim_path()
    assert claim(path[:-3] + "/", "Cy").status_code == 404
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert claim(path, "Cy").status_code == 404
    assert not User.objects.exists()


def test_claims_at_the_same_moment_make_one_owner(transactional_db):
    at_once(*(partial(claim, owner_claim_path(), f"owner{number}") for number in range(4)))
    assert len(owners()) == User.objects.count() == 1
