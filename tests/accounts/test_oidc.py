"""Against a real OpenID provider on loopback."""

import re
import runpy
from datetime import timedelta

import pytest
import requests
import time_machine
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from tests import make
from tests.accounts.conftest import free_port
from tournament.actions.addresses import confirmed_users
from tournament.actions.owners import owner_claim_path
from tournament.actions.participants import join
from tournament.actions.reminders import due_reminders
from tournament.actions.tokens import create_token
from tournament.models import User
from tournament.settings import accounts

LOGIN = "/accounts/oidc/sso/login/"
pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def issuer():
    with pytest.importorskip("oidc_provider_mock").run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def configure(monkeypatch, settings, issuer):
    """Sets the provider up from the environment, as an operator does."""

    def configured(**changes):
        values = {"URL": issuer, "CLIENT_ID": "candor", "SECRET": "$ecret", "NAME": "Acme", **changes}
        for name, value in values.items():
            monkeypatch.setenv(f"CANDOR_OIDC_{name}", value)
        for name, value in runpy.run_path(accounts.__file__).items():
            if name.startswith("SOCIALACCOUNT_"):
                setattr(settings, name, value)

    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    configured()
    return configured


@pytest.fixture
def through_provider(configure, issuer):
    def returned(client, subject, query="", **claims):
        requests.put(f"{issuer}/users/{subject}", json=claims, timeout=20).raise_for_status()
        consent = client.post(LOGIN + query).url
        back = requests.post(consent, {"sub": subject}, allow_redirects=False, timeout=20)
        return client.get(back.headers["Location"])

    return returned


def test_a_newcomer_chooses_a_name_returns_to_their_page_and_is_known_next_time(client, through_provider):
    claims = {"email": "ann.lee@acme.example", "name": "Ann Lee", "preferred_username": "ann.lee"}
    session = client.session
    session["typed"] = "70"
    session.save()
    form = through_provider(client, "17", "?next=/t/spring/%3Fdraft", **claims).url
    assert "required" in client.post(form, {"public_name": ""}).text
    assert client.post(form, {"public_name": "Owl", "email": claims["email"]}).url == "/t/spring/?draft"
    assert client.session["typed"] == "70"
    through_provider(again := Client(), "17", **claims)
    user = get_user(again)
    assert (user, user.display_name, user.email) == (User.objects.get(), "Owl", "ann.lee@acme.example")
    assert "ann" not in user.username
    assert again.get("/accounts/password/change/").url == "/account/"


@pytest.mark.parametrize("verified", [False, True])
def test_a_matching_address_never_opens_an_existing_account(client, through_provider, verified):
    owner = make.user("Olga", email="olga@acme.example", is_superuser=True)
    EmailAddress.objects.create(user=owner, email=owner.email, verified=True)
    form = through_provider(client, "66", email=owner.email, email_verified=verified).url
    assert "already has that address" in client.post(form, {"public_name": "O", "email": owner.email}).text
    assert not get_user(client).is_authenticated
    client.post(form, {"public_name": "O"})
    assert (get_user(client).is_superuser, get_user(client).email) == (False, "")


def test_an_address_that_someone_else_only_typed_goes_to_whom_the_provider_names(client, through_provider):
    email = "olga@acme.example"
    Client().post("/accounts/signup/", {"username": "Squatter", "password1": make.PASSWORD, "email": email})
    form = through_provider(client, "66", email=email, email_verified=True).url
    client.post(form, {"public_name": "Olga", "email": email})
    assert confirmed_users().get().display_name == "Olga"


def test_an_address_counts_as_confirmed_only_if_the_provider_vouches_for_it(through_provider):
    for subject, verified, typed in [("a", True, "a"), ("b", False, "b"), ("c", True, "boss")]:
        form = through_provider(
            client := Client(), subject, email=f"{subject}@acme.example", email_verified=verified
        ).url
        client.post(form, {"public_name": subject, "email": f"{typed}@acme.example"})
    assert EmailAddress.objects.get(verified=True).email == "a@acme.example"


