from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import numpy as np
import pytest
from django.contrib.auth.models import AnonymousUser

from tests import make
from tests.pages.playing import entrants, give
from tests.pages.reading import text_of
from tournament.actions.resolutions import close_early, reopen, resolve
from tournament.actions.rules import disqualify, reinstate
from tournament.clock import to_micros
from tournament.models import Participant, Rationale, Tournament
from tournament.queries.crowd import visible_crowd
from tournament.visibility import viewer_of

RAIN = "/t/spring/q/rain/"
START = datetime(2020, 1, 1, tzinfo=UTC)


def hours(*counts):
    return [to_micros(START + timedelta(hours=count)) for count in counts]


def crowd(key="rain", user=None):
    viewer = viewer_of(user or AnonymousUser(), "spring")
    return visible_crowd(viewer, viewer.question(key))


@pytest.fixture
def six(tournament, rain):
    people = entrants(tournament, 6)
    give(rain, people, [0.1, 0.2, 0.3, 0.4, 0.5, 0.9], hours(*range(6)))
    return people


def test_by_default_nobody_sees_anything_before_the_close(client_of, six, rain, organiser, bob):
    make.forecast(bob, rain, 0.37, "Clouds in the west")
    client = client_of(organiser)
    page = text_of(client.get(RAIN, {"rationales": 1}))
    assert not any(secret in page for secret in ("37%", "39.6%", "Clouds", "Bob"))
    assert [client.get(RAIN + image).status_code for image in ("crowd.svg", "spread.svg")] == [404, 404]


def test_a_live_crowd_is_a_mean_and_nothing_more(client, six, rain):
    Tournament.objects.update(crowd_display="always")
    page = text_of(client.get(RAIN))
    assert "Yes 30% The mean of 5 forecasts" in page and "Person" not in page
    give(rain, six[:4], [0.5] * 4, hours(6, 7, 8, 9))
    assert [client.get(RAIN + image).status_code for image in ("crowd.svg", "spread.svg")] == [200, 404]


def test_moments_with_under_five_forecasts_are_hidden_until_the_close(six, rain):
    Tournament.objects.update(crowd_display="always")
    assert crowd().means[:, 1] == pytest.approx([0.3])
    close_early(rain, None)
    assert crowd().means[:, 1] == pytest.approx([0.1, 0.15, 0.2, 0.25, 0.3, 0.4])
    reopen(rain, None, None)
    assert crowd().means[:, 1] == pytest.approx([0.3])


def test_a_live_crowd_moves_only_when_five_people_stand_differently(six, rain):
    Tournament.objects.update(crowd_display="always")
    give(rain, six[:1] * 5, [0.2, 0.3, 0.4, 0.5, 0.6], hours(*range(6, 11)))  # One person, five times.
    give(rain, six[1:2] * 2, [0.8, 0.2], hours(11, 12))  # There and back.
    give(rain, six[2:4], [None, 0.5], hours(13, 14))
    assert (crowd().times.tolist(), crowd().probabilities[1]) == (hours(4), pytest.approx(0.3))
    give(rain, six[4:5], [0.8], hours(15))
    assert crowd().times.tolist() == hours(4, 15)
    assert crowd().means[:, 1] == pytest.approx([0.3, (0.6 + 0.2 + 0.5 + 0.8 + 0.9) / 5])


def test_no_step_of_a_live_crowd_has_under_five_forecasts(six, rain):
    Tournament.objects.update(crowd_display="always")
    give(rain, six[:5], [None] * 5, hours(*range(6, 11)))
    give(rain, six[:4], [0.6] * 4, hours(*range(11, 15)))
    assert crowd().counts.tolist() == [5, 5]


def test_the_withdrawn_and_the_disqualified_do_not_make_up_the_five(client, six, rain):
    Tournament.objects.update(crowd_display="always")
    disqualify(six[5], None, "Two accounts")
    assert crowd().probabilities == pytest.approx([0.7, 0.3])
    give(rain, six[:1], [None], hours(9))
    assert crowd() is None
    assert "appears once 5 people" in text_of(client.get(RAIN))


