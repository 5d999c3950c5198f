from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests import make
from tournament.actions.resolutions import close_early, reopen, resolve
from tournament.models import Question, Tournament

ADD = "tournament/question/add/?tournament=spring"


def edit(question):
    return f"tournament/question/{question.pk}/change/"


def stored(question):
    return Question.objects.get(pk=question.pk)


@pytest.fixture
def london(tournament):
    Tournament.objects.update(time_zone="Europe/London")


def test_a_text_and_a_timing_make_an_open_binary_question(visit):
    assert visit(ADD).send(text="Will it rain on Friday?", timing="final").saved
    question = Question.objects.get()
    assert (question.key, question.outcomes, question.state) == (
        "will-it-rain-on-friday",
        ["No", "Yes"],
        "open",
    )


def test_outcomes_are_typed_one_a_line(visit):
    visit(ADD).send(text="誰?", timing="final", outcomes=" A, B \r\n\r\nC\r\n")
    assert Question.objects.values_list("key", "outcomes").get() == ("q", ["A, B", "C"])


def test_a_closing_time_already_past_is_pointed_out_and_can_be_corrected(visit):
    page = visit(ADD).send(text="Rain?", timing="final", closes="2020-02-01T12:00")
    assert "nobody can answer it" in page.client.get(page.response.url).text
    page = visit(edit(Question.objects.get())).send(closes="2920-02-01T12:00")
    assert "nobody can answer it" not in page.client.get(page.response.url).text
    assert Question.objects.get().state == "open"


def test_no_timing_is_preselected_and_the_risk_of_final_is_stated(visit):
    page = visit(ADD)
    assert "switch at the last minute" in page.html
    assert page.send(text="Rain?").errors == {"timing": "Choose which forecasts count."}


@pytest.mark.parametrize(
    ("typed", "field", "cause"),
    [
        ({"outcomes": "A\na"}, "outcomes", "listed twice"),
        ({"outcomes": "A"}, "outcomes", "each on a line of its own"),
        ({"outcomes": "A\n\0"}, "outcomes", "Null"),
        ({"opens": "2040-02-01T10:00", "closes": "2040-01-01T10:00"}, "closes", "after it opens"),
        ({"timing": "averaged"}, "closes", "closing time"),
        ({"weight": "0"}, "weight", "positive"),
        ({"weight": "nan"}, "weight", "number"),
        ({"key": "a/b"}, "key", "slash"),
        ({"closes": "next week"}, "closes", "date and a time"),
        ({"closes": "0001-01-01T00:00"}, "closes", "year"),
        ({"closes": "2030-03-31T01:30"}, "closes", "There is no 01:30 that day in Europe/London"),
        ({"closes": "2030-10-27T01:30"}, "closes", "01:30 happens twice"),
    ],
)
def test_bad_input_is_named_and_kept_and_nothing_is_stored(visit, london, typed, field, cause):
    page = visit(ADD).send(**{"text": "Rain on Friday?", "timing": "final"} | typed)
    assert cause in page.errors[field]
    assert "Rain on Friday?" in page.html
    assert not Question.objects.exists()


def test_times_are_typed_and_shown_on_the_tournaments_clock(visit, london):
    visit(ADD).send(text="Rain?", timing="final", closes="2040-07-01T12:00")
    question = Question.objects.get()
    assert question.closes == datetime(2040, 7, 1, 11, tzinfo=UTC)
    html = visit(edit(question)).html
    assert 'value="2040-07-01T12:00"' in html
    assert "Closes (Europe/London time)" in html
    assert "1 Jul 2040, 12:00 BST" in visit("tournament/question/").html


def test_an_averaged_question_opens_at_once_unless_told_otherwise(visit):
    visit(ADD).send(text="By 2040?", timing="averaged", closes="2040-01-01T00:00")
    assert Question.objects.get().state == "open"


