"""Every other page, chart and API reply that people read."""

from functools import partial
from urllib.parse import urlencode

from django.urls import reverse

from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MS
from tests.benchmarks.timing import measure
from tests.benchmarks.visitors import Visitor, browser_of, script_of, shows
from tests.benchmarks.work.submitting import as_form
from tournament.actions.invitations import new_token, set_join_link
from tournament.actions.participants import save_participant
from tournament.charts.participant import FIGURES
from tournament.models import Participant

TARGET = 50 * MS


def run(contest):
    browser, script = browser_of(contest.member), script_of(contest.member)
    for work, address, text in _pages(contest):
        yield measure(work, partial(browser.get, address), shows(text)).within(TARGET)
    for work, address in _invitations(contest):
        yield measure(work, partial(Visitor().get, address), shows(contest.tournament.title)).within(TARGET)
    for work, address, text in _replies(contest):
        call = partial(script.get, f"/api/v1/tournaments{address}")
        yield measure(f"{work} (API)", call, shows(text)).within(TARGET)


def _pages(contest):
    home, title = f"/t/{SLUG}/", contest.tournament.title
    resolved, live = f"{home}q/{contest.last.key}/", f"{home}q/{contest.live.key}/"
    person = f"{home}p/{contest.entry.pk}/"
    return [
        ("Home", "/", title),
        ("Tournament", home, contest.live.text),
        ("Rules", f"{home}rules/", "brier"),
        ("Log", f"{home}log/", contest.last.text),
        ("Open question", live, contest.live.text),
        ("Resolved question", resolved, contest.last.text),
        ("Chart of the crowd", f"{resolved}crowd.svg", "<svg"),
        ("Chart of the spread", f"{resolved}spread.svg", "<svg"),
        ("Answer all", f"{home}answer/", contest.live.text),
        ("Participant", person, contest.entry.name),
        *((f"Participant's {chart} chart", f"{person}{chart}.svg", "<svg") for chart in FIGURES),
        ("Groups", f"{home}groups/", "Group 0"),
        ("Embedded leaderboard", f"{home}leaderboard/embed/", "Person "),
        ("Costs of a forecast", f"{live}costs/?{urlencode(as_form([contest.live]))}", "Your loss"),
        ("Calendar feed", f"{home}calendar.ics", contest.live.text),
        ("Losses", "/losses/", "Strictly proper"),
        ("Account", "/account/", title),
        ("Tokens", "/account/tokens/", "benchmark"),
    ]


def _invitations(contest):
    set_join_link(contest.tournament, wanted=True)
    invited = Participant(tournament=contest.tournament, name="Invited", claim_token=new_token())
    save_participant(invited)
    return [
        ("Join link", reverse("join", args=[contest.tournament.join_token])),
        ("Personal link", reverse("claim_entry", args=[invited.claim_token])),
    ]


def _replies(contest):
    live = f"/{SLUG}/questions/{contest.live.key}"
    return [
        ("Tournaments", "", SLUG),
        ("Open questions", f"/{SLUG}/questions?state=open", contest.live.text),
        ("All questions", f"/{SLUG}/questions", contest.last.text),
        ("One question", live, contest.live.text),
        ("Crowd", f"{live}/crowd", '"probabilities":{'),
        ("Own forecasts", f"/{SLUG}/forecasts", contest.live.key),
        ("Own history", f"{live}/forecasts", contest.live.key),
    ]
