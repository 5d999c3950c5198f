from datetime import timedelta
from decimal import Decimal
from itertools import permutations

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.utils import timezone

from tests import make
from tournament.actions.forecasts import Answer, TooManySubmissions, submit
from tournament.actions.resolutions import close_early, resolve
from tournament.actions.rules import disqualify
from tournament.models import Forecast, Participant, Question
from tournament.probabilities import parse_percentage
from tournament.queries.rescoring import verify
from tournament.visibility import viewer_of

HOUR = timedelta(hours=1)


def test_the_first_forecast_joins_and_is_stored_unrounded(ann, rain):
    make.forecast(ann, rain, "0.001")
    row = Forecast.objects.get()
    assert (row.participant.user, row.participant.name) == (ann, "Ann")
    assert row.probabilities.tolist() == [0.999, 0.001]


@pytest.mark.parametrize("given", [[0.33, 0.33, 0.33], [0.49, 0.49, 0], [0.51, 0.51, 0]])
def test_a_sum_within_two_points_is_kept_as_given(ann, cup, given):
    make.forecast(ann, cup, given)
    assert Forecast.objects.get().probabilities.tolist() == given


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([0.49, 0.4899, 0], "add up to 97.99%"),
        ([0.5, 0.5, 0.0201], "add up to 102.01%"),
        (["NaN", 0.5, 0.5], "NaN is not a probability"),
        (["Infinity", 0, 0], "not a probability"),
        ([-0.1, 0.6, 0.5], "negative"),
        ([1.01, 0, 0], "over 100%"),
        (["1e-999", 0.5, 0.5], "too small"),
        (0.5, "for each of: A, B, C"),
    ],
)
def test_a_bad_forecast_names_its_cause_and_stores_nothing(ann, cup, given, cause):
    with pytest.raises(ValidationError, match=cause):
        make.forecast(ann, cup, given)
    assert not Forecast.objects.exists() and not Participant.objects.exists()


@pytest.mark.parametrize("text", ["70.5", " 70,5 ", "70.5%", "70,5 %"])
def test_percentages_are_read_as_people_type_them(text):
    assert parse_percentage(text) == Decimal("0.705")


@pytest.mark.parametrize("text", ["", "seventy", "7 0", "1,000.5", "sNaN", "1e9999999999999999999"])
def test_other_text_is_not_a_percentage(text):
    with pytest.raises(ValidationError, match="not a number"):
        parse_percentage(text)


def test_the_floor_is_allowed_and_anything_below_is_refused(ann):
    question = make.question(make.tournament(loss="log"), "rain")
    assert make.forecast(ann, question, 0.999).stored == [0]
    with pytest.raises(ValidationError, match=r"lowest probability allowed on any outcome is 0\.1%"):
        make.forecast(ann, question, 0.9991)


def test_updates_append_and_repeats_do_not(ann, bob, rain):
    for given in [None, 0.2, 0.2, 0.6, None, None, 0.6]:
        make.forecast(ann, rain, given)
    make.forecast(bob, rain, 0.6)
    rain.refresh_from_db()
    assert (Forecast.objects.count(), rain.forecast_count, rain.forecaster_count) == (5, 5, 2)


@pytest.mark.parametrize("standing", [0.2, None])
@pytest.mark.parametrize("handled", [*permutations(range(3))])
def test_what_was_sent_last_stands_whatever_the_order_of_handling(ann, rain, time_machine, standing, handled):
    make.forecast(ann, rain, 0.1)
    make.forecast(ann, rain, standing)
    start, sent = timezone.now() + HOUR, [standing, 0.9, standing]
    for position in handled:
        time_machine.move_to(start + position * HOUR, tick=False)
        make.forecast(ann, rain, sent[position])
    last = Forecast.objects.newest(ann.entries.get(), [rain])[rain.pk]
    assert (None if last.withdrawn else last.probabilities[1], last.time) == (standing, start + 2 * HOUR)
    assert verify(rain.tournament) == []


