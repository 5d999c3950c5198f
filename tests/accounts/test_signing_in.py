from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from tests import make
from tests.accounts.conftest import at_once
from tournament.models import User

pytestmark = pytest.mark.django_db


def sign_up(client, username, query="", **fields):
    return client.post(
        f"/accounts/signup/{query}", {"username": username, "password1": make.PASSWORD, **fields}
    )


def known_browser(login):
    (client := Client()).post("/accounts/login/", {"login": login, "password": make.PASSWORD})
    client.post("/accounts/logout/")
    return client


def signs_in(login, password=make.PASSWORD, client=None, **request):
    client = client or Client()
    client.post("/accounts/login/", {"login": login, "password": password}, **request)
    return get_user(client).is_authenticated


def test_signing_up_takes_a_username_and_password_and_returns_to_the_page(client, mailoutbox):
    assert sign_up(client, "Ann", "?next=/t/spring/").url == "/t/spring/"
    assert get_user(client).display_name == "Ann"
    assert mailoutbox == []


@pytest.mark.parametrize("mail", [False, True])
def test_the_form_promises_reminders_only_where_there_is_mail(client, settings, mail):
    settings.MAIL_ENABLED = mail
    assert ("For reminders" in client.get("/accounts/signup/").text) == mail


def test_signing_up_never_returns_to_another_site(client):
    assert sign_up(client, "Ann", "?next=https://example.org/").url == "/"


def test_the_way_back_survives_switching_from_sign_in_to_sign_up(client):
    page = client.get("/accounts/login/?next=/t/spring/").text
    assert '<a href="/accounts/signup/?next=/t/spring/">Create an account' in page


def test_an_address_typed_as_a_username_is_not_a_public_name(client):
    sign_up(client, "ann@example.org")
    assert "example" not in get_user(client).display_name


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"password1": "short"}, "too short"),
        ({"password1": "password123"}, "too common"),
        ({"username": "BOB"}, "username is taken"),
        ({"username": "Cy Lee"}, "underscores, and no spaces"),
        ({"email": "cy"}, "valid email"),
    ],
)
def test_a_bad_sign_up_names_the_cause(client, bob, fields, cause):
    assert cause in sign_up(client, **{"username": "Cy", **fields}).text
    assert User.objects.count() == 1


def test_either_the_username_or_the_address_signs_in(client):
    sign_up(client, "Ann", email="Ann@example.org")
    assert signs_in("ann")
    assert signs_in("ANN@example.org")
    assert not signs_in("Ann", "wrong")


@pytest.mark.slow
def test_a_class_behind_one_address_signs_up_and_in_within_a_minute(client):
    with time_machine.travel(timezone.now(), tick=False):
        for name in (f"student{number}" for number in range(300)):
            assert sign_up(client, name).status_code == 302
            client.cookies.clear()
            assert client.post("/accounts/login/", {"login": name, "password": make.PASSWORD}).url == "/"
            client.cookies.clear()
    assert User.objects.count() == 300


def test_a_sign_up_sent_twice_at_once_makes_one_account(transactional_db):
    replies = at_once(*[lambda: sign_up(Client(), "Ann")] * 3)
    assert sorted(reply.status_code for reply in replies) == [200, 200, 302]


def test_guessing_one_password_is_stopped_from_any_address_and_spares_the_others(ann, bob):
    for number in range(10):
        signs_in("aNN", f"guess {number}", REMOTE_ADDR=f"192.0.2.{number}")
    assert not signs_in("Ann")
    assert signs_in("Bob")
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert signs_in("Ann")


def test_other_peoples_guesses_do_not_lock_out_a_browser_that_has_signed_in_before(ann, bob):
    anns, bobs = known_browser("Ann"), known_browser("Bob")
    for _ in range(10):
        signs_in("Ann", "guess")
    assert not signs_in("Ann", client=bobs)
    assert signs_in("ann", client=anns)


def test_a_new_password_makes_every_browser_a_stranger_again(ann):
    browser = known_browser("Ann")
    ann.set_password("a new long phrase")
    ann.save()
    for _ in range(10):
        signs_in("Ann", "guess")
    assert not signs_in("Ann", "a new long phrase", browser)


def test_a_known_browser_has_only_ten_guesses_too(ann):
    browser = known_browser("Ann")
    for _ in range(10):
        signs_in("Ann", "guess", browser)
    assert not signs_in("Ann", client=browser)


def test_naming_an_account_after_someones_address_earns_no_more_guesses():
    make.user("ann@example.org")
    browser = known_browser("ann@example.org")
    User.objects.create_user("Ann", "ann@example.org", "her own password")
    for _ in range(10):
        signs_in("ann@example.org", "guess")
    assert not signs_in("ann@example.org", "her own password", browser)
    assert not signs_in("ann@example.org", client=browser)


@pytest.mark.parametrize(("username", "email"), [("Twin", "ann@example.org"), ("ann@example.org", "")])
def test_a_guess_counts_even_if_it_opens_the_guessers_own_account_at_that_address(username, email):
    User.objects.create_user("Ann", "ann@example.org", "her own password")
    make.user(username, email=email)
    assert [signs_in("ann@example.org") for _ in range(11)] == [True] * 10 + [False]
    assert all(signs_in("Ann", "her own password") for _ in range(11))


def test_a_username_has_no_other_spelling_with_guesses_of_its_own():
    make.user("Émil")
    assert (signs_in("ÉMIL"), signs_in("Ém\N{LATIN SMALL LETTER DOTLESS I}l")) == (True, False)


def test_confirming_ones_own_password_tries_it_on_nobody_elses_account(client_of):
    make.user("Ann", email="ann@example.org")
    twin = make.user("ann@example.org")
    assert client_of(twin).post("/account/email/", {"password": make.PASSWORD}).url == "/account/"


@pytest.mark.parametrize("page", ["signup", "login"])
@pytest.mark.parametrize(
    ("proxies", "addresses", "status"),
    [
        (0, ["192.0.2.1", "192.0.2.2"], 429),
        (1, ["192.0.2.1", "192.0.2.2"], 200),
        (1, ["198.51.100.1, 192.0.2.1", "198.51.100.2, 192.0.2.1"], 429),
        (1, ["2001:db8::1", "2001:db8::2"], 429),
        (1, ["::ffff:192.0.2.1", "::ffff:192.0.2.2"], 200),
    ],
)
def test_only_a_trusted_proxy_says_whose_limit_is_used(client, settings, page, proxies, addresses, status):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT, settings.ADDRESS_LIMITS = proxies, {page: {60: 1}}
    with time_machine.travel(timezone.now(), tick=False):
        replies = [client.post(f"/accounts/{page}/", headers={"X-Forwarded-For": each}) for each in addresses]
    assert [reply.status_code for reply in replies] == [200, status]
