from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from tests import make
from tests.accounts.conftest import free_port, links_in
from tournament.actions.addresses import confirmed_users
from tournament.models import User

pytestmark = pytest.mark.django_db


def sign_up(client, username="Cy", password=make.PASSWORD):
    fields = {"username": username, "password1": password, "email": "Cy@example.org"}
    return client.post("/accounts/signup/", fields, follow=True)


def opened_by_address(password):
    (client := Client()).post("/accounts/login/", {"login": "cy@example.org", "password": password})
    return get_user(client).username


def change(client, email):
    return client.post("/account/email/", {"email": email, "password": make.PASSWORD})


def test_the_mailed_link_confirms_an_address_only_for_an_account_that_gave_it(inbox, client, client_of, ann):
    sign_up(client)
    [link] = links_in(inbox[0])
    assert "another address" in client_of(ann).get(link, follow=True).text
    assert "Not confirmed" in client.get("/account/").text
    assert not confirmed_users().exists()
    assert "Not confirmed" not in client.get(link, follow=True).text
    change(client, "cy@example.org")
    assert confirmed_users().get().username == "Cy"
    assert inbox.recipients == ["cy@example.org"]


def test_a_link_confirms_no_other_address_and_expires(inbox, client):
    sign_up(client)
    change(client, "new@example.org")
    client.get(links_in(inbox[0])[0])
    with time_machine.travel(timezone.now() + timedelta(days=4)):
        assert "expired" in client.get(links_in(inbox[1])[0], follow=True).text
    assert not confirmed_users().exists()
    client.get(links_in(inbox[1])[0])
    assert confirmed_users().get().email == "new@example.org"


def test_an_address_gets_three_links_a_day_whoever_asks(inbox, client, client_of, ann):
    with time_machine.travel(timezone.now(), tick=False):
        sign_up(client)
        for _ in range(3):
            client.post("/account/email/resend/")
        change(client, "")
        change(client_of(ann), "cy@example.org")
    assert len(inbox) == 3


def test_a_failing_mail_server_stops_nobody_from_signing_up(inbox, settings, client):
    settings.EMAIL_PORT = free_port()
    sign_up(client)
    assert "Not confirmed" in client.get("/account/").text
    assert User.objects.exists()


def test_typing_an_address_first_does_not_keep_its_owner_from_using_it(client, client_of, ann):
    sign_up(Client(), "Squatter", "some other phrase")
    sign_up(client, password="the owner's phrase")
    change(client_of(ann), "cy@example.org")
    assert User.objects.filter(email="cy@example.org").count() == 3
    assert opened_by_address("the owner's phrase") == "Cy"


def test_once_confirmed_an_address_is_of_no_use_to_any_other_account(inbox, client, client_of, ann):
    sign_up(squatter := Client(), "Squatter", "some other phrase")
    sign_up(client)
    client.get(link := links_in(inbox[1])[0])
    assert "Another account" in squatter.get(link, follow=True).text
    assert "Another account" in change(client_of(ann), "cy@example.org").text
    assert "already has that address" in sign_up(Client(), "Latecomer").text
    assert (opened_by_address(make.PASSWORD), opened_by_address("some other phrase")) == ("Cy", "")
    Client().post("/accounts/password/reset/", {"email": "cy@example.org"})
    [reset] = inbox[2:]
    assert "account, Cy." in reset.get_content()


def test_using_up_the_days_links_does_not_keep_the_owner_from_confirming(inbox, client):
    with time_machine.travel(timezone.now(), tick=False):
        sign_up(squatter := Client(), "Squatter")
        for _ in range(2):
            squatter.post("/account/email/resend/")
        assert "Use one of those" in sign_up(client).text
    client.get(links_in(inbox[0])[0])
    assert confirmed_users().get().username == "Cy"


def test_a_crowd_of_accounts_at_one_address_multiplies_neither_mails_nor_guesses(inbox):
    for number in range(8):
        User.objects.create_user(f"typist{number}", "cy@example.org", f"phrase {number}")
    Client().post("/accounts/password/reset/", {"email": "cy@example.org"})
    assert len(inbox) == 5
    assert (opened_by_address("phrase 4"), opened_by_address("phrase 5")) == ("typist4", "")
