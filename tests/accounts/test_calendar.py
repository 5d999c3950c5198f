import re
from datetime import timedelta

import pytest
from django.utils import timezone
from icalendar import Calendar

from tests import make
from tournament.actions.participants import join
from tournament.actions.resolutions import close_early
from tournament.models import Tournament

FEED = "/t/spring/calendar.ics"


@pytest.fixture
def deadline():
    return timezone.now().replace(microsecond=0) + timedelta(days=2)


def events(reply):
    return Calendar.from_ical(reply.content).events


def test_the_feed_has_each_visible_deadline_and_text_stays_text(
    tournament, rain, deadline, organiser, client_of
):
    make.question(tournament, "odd", text="Tea, or; café?\r\nEND:VEVENT\rBEGIN:VEVENT", closes=deadline)
    make.question(tournament, "draft", closes=deadline, draft=True)
    make.question(tournament, "unopened", closes=deadline, opens=deadline - timedelta(days=1))
    [event] = events(client_of(organiser).get(FEED))
    assert event["summary"] == "Closes: Tea, or; café? END:VEVENT BEGIN:VEVENT"
    assert (event.start, event["url"]) == (deadline, "http://testserver/t/spring/q/odd/")


def test_an_early_close_moves_the_same_event(tournament, deadline, client):
    question = make.question(tournament, "soon", closes=deadline)
    [before] = events(client.get(FEED))
    close_early(question, None)
    [after] = events(client.get(FEED))
    assert after["uid"] == before["uid"]
    assert after.start <= timezone.now()


@pytest.fixture
def secret_feed(tournament, deadline, ann, client_of):
    make.question(tournament, "soon", closes=deadline)
    Tournament.objects.update(visibility="private")
    join(tournament, ann)
    return re.search(r'value="(http[^"]+\.ics[^"]*)', client_of(ann).get("/account/").text)[1]


def test_a_private_feed_opens_only_with_a_members_own_key(secret_feed, client, ann):
    join(make.tournament("autumn", visibility="private"), ann)
    assert len(events(client.get(secret_feed))) == 1
    for wrong in (
        FEED,
        secret_feed[:-1],
        secret_feed.replace("spring", "autumn"),
        f"{FEED}?key={'9' * 5000}",
    ):
        assert client.get(wrong).status_code == 404


def test_the_key_stops_with_membership(secret_feed, client, ann):
    ann.entries.all().delete()
    assert client.get(secret_feed).status_code == 404


def test_the_key_stops_with_a_new_password(secret_feed, client, ann):
    ann.set_password("another long secret")
    ann.save()
    assert client.get(secret_feed).status_code == 404