def test_a_disqualification_waits_for_a_step_like_any_other_change(six, rain, tournament):
    """Taken out at once, a watcher's own second account would give away the number that replaced it."""
    Tournament.objects.update(crowd_display="always")
    disqualify(six[0], None, "Two accounts")
    assert crowd().means[:, 1] == pytest.approx([0.3])
    give(rain, six[1:4], [0.6] * 3, [to_micros(datetime.now(UTC))] * 3)
    stepped = [0.3, (0.6 * 3 + 0.5 + 0.9) / 5]
    assert crowd().means[:, 1] == pytest.approx(stepped)
    reinstate(six[0], None, "A mistake")
    assert crowd().means[:, 1] == pytest.approx(stepped)
    give(rain, six[1:5], [0.2] * 4, [to_micros(datetime.now(UTC))] * 4)
    assert crowd().means[:, 1] == pytest.approx([*stepped, (0.1 + 0.2 * 4 + 0.9) / 6])


def test_an_entry_that_arrived_disqualified_is_never_in_the_live_crowd(six, rain):
    Tournament.objects.update(crowd_display="always")
    Participant.objects.filter(pk=six[0].pk).update(disqualified=True)
    assert crowd().means[:, 1] == pytest.approx([0.46])


def test_after_answering_means_having_a_forecast_standing(client, client_of, six, rain, ann):
    Tournament.objects.update(crowd_display="after_answer")
    assert crowd(user=ann) is None
    make.forecast(ann, rain, 0.4)
    give(rain, six[:3], [0.5] * 3, hours(6, 7, 8))
    assert client_of(ann).get(RAIN + "crowd.svg").status_code == 200
    assert client.get(RAIN + "crowd.svg").status_code == 404
    make.forecast(ann, rain, None)
    assert crowd(user=ann) is None


def test_the_crowd_on_five_outcomes_sums_to_1(tournament, ann, bob):
    question = make.question(tournament, "five", outcomes=[*"ABCDE"])
    make.forecast(ann, question, [0.2, 0.2, 0.2, 0.2, 0.18])
    make.forecast(bob, question, [0.62, 0.1, 0.1, 0.1, 0.1])
    close_early(question, None)
    assert crowd("five").means.sum(axis=1) == pytest.approx(1, abs=1e-11)


def test_a_long_history_is_thinned_but_ends_on_the_newest_forecast(tournament, rain):
    give(rain, entrants(tournament, 1) * 1000, np.arange(1000) / 1000, hours(*range(1000)))
    close_early(rain, None)
    assert (len(crowd().times), crowd().probabilities[1]) == (200, pytest.approx(0.999))


def test_forecasts_without_times_have_a_crowd_but_no_history(client, tournament, rain):
    give(rain, entrants(tournament, 2), [0.2, 0.6])
    close_early(rain, None)
    page = text_of(client.get(RAIN))
    assert "Yes 40%" in page and "Over time" not in page


def test_a_question_that_nobody_answered_says_so(client, rain):
    resolve(rain, None, "No")
    assert "No forecast was standing" in text_of(client.get(RAIN))


def test_once_resolved_everyone_is_listed_by_loss(client_of, worked, ann):
    page = text_of(client_of(ann).get(RAIN))
    assert "Bob 90% Yes 0.0100 Ann 70% Yes 0.0900" in page
    assert "The crowd's loss 0.0400" in page


def test_late_is_told_apart_from_withdrawn(client, tournament, rain):
    people = entrants(tournament, 3)
    give(rain, [people[k] for k in (0, 0, 1, 1, 2)], [0.6, 1, 0.5, None, 1], hours(0, 5, 0, 1, 5))
    resolve(rain, None, "Yes", START + timedelta(hours=3))
    listed = "Person 0 60% Yes late update not scored 0.1600 Person 1 withdrawn – Person 2 late –"
    assert listed in text_of(client.get(RAIN))


