import math
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.operations.seed import PEOPLE, QUESTIONS, RESPONSES
from tests.operations.traffic import Browser, all_at_once, assert_promise_kept, chance, stored_forecasts
from tournament.clock import to_micros

pytestmark = pytest.mark.slow


def closing_at(moment):
    return f"UPDATE tournament_question SET closes = '{moment:%Y-%m-%d %H:%M:%S.%f}' WHERE key = 'q0'"


def test_300_people_submit_around_a_close(site, people):
    assert people.forecast(0, 0) == 200
    close = datetime.now(UTC) + timedelta(seconds=5)
    site.query(closing_at(close))
    sent = {}

    def submit(person):
        time.sleep(max(0, close.timestamp() - 2 + 2.2 * person / PEOPLE - time.time()))
        sent[person] = datetime.now(UTC)
        people.forecast(person, 0)

    all_at_once(submit, range(1, PEOPLE))
    assert people.statuses() == {200, 422}
    assert {people.replies[person, 0] for person, moment in sent.items() if moment >= close} == {422}
    assert site.count(f"tournament_forecast WHERE at >= {to_micros(close)}") == 0
    assert_promise_kept(site, people)


def test_300_people_who_queue_past_the_close_are_on_time_and_pages_still_load(site, people):
    with site.writes_held_up() as database:
        replies = [people.send_without_waiting(person, 0) for person in range(PEOPLE)]
        assert {Browser(site.url).get("/t/race/leaderboard/").status_code for _ in range(10)} == {200}
        time.sleep(3)
        database.execute(closing_at(datetime.now(UTC)))
    for reply in replies:
        reply()
    assert len(people.acknowledged()) == PEOPLE
    assert_promise_kept(site, people)


def test_submissions_race_resolutions(site, people):
    with people.forecasting():
        for question in range(QUESTIONS // 2):
            people.wait_for(20)
            assert people.resolve(question) == 200
        people.wait_for(5, status=422)
    assert people.statuses() == {200, 422}
    assert_promise_kept(site, people)


def test_submissions_and_resolutions_race_a_rule_change(site, people):
    change = (
        "from scoring.models import Loss; from tournament.models import Tournament\n"
        "from tournament.actions.rules import change_rules\n"
        "for name in ['spherical', 'brier'] * 5 + ['spherical']:\n"
        "    change_rules(Tournament.objects.get(), None, Loss.objects.get(name=name), 'uniform', 80)"
    )

    def resolve_some():
        for question in range(4):
            people.wait_for(30)
            assert people.resolve(question) == 200

    with people.forecasting():
        all_at_once(lambda task: task(), [lambda: site.python(change), resolve_some])
    assert people.statuses() <= {200, 422}
    assert_promise_kept(site, people, loss=lambda miss: 1 - (1 - miss) / math.hypot(miss, 1 - miss))


def test_submissions_race_an_import(site, people):
    confirm = Browser(site.url).preview_import()
    with people.forecasting():
        people.wait_for(20)
        assert confirm() == 302
        people.wait_for(20)
    assert people.statuses() == {200}
    assert site.count("tournament_forecast WHERE imported") == RESPONSES
    assert_promise_kept(site, people)


def test_two_organisers_resolve_at_once(site, people):
    site.run("create_token", "p0", "--organises", "race")
    with people.forecasting():
        people.wait_for(240)
    # Different questions and, with opposite outcomes, the same ones.
    decisions = [(n, *who) for n in range(QUESTIONS) for who in [("Yes", "organiser"), ("No", "p0")]]
    assert set(all_at_once(lambda decision: people.resolve(*decision), decisions)) == {200}
    assert site.count("scoring_resolution") == QUESTIONS
    assert site.count("tournament_logentry WHERE kind = 'corrected'") == QUESTIONS
    assert_promise_kept(site, people)


def test_a_first_forecast_sent_many_times_at_once_is_stored_once(site, people):
    attempts = [(person, question) for person in range(10) for question in (0, 0, 0, 1, 1, 2)]
    assert set(all_at_once(lambda pair: people.forecast(*pair), attempts)) == {200}
    assert stored_forecasts(site) == set(attempts)

    browser, page = Browser(site.url), "/t/race/q/q0/"
    browser.sign_in("p10")
    form = {"chance/q0/": f"{100 * chance(10, 0):.1f}", **browser.form_token(page)}
    assert set(all_at_once(lambda _: browser.post(page, form).status_code, range(6))) == {200}
    assert stored_forecasts(site) == {*attempts, (10, 0)}
    assert site.count("tournament_participant") == 11
