from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from tests import make
from tournament.actions.resolutions import close_early, resolve, settle
from tournament.models import Question

DAY_0 = datetime(2030, 1, 1, tzinfo=UTC)


def step(question, name):
    return f"tournament/question/{question.pk}/{name}/"


def stored(question):
    return Question.objects.get(pk=question.pk)


def test_resolving_an_open_question_needs_confirming(visit, tournament, rain, ann):
    make.forecast(ann, rain, 0.7)
    page = visit(step(rain, "resolve")).send(outcome="Yes")
    assert "still open" in page.errors["confirm"]
    assert stored(rain).state == "open"
    assert page.send(confirm="on").saved
    assert make.means(tournament) == {"Ann": pytest.approx(0.09)}


def test_resolving_a_question_that_nobody_answered_says_what_that_costs(client_of, organiser, rain, cup, ann):
    make.forecast(ann, rain, 0.7)
    pages = [client_of(organiser).get(f"/admin/{step(each, 'resolve')}").text for each in (rain, cup)]
    assert ["a skip for everyone" in page for page in pages] == [False, True]


def test_correcting_annulling_and_undoing_are_each_logged(visit, tournament, organiser, rain, ann):
    make.forecast(ann, rain, 0.8)
    resolve(rain, organiser, "Yes")
    visit(step(rain, "resolve")).send(outcome="No")
    assert make.means(tournament) == {"Ann": pytest.approx(0.64)}
    visit(step(rain, "annul")).send()
    assert (stored(rain).state, make.means(tournament)) == ("annulled", {})
    visit(step(rain, "undo")).send()
    assert stored(rain).state == "closed"
    assert [*tournament.log.values_list("kind", "actor")] == [
        (kind, organiser.pk) for kind in ("undone", "annulled", "corrected", "resolved")
    ]


@pytest.mark.parametrize(
    ("name", "state"), [("resolve", "resolved"), ("annul", "annulled"), ("undo", "closed")]
)
def test_a_stale_page_overrules_another_organiser_only_when_sent_again(visit, cup, name, state):
    close_early(cup, None)
    page = visit(step(cup, name))
    resolve(cup, None, "A")
    page = page.send(outcome="B")
    assert "just changed" in page.errors["__all__"]
    assert stored(cup).outcome == "A"
    assert page.send().saved
    assert stored(cup).state == state


def test_a_resolution_that_wins_the_race_for_the_lock_is_not_overruled_unseen(visit, cup, monkeypatch):
    close_early(cup, None)
    page = visit(step(cup, "resolve"))

    def overtaken(*arguments):
        monkeypatch.undo()
        resolve(cup, None, "A")
        return settle(*arguments)

    monkeypatch.setattr("tournament.actions.resolutions.settle", overtaken)
    page = page.send(outcome="B")
    assert "just changed" in page.errors["__all__"] and stored(cup).outcome == "A"
    assert page.send().saved and stored(cup).outcome == "B"


def test_a_resolution_sent_twice_is_logged_once(visit, tournament, rain):
    page = visit(step(rain, "resolve"))
    assert page.send(outcome="No", confirm="on").saved
    assert page.send(outcome="No", confirm="on").saved
    assert tournament.log.count() == 1


def test_an_early_cutoff_shows_what_it_costs_before_it_is_used(visit, tournament, ann):
    question = make.question(tournament, "by", timing="averaged", opens=DAY_0, closes=DAY_0 + timedelta(10))
    for day, chance in ((0, 0.6), (4, 0.9), (8.5, 1)):
        with time_machine.travel(DAY_0 + timedelta(day), tick=False):
            make.forecast(ann, question, chance)
    with time_machine.travel(DAY_0 + timedelta(9), tick=False):
        assert "last 10% of it" in visit(step(question, "close")).html
        page = visit(step(question, "resolve"))
        assert "last 10% of it" in page.html
        page = page.send(outcome="Yes", known_at="2030-01-09T00:00", confirm="on")
        assert "last 20% of it" in page.html
        assert "1 forecast was made from then on" in page.html
        assert stored(question).state == "open"
        assert page.send().saved
    assert make.means(tournament) == {"Ann": pytest.approx(0.118)}


def test_refusals_are_errors_on_the_form(visit, tournament, rain):
    future = visit(step(rain, "resolve")).send(outcome="Yes", confirm="on", known_at="2999-01-01T00:00")
    assert "future" in future.errors["known_at"]
    assert "nothing to undo" in visit(step(rain, "undo")).send().errors["__all__"]
    assert "Only a closed" in visit(step(rain, "reopen")).send().errors["__all__"]
    draft = make.question(tournament, "draft", draft=True)
    assert "not opened" in visit(step(draft, "resolve")).send(outcome="No").errors["__all__"]
    assert not tournament.log.exists()


def test_reopening_first_says_that_forecasts_have_been_visible(visit, rain):
    assert visit(step(rain, "close")).send().saved
    page = visit(step(rain, "reopen"))
    assert "have been visible" in page.html
    assert "has passed" in page.send(closes="2001-01-01T00:00").errors["__all__"]
    assert page.send(closes="2040-01-01T00:00").saved
    assert (stored(rain).state, stored(rain).closes.year) == ("open", 2040)


def test_an_averaged_question_reopens_with_its_planned_close(visit, tournament):
    now = timezone.now()
    question = make.question(tournament, "by", timing="averaged", opens=now, closes=now + timedelta(1))
    close_early(question, None)
    assert visit(step(question, "reopen")).send().saved
    assert (stored(question).state, stored(question).closes) == ("open", question.closes)


def test_an_outcome_is_chosen_by_its_name_and_none_is_preselected(client_of, organiser, rain, cup):
    for question, names in [(rain, ["Yes", "No"]), (cup, ["A", "B", "C"])]:
        form = client_of(organiser).get(f"/admin/{step(question, 'resolve')}").context["form"]
        assert [(option.choice_label, option.data["selected"]) for option in form["outcome"]] == [
            (name, False) for name in names
        ]
