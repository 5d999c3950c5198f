import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from tests import make
from tests.pages.reading import text_of
from tournament.limits import seconds_to_wait
from tournament.models import Forecast, Tournament
from tournament.pages.drafts import DRAFT_LIMITS

RAIN, ALL = "/t/spring/q/rain/", "/t/spring/answer/"
TYPED = {"chance/rain/": "73", "rationale": "Dark clouds"}


def sign_in(client, refused, user):
    return client.post(refused.url, {"login": user.username, "password": make.PASSWORD}, follow=True)


@pytest.mark.parametrize("page", [RAIN, ALL])
def test_what_was_typed_outlasts_an_expired_session_and_is_not_saved_unasked(rain, cup, ann, client, page):
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    Tournament.objects.update(visibility="private")
    back = sign_in(client, client.post(page, TYPED), ann)
    assert 'value="73"' in back.text and "not saved yet" in text_of(back)
    assert ("Dark clouds" in back.text) == (page == RAIN)
    assert not Forecast.objects.filter(question=rain).exists()
    assert 'value="73"' not in client.get(page, {"draft": 1}).text


def test_a_visitor_can_type_first_and_sign_up_afterwards(rain, client):
    sign_up = client.post(RAIN, TYPED | {"action": "sign-up"}).url
    assert sign_up.startswith("/accounts/signup/")
    back = client.post(sign_up, {"username": "cleo", "password1": make.PASSWORD}, follow=True)
    assert 'value="73"' in back.text


def test_the_next_person_at_the_computer_is_not_shown_a_draft(rain, ann, client):
    client.post(RAIN, TYPED)
    assert "Dark clouds" not in client.get(RAIN, {"draft": 1}).text
    client.force_login(ann)
    assert "Dark clouds" not in client.get(RAIN).text


def test_an_oversized_draft_is_not_kept(rain, client):
    assert "draft" not in client.post(RAIN, {"rationale": "x" * 200_000}).url
    assert "draft" not in client.session


def test_one_address_cannot_fill_the_database_with_drafts(rain, client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    for _ in range(DRAFT_LIMITS[60] - 1):
        seconds_to_wait("draft/60", "127.0.0.1", DRAFT_LIMITS[60])
    last, refused = (Client().post(RAIN, TYPED) for _ in range(2))
    assert (last.status_code, refused.status_code, Session.objects.count()) == (302, 429, 1)
    assert int(refused["Retry-After"]) > 0
    assert "draft" in client.post(RAIN, TYPED, REMOTE_ADDR="192.0.2.1").url
