"""Taking forecasts. Each run says something new, since a repeat would store nothing."""

from collections import defaultdict
from itertools import count, cycle
from urllib.parse import urlencode

from django.db.models import Max

from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MS
from tests.benchmarks.timing import measure
from tests.benchmarks.visitors import browser_of, script_of
from tournament.models import Forecast, User

API = f"/api/v1/tournaments/{SLUG}/forecasts"
ONE = {"seconds": 5 * MS, "queries": 8}
PERCENTAGES = defaultdict(lambda: cycle(whole + 0.25 for whole in range(99)))  # Unlike any seeded value.


def run(contest):
    script, browser = script_of(contest.member), browser_of(contest.member)
    live, hundred = [contest.live], contest.add_questions("open", 100)
    page, newcomers = f"/t/{SLUG}/q/{contest.live.key}/", count()

    def new_account():
        return script_of(User.objects.create_user(f"newcomer{next(newcomers)}"))

    def by_api(visitor, questions):
        body = as_json(questions)
        return lambda: visitor.send_json("POST", API, body).status == 200

    def by_form(address, questions):
        body = urlencode(as_form(questions))
        return lambda: browser.post(address, body, "application/x-www-form-urlencoded").status == 302

    yield _submitting("One forecast (API)", 1, lambda: by_api(script, live)).within(**ONE)
    yield _submitting("One forecast (browser)", 1, lambda: by_form(page, live)).within(**ONE)
    yield _submitting("A first forecast, which joins (API)", 1, lambda: by_api(new_account(), live)).within(
        **ONE
    )
    yield _submitting("100 forecasts (API)", 100, lambda: by_api(script, hundred)).within(30 * MS)
    yield _submitting("100 forecasts (browser)", 100, lambda: by_form(f"/t/{SLUG}/answer/", hundred)).within(
        30 * MS
    )


def as_json(questions):
    items = [{"question": each.key, "probabilities": _chances(each, 100)} for each in questions]
    return {"forecasts": items}


def as_form(questions):
    return {
        f"chance/{each.key}/{'' if each.is_binary else label}": chance
        for each in questions
        for label, chance in _chances(each, 1).items()
        if label == "Yes" or not each.is_binary
    }


def newest_id():
    return Forecast.objects.aggregate(newest=Max("pk"))["newest"]


def _chances(question, divisor):
    first = next(PERCENTAGES[question.key])
    values = [first, 100 - first] + [0] * (len(question.outcomes) - 2)
    return {label: value / divisor for label, value in zip(question.outcomes, values, strict=True)}


def _submitting(work, rows, prepare):
    """`prepare` gives the call to time, which says whether the reply was a success."""
    state = {}
    return measure(
        work,
        lambda: state["send"](),
        lambda accepted: accepted and Forecast.objects.filter(pk__gt=state["newest"]).count() == rows,
        before=lambda: state.update(send=prepare(), newest=newest_id()),
    )
