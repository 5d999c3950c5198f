"""The admin's lists and forms."""

from functools import partial

from django.urls import reverse

from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MS
from tests.benchmarks.timing import measure
from tests.benchmarks.visitors import browser_of, shows
from tournament.admin.base import list_url, page_url

LIST, PAGE = 150 * MS, 50 * MS


def run(contest):
    organiser = browser_of(contest.organiser)
    for target, pages in [(LIST, _lists(contest)), (PAGE, _pages(contest))]:
        for work, address, text in pages:
            yield measure(f"Admin: {work}", partial(organiser.get, address), shows(text)).within(target)
    accounts = partial(browser_of(contest.owner).get, list_url("user"))
    yield measure("Admin: list of accounts", accounts, shows("person")).within(LIST)
    rules = {"loss": "brier-sum", "skips": "field", "coverage": 80}
    preview = partial(organiser.send_form, reverse("admin:rules", args=[SLUG]), rules)
    yield measure("Admin: preview of a change of rules", preview, shows("How the ranks would move"))


def _lists(contest):
    people = partial(list_url, "participant", tournament=SLUG)
    return [
        ("list of tournaments", list_url("tournament"), contest.tournament.title),
        ("list of questions", list_url("question", tournament=SLUG), "Will event"),
        ("list of participants", people(), "Person "),
        ("search of participants", people(q=contest.entry.name), "Person "),
        ("list of who has not answered", people(unanswered=contest.live.pk), contest.tournament.title),
        ("list of a question's forecasts", list_url("forecast", question=contest.last.pk), "Person "),
        ("list of a person's forecasts", list_url("forecast", participant=contest.entry.pk), "Will event"),
        ("list of who has open questions left", people(unanswered="open"), contest.tournament.title),
        ("list of the newest forecasts", list_url("forecast", tournament=SLUG), "Person "),
        ("list of losses", reverse("admin:scoring_loss_changelist"), "spherical"),
        ("roster", reverse("admin:roster", args=[SLUG]), "<form"),
    ]


def _pages(contest):
    title = contest.tournament.title
    return [
        ("home", reverse("admin:index"), title),
        *(
            (name, reverse(f"admin:{name}", args=[SLUG]), title)
            for name in ("hub", "rules", "import", "export", "organisers")
        ),
        ("form to copy", page_url(contest.tournament, "copy"), title),
        ("form for a question", page_url(contest.last, "change"), contest.last.text),
        ("form to resolve", page_url(contest.live, "resolve"), contest.live.text),
        ("form for a participant", page_url(contest.entry, "change"), contest.entry.name),
    ]