def test_a_form_sent_twice_adds_one_question(visit):
    page = visit(ADD)
    page.send(text="Rain?", timing="final")
    assert "already" in page.send(text="Rain?", timing="final").errors["text"]
    assert page.send(text="Rain!", timing="final").saved
    assert [*Question.objects.values_list("key", flat=True)] == ["rain", "rain-2"]


def test_untouched_times_keep_their_seconds_even_in_a_repeated_hour(visit, tournament, london, ann):
    opens, closes = datetime(2020, 10, 25, 1, 30, 5, 7, UTC), datetime(2040, 1, 1, 0, 0, 59, tzinfo=UTC)
    question = make.question(
        tournament, "by", timing="averaged", opens=opens, closes=closes, description="a\nb"
    )
    make.forecast(ann, question, 0.5)
    assert visit(edit(question)).send(text="Fixed?").saved
    question = stored(question)
    assert (question.text, question.opens, question.closes) == ("Fixed?", opens, closes)
    assert (question.timing, question.description) == ("averaged", "a\nb")


def test_a_stale_form_undoes_no_resolution(visit, rain, ann):
    page = visit(edit(rain))
    make.forecast(ann, rain, 0.7)
    resolve(rain, None, "Yes")
    assert page.send(text="Rain, really?").saved
    question = stored(rain)
    assert (question.text, question.outcome, question.forecast_count) == ("Rain, really?", "Yes", 1)


def test_a_stale_form_undoes_no_close_or_extension_even_after_an_error(visit, rain):
    page = visit(edit(rain)).send(weight="-1")
    close_early(rain, None)
    assert page.send(weight="2").saved
    assert stored(rain).state == "closed"
    later = timezone.now() + timedelta(days=3)
    reopen(rain, None, later)
    Question.objects.update(timing="averaged", opens=timezone.now())
    assert page.send(weight="3").saved
    assert Question.objects.values_list("closes", "timing", "weight").get() == (later, "averaged", 3)


def test_what_a_forecast_has_since_fixed_is_refused_not_ignored(visit, cup, ann):
    page = visit(edit(cup))
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    assert "Annul" in page.send(outcomes="B\nA\nC").errors["outcomes"]
    assert "draft" in page.send(draft="on").errors["draft"]
    assert stored(cup).outcomes == ["A", "B", "C"]


def test_a_time_can_be_cleared_and_a_draft_published(visit, tournament):
    question = make.question(tournament, "later", draft=True, opens=timezone.now() + timedelta(days=1))
    visit(edit(question)).send(opens="", draft=None)
    assert stored(question).state == "open"


def test_only_a_question_without_forecasts_can_be_deleted(visit, rain, cup, ann):
    make.forecast(ann, rain, 0.7)
    assert "Annul it instead" in visit(f"tournament/question/{rain.pk}/delete/").send().errors["__all__"]
    assert visit(f"tournament/question/{cup.pk}/delete/").send().saved
    assert Question.objects.get() == rain


def test_with_several_tournaments_the_form_first_asks_which(visit, organiser):
    assert "Which tournament" not in visit("tournament/question/add/").html
    make.tournament("autumn", organiser)
    assert 'href="?tournament=autumn"' in visit("tournament/question/add/").html


@pytest.mark.parametrize(("offset", "hour"), [("+01:00", 0), ("+00:00", 1)])
def test_a_time_that_happens_twice_can_be_either(visit, london, offset, hour):
    page = visit(ADD).send(text="Rain?", timing="final", closes="2030-10-27T01:30")
    assert "The first: 01:30 BST" in page.html
    refused = page.send(weight="0", **{"closes-which": f"2030-10-27T01:30:00{offset}"})
    assert refused.send(weight="1").saved
    assert Question.objects.get().closes == datetime(2030, 10, 27, hour, 30, tzinfo=UTC)


def test_the_choice_of_hour_does_not_outlast_the_time_that_it_was_for(visit, london):
    which = {"closes-which": "2030-10-27T01:30:00+01:00"}
    visit(ADD).send(text="Rain?", timing="final", closes="2030-10-28T12:00", **which)
    assert Question.objects.get().closes == datetime(2030, 10, 28, 12, tzinfo=UTC)
