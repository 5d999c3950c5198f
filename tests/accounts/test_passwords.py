import pytest
from django.contrib.auth import get_user
from django.test import Client

from tests import make
from tests.accounts.conftest import free_port, links_in
from tournament.actions.accounts import password_reset_path
from tournament.actions.addresses import change_email
from tournament.settings import accounts

NEW = {"password1": "a new long secret", "password2": "a new long secret"}


@pytest.fixture
def cy(db):
    return make.user("Cy", email="cy@example.org")


def ask_for_reset(email):
    return Client().post("/accounts/password/reset/", {"email": email}, follow=True)


def test_a_mailed_link_sets_a_new_password_once(inbox, client, cy):
    ask_for_reset("CY@example.org")
    [link] = links_in(inbox[0])
    client.post(client.get(link).url, NEW)
    assert get_user(client).check_password(NEW["password1"])
    assert "has been used" in Client().get(link).text


def test_someone_locked_out_by_others_guesses_is_shown_the_way_in(inbox, client, cy):
    for login in ["Cy", cy.email] * 10:
        Client().post("/accounts/login/", {"login": login, "password": "guess"})
    assert "reset link" in client.post("/accounts/login/", {"login": "Cy", "password": make.PASSWORD}).text
    ask_for_reset(cy.email)
    client.post(client.get(links_in(inbox[0])[0]).url, NEW)
    assert get_user(client) == cy


def test_the_link_names_the_public_address_whatever_host_was_asked(inbox, settings, cy):
    settings.PUBLIC_URL = "http://forecast.example.org"
    ask_for_reset(cy.email)
    assert links_in(inbox[0])[0].startswith("http://forecast.example.org/accounts/")


def test_an_unknown_former_or_passwordless_address_gets_the_same_page_and_no_mail(inbox, cy, ann):
    ask_for_reset(cy.email)
    change_email(cy, "new@example.org")
    change_email(ann, "ann@example.org")
    ann.set_unusable_password()
    ann.save()
    for address in ("nobody@example.org", "cy@example.org", "ann@example.org"):
        assert "Check your mail" in ask_for_reset(address).text
    assert len(inbox) == 1


def test_a_link_is_not_mailed_to_a_domain_that_only_looks_the_same_in_capitals(inbox, db):
    make.user("Di", email="Di@mail.example")
    ask_for_reset("di@ma\N{LATIN SMALL LETTER DOTLESS I}l.example")
    ask_for_reset("di@mail.example")
    assert inbox.recipients == ["di@mail.example"]


def test_a_mail_server_that_is_down_is_reported(inbox, settings, cy):
    settings.EMAIL_PORT = free_port()
    assert "could not be sent" in ask_for_reset(cy.email).text


def test_without_mail_the_page_says_whom_to_ask(cy, mailoutbox):
    make.user("olga@example.org", is_superuser=True, public_name="Dr Olga")
    page = ask_for_reset(cy.email).text
    assert "Dr Olga" in page
    assert "olga@" not in page
    assert mailoutbox == []
    assert "dummy" in accounts.EMAIL_BACKEND


def test_the_site_owners_link_works_for_an_account_with_no_address(client, ann):
    client.post(client.get(password_reset_path(ann)).url, NEW)
    assert get_user(client).check_password(NEW["password1"])


def test_changing_the_password_needs_the_old_one_and_signs_other_devices_out(client_of, ann):
    here, elsewhere = client_of(ann), client_of(ann)
    assert here.post("/accounts/password/change/", {"oldpassword": "wrong", **NEW}).status_code == 200
    assert here.post("/accounts/password/change/", {"oldpassword": make.PASSWORD, **NEW}).url == "/account/"
    assert (here.get("/account/").status_code, elsewhere.get("/account/").status_code) == (200, 302)
