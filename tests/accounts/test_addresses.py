from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests import make
from tests.accounts.conftest import free_port, links_in
from tournament.actions.addresses import confirmed_users
from tournament.models import User

pytestmark = pytest.mark.django_db


def sign_up(client):
    fields = {"username": "Cy", "password1": make.PASSWORD, "email": "Cy@example.org"}
    return client.post("/accounts/signup/", fields, follow=True)


def change(client, email):
    client.post("/account/email/", {"email": email, "password": make.PASSWORD})


def test_the_mailed_link_confirms_an_address_for_the_account_that_asked_alone(inbox, client, client_of, ann):
    sign_up(client)
    [link] = links_in(inbox[0])
    assert "another account" in client_of(ann).get(link, follow=True).text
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