def test_an_existing_account_can_connect_the_provider(client_of, ann, through_provider):
    assert through_provider(client_of(ann), "18", "?process=connect").url == "/account/"
    through_provider(later := Client(), "18")
    assert get_user(later) == ann


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def works(token):
    return (
        Client().get("/api/v1/tournaments", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    )


@pytest.fixture
def employee(client, through_provider):
    form = through_provider(client, "17", email="eve@acme.example", email_verified=True).url
    client.post(form, {"public_name": "Eve", "email": "eve@acme.example"})
    return get_user(client)


def test_a_session_from_the_provider_ends_after_twelve_hours_however_busy(client, employee, through_provider):
    through_provider(returning := Client(), "17")
    with later(hours=11):
        client.session.save()
        assert [each.get("/account/").status_code for each in (client, returning)] == [200, 200]
    with later(hours=13):
        assert [each.get("/account/").status_code for each in (client, returning)] == [302, 302]


def test_tokens_pause_a_week_after_the_provider_last_let_their_owner_in(employee, through_provider):
    token = create_token(employee, "bot")
    with later(days=6):
        assert works(token)
    with later(days=8):
        assert not works(token)
        through_provider(Client(), "17")
        assert works(token)


def test_a_password_keeps_tokens_alive_only_while_it_can_sign_in(client_of, ann, through_provider, configure):
    through_provider(client_of(ann), "18", "?process=connect")
    anns, bots = create_token(ann, "script"), create_token(User.objects.create_user("bot"), "script")
    with later(days=8):
        assert (works(anns), works(bots)) == (True, True)
        configure(ONLY="true")
        assert (works(anns), works(bots)) == (False, True)


def test_private_questions_stop_reaching_a_leaver_by_calendar_and_by_mail(client, employee):
    for visibility in ("private", "public"):
        join(tournament := make.tournament(visibility, visibility=visibility), employee)
        make.question(tournament, visibility, closes=timezone.now() + timedelta(days=40))
    [feed] = re.findall(r"/t/private/calendar.ics\?key=[-\w]+", client.get("/account/").text)
    for days, status, reminded in [(29, 200, ["private", "public"]), (31, 404, ["public"])]:
        with later(days=days):
            [due] = due_reminders(timedelta(days=20))
            assert [question.key for _, question in due.questions] == reminded
            assert Client().get(feed).status_code == status


def test_with_only_the_provider_passwords_open_nothing(client, configure, ann):
    configure(ONLY="true")
    page = client.get("/accounts/signup/?next=/t/spring/", follow=True).text
    assert "Continue with Acme" in page
    assert "next=%2Ft%2Fspring%2F" in page
    assert 'type="password"' not in page
    client.post("/accounts/signup/", {"username": "Cy", "password1": make.PASSWORD})
    client.post("/accounts/login/", {"login": "Ann", "password": make.PASSWORD})
    client.post("/admin/login/", {"username": "Ann", "password": make.PASSWORD})
    assert not get_user(client).is_authenticated
    assert User.objects.get() == ann


def test_with_only_the_provider_the_site_is_claimed_through_it(client, configure, through_provider):
    configure(ONLY="true")
    query = client.get(owner_claim_path()).url.removeprefix("/accounts/login/")
    claim = client.post(through_provider(client, "1", query).url, {"public_name": "Olga"}).url
    client.post(claim)
    assert get_user(client).is_superuser


def test_a_provider_that_is_down_is_named_as_the_cause(client, configure):
    configure(URL=f"http://127.0.0.1:{free_port()}")
    assert "could not be reached" in client.post(LOGIN).text


def test_a_reply_that_was_not_asked_for_signs_nobody_in(client, configure):
    assert "did not work" in client.get(f"{LOGIN}callback/?code=1&state=2").text
    assert not get_user(client).is_authenticated


@pytest.mark.parametrize("changes", [{"CLIENT_ID": ""}, {"URL": "", "ONLY": "true"}])
def test_half_a_configuration_is_refused(configure, changes):
    with pytest.raises(ImproperlyConfigured, match=f"CANDOR_OIDC_{next(iter(changes))}"):
        configure(**changes)