def test_a_new_rationale_makes_a_new_row(ann, rain):
    for rationale in ["Clouds", "Clouds", "", "Darker clouds"]:
        make.forecast(ann, rain, 0.7, rationale)
    assert [row.rationale.text for row in Forecast.objects.order_by("pk")] == ["Clouds", "Darker clouds"]


@pytest.mark.parametrize(("partial", "stored"), [(False, 0), (True, 1)])
def test_a_batch_is_all_or_nothing_unless_partial(ann, rain, cup, partial, stored):
    answers = [Answer("rain", Decimal("0.5")), Answer("cup", {"a": Decimal(1)})]
    receipt = submit(viewer_of(ann, "spring"), answers, partial=partial)
    assert receipt.errors[1].messages == ["A probability is missing for: B, C."]
    assert Forecast.objects.count() == len(receipt.stored) == stored


def test_nothing_gets_in_at_the_closing_instant(ann, tournament, time_machine):
    question = make.question(tournament, "soon", closes=timezone.now() + HOUR)
    time_machine.move_to(question.closes - timedelta(milliseconds=1), tick=False)
    make.forecast(ann, question, 0.5)
    time_machine.move_to(question.closes, tick=False)
    with pytest.raises(ValidationError, match="has closed"):
        make.forecast(ann, question, 0.6)


def test_waiting_for_a_lock_does_not_make_a_forecast_late(ann, tournament, time_machine):
    question = make.question(tournament, "soon", closes=timezone.now() + HOUR)

    def slowly(execute, sql, *arguments):
        if "tournament_question" in sql:
            time_machine.move_to(question.closes + HOUR)
        return execute(sql, *arguments)

    with connection.execute_wrapper(slowly):
        make.forecast(ann, question, 0.5)
    assert not Forecast.objects.get().late


@pytest.mark.parametrize("stop", [close_early, lambda question, actor: resolve(question, actor, "Yes")])
def test_a_forecast_stamped_before_an_early_close_but_arriving_after_is_refused(
    ann, rain, stop, time_machine
):
    stop(rain, None)
    time_machine.move_to(timezone.now() - HOUR)
    with pytest.raises(ValidationError, match="has closed"):
        make.forecast(ann, rain, 0.5)


@pytest.mark.parametrize("hidden", [{"draft": True}, {"opens": timezone.now() + 999 * HOUR}])
def test_a_hidden_question_looks_like_none_at_all(ann, tournament, hidden):
    for question in [
        make.question(tournament, "secret", **hidden),
        Question(tournament=tournament, key="none"),
    ]:
        with pytest.raises(ValidationError, match="no such question"):
            make.forecast(ann, question, 0.5)


def test_the_uninvited_and_the_disqualified_cannot_forecast(ann, rain):
    make.forecast(ann, rain, 0.5)
    disqualify(ann.entries.get(), None, "Two accounts")
    for question in [rain, make.question(make.tournament("club", visibility="invitation"), "rain")]:
        with pytest.raises(PermissionDenied):
            make.forecast(ann, question, 0.6)


def test_nobody_can_pass_for_someone_else(ann, rain):
    for user in [ann, make.user("other", public_name=" A\u200bNN"), make.user("a@example.org")]:
        make.forecast(user, rain, 0.5)
    names = [entry.folded_name for entry in Participant.objects.order_by("pk")]
    assert names == ["ann", "ann (2)", f"forecaster {user.pk}"]


def test_submissions_are_rate_limited(ann, rain, settings, time_machine):
    time_machine.move_to(timezone.now().replace(second=15), tick=False)
    settings.SUBMISSIONS_PER_MINUTE = 1
    make.forecast(ann, rain, 0.1)
    with pytest.raises(TooManySubmissions) as refusal:
        make.forecast(ann, rain, 0.2)
    assert refusal.value.retry_after == 45