def test_the_spread_counts_each_forecast_once(client, tournament, rain):
    give(rain, entrants(tournament, 30), [0, 0.1, 0.5, 1, 0.3] * 6)
    close_early(rain, None)
    section = client.get(RAIN, {"page": 2}).context["crowd"]
    assert [int(row[1]) for row in section["spread"].rows] == [6, 6, 0, 6, 0, 6, 0, 0, 0, 6]
    assert len(section["answers"]) == 5


def test_rationales_show_after_the_close_as_text_unless_hidden(client, six, rain, ann, bob):
    make.forecast(ann, rain, 0.7, "**Clouds** <script>alert(1)</script>")
    make.forecast(bob, rain, 0.2, "Something rude")
    close_early(rain, None)
    assert "Something rude" in client.get(RAIN).text
    Rationale.objects.filter(text="Something rude").update(hidden=True)
    response = client.get(RAIN, {"rationales": 1})
    assert "<strong>Clouds</strong> &lt;script&gt;" in response.text
    assert "rude" not in client.get(RAIN).text
    assert [answer.participant.name for answer, _ in response.context["crowd"]["answers"]] == ["Ann"]


def test_a_chart_is_private_revalidated_and_free_of_users_text(client, tournament, ann, bob):
    question = make.question(tournament, "odd", outcomes=["<script>x</script>", "B & C", "D"])
    make.forecast(ann, question, [0.5, 0.3, 0.2])
    make.forecast(bob, question, [0.4, 0.3, 0.3])
    close_early(question, None)
    url = "/t/spring/q/odd/crowd.svg"
    response = client.get(url)
    assert ElementTree.fromstring(response.content).tag.endswith("svg")
    assert "script" not in response.text and "<script>x" not in client.get("/t/spring/q/odd/").text
    assert response["Cache-Control"] == "private, no-cache"
    assert "default-src 'none'" in response["Content-Security-Policy"]
    assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 304
    Tournament.objects.update(visibility="private")
    assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 404


def test_forecasts_from_before_the_opening_stand_from_it(tournament):
    question = make.question(tournament, "early", opens=START + timedelta(hours=2))
    give(question, entrants(tournament, 3), [0.2, 0.4, 0.9], hours(0, 1, 3))
    close_early(question, None)
    assert crowd("early").times.tolist() == hours(2, 3)
    assert crowd("early").means[:, 1] == pytest.approx([0.3, 0.5])


def test_organisers_are_led_to_where_a_rationale_is_hidden(client_of, rain, organiser, ann):
    make.forecast(ann, rain, 0.7, "Clouds")
    close_early(rain, None)
    url = f"/admin/tournament/forecast/?question={rain.pk}"
    assert url in client_of(organiser).get(RAIN).text and url not in client_of(ann).get(RAIN).text
    assert "Clouds" in client_of(organiser).get(url).text


def test_the_whole_crowd_shows_once_the_deadline_passes(tournament, monkeypatch):
    Tournament.objects.update(crowd_display="always")
    question = make.question(tournament, "soon", closes=datetime(2099, 1, 1, tzinfo=UTC))
    give(question, entrants(tournament, 6), [0.5] * 6, hours(*range(6)))
    assert crowd("soon").forecasters == 5
    monkeypatch.setattr("django.utils.timezone.now", lambda: question.closes)
    assert crowd("soon").forecasters == 6


def test_late_forecasts_are_no_part_of_the_crowd(six, rain):
    resolve(rain, None, "Yes", START + timedelta(hours=2))
    assert (crowd().forecasters, crowd().probabilities[1]) == (2, pytest.approx(0.15))


def test_the_disqualified_and_their_reasoning_are_not_listed(client, rain, ann, bob):
    make.forecast(ann, rain, 0.7)
    make.forecast(bob, rain, 0.2, "Clouds")
    close_early(rain, None)
    disqualify(bob.entries.get(), None, "Two accounts")
    page = text_of(client.get(RAIN))
    assert "Ann 70%" in page and "Bob" not in page and "With reasoning" not in page
