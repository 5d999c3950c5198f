from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests import make
from tests.pages.reading import text_of
from tournament.actions.resolutions import annul, close_early, resolve
from tournament.actions.rules import disqualify
from tournament.models import Forecast, Rationale

RAIN, CUP = "/t/spring/q/rain/", "/t/spring/q/cup/"


def stored():
    return [forecast.probabilities.tolist() for forecast in Forecast.objects.order_by("pk")]


def cup_boxes(*texts):
    return {f"chance/cup/{label}": text for label, text in zip("ABC", texts, strict=True)}


@pytest.mark.parametrize(
    ("typed", "chance", "shown"),
    [("70", 0.7, "70%"), (" 70 %", 0.7, "70%"), ("70,5", 0.705, "70.5%"), ("0.1", 0.001, "0.1%")],
)
def test_a_percentage_is_stored_as_meant_and_said_back(rain, ann, client_of, typed, chance, shown):
    page = client_of(ann).post(RAIN, {"chance/rain/": typed}, follow=True)
    assert [row[1] for row in stored()] == [chance]
    assert f"Saved: a {shown} chance of Yes." in text_of(page)
    assert rain.tournament.participants.get().user == ann


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Type a percentage"),
        ("likely", "“likely” is not a number"),
        ("NaN", "NaN is not a probability"),
        ("-5", "cannot be negative"),
        ("101", "cannot be over 100%"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_what_was_typed(rain, ann, client_of, typed, cause):
    page = client_of(ann).post(RAIN, {"chance/rain/": typed, "rationale": "Dark clouds"})
    assert cause in text_of(page)
    assert f'name="chance/rain/" value="{typed}"' in page.text
    assert "Dark clouds</textarea>" in page.text
    assert stored() == []
    assert not rain.tournament.participants.exists()


def test_a_wrong_sum_is_named(cup, ann, client_of):
    page = client_of(ann).post(CUP, cup_boxes("20", "50", ""))
    assert "add up to 70%" in text_of(page)
    assert stored() == []


def test_an_outcome_left_empty_gets_nothing_if_the_rest_make_the_whole(cup, ann, client_of):
    client_of(ann).post(CUP, cup_boxes("40", "", "60"))
    assert stored() == [[0.4, 0, 0.6]]


def test_a_preview_shows_each_outcomes_cost_and_stores_nothing(cup, ann, client_of):
    page = client_of(ann).post(CUP, cup_boxes("20", "50", "30") | {"action": "preview"})
    assert "If A 0.4900 If B 0.1900 If C 0.3900" in text_of(page)
    assert stored() == []


def test_costs_come_from_the_tournaments_own_loss(db, client):
    make.question(make.tournament(loss="log"), "rain")
    assert "0.3567" in client.get(f"{RAIN}costs/", {"chance/rain/": "70"}).json()["html"]
    assert (
        "allowed on any outcome is 0.1%" in client.get(f"{RAIN}costs/", {"chance/rain/": "0"}).json()["html"]
    )


@pytest.mark.parametrize(
    ("typed", "scaled"),
    [
        (("1", "1", "2"), ["25", "25", "50"]),
        (("10", "10", "10"), ["33.4", "33.3", "33.3"]),
        (("300", "", "100"), ["75", "0", "25"]),
        (("0.01", "50", "50"), ["0.01", "49.99", "50"]),
        (("0", "0", "0"), ["0", "0", "0"]),
        (("-1", "-1", "-2"), ["-1", "-1", "-2"]),
        (("nan", "inf", "x"), ["nan", "inf", "x"]),
        (("nan", "1", "1"), ["nan", "1", "1"]),
    ],
)
def test_scaling_keeps_proportions_and_leaves_nonsense_alone(cup, client, typed, scaled):
    assert client.get(f"{CUP}costs/", cup_boxes(*typed) | {"scale": 1}).json()["texts"] == scaled


def test_scaling_respects_the_floor_and_needs_no_script(ann, client_of):
    make.question(make.tournament(loss="log"), "cup", outcomes=["A", "B", "C"])
    page = client_of(ann).post(CUP, cup_boxes("5", "", "") | {"action": "scale"})
    assert [box.text for box in page.context["form"].boxes] == ["99.8", "0.1", "0.1"]


def test_history_shows_updates_reasoning_and_a_withdrawal(rain, ann, client_of):
    client = client_of(ann)
    client.post(RAIN, {"chance/rain/": "15", "rationale": "*Dry* so far"})
    client.post(RAIN, {"chance/rain/": "51"})
    page = client.post(RAIN, {"chance/rain/": "51", "action": "withdraw"}, follow=True)
    history = text_of(page).partition("Your history")[2]
    assert history.index("Withdrawn") < history.index("51% Yes") < history.index("15% Yes")
    assert "<em>Dry</em> so far" in page.text
    assert 'name="chance/rain/" value=""' in page.text
    assert Rationale.objects.count() == 1


def test_an_update_after_the_outcome_was_known_reads_late(rain, ann, client_of):
    make.forecast(ann, rain, 0.6)
    known = timezone.now()
    make.forecast(ann, rain, 0.99)
    resolve(rain, None, "Yes", known)
    page = text_of(client_of(ann).get(RAIN))
    assert "Late: not scored 99% Yes" in page
    assert "Standing at the cutoff 60% Yes" in page


def test_a_question_that_closed_meanwhile_refuses_and_keeps_the_typing(rain, ann, client_of):
    close_early(rain, None)
    page = client_of(ann).post(RAIN, {"chance/rain/": "70"})
    assert "This question has closed" in text_of(page)
    assert 'value="70"' in page.text
    assert stored() == []


def test_too_many_submissions_keep_the_typing(rain, ann, client_of, settings):
    settings.SUBMISSIONS_PER_MINUTE = 0
    page = client_of(ann).post(RAIN, {"chance/rain/": "70"})
    assert (page.status_code, int(page["Retry-After"]) > 0, stored()) == (429, True, [])
    assert 'value="70"' in page.text


def test_other_peoples_forecasts_wait_for_the_close(rain, ann, bob, client_of):
    make.forecast(bob, rain, 0.8642, "A secret source")
    page = client_of(ann).get(RAIN).text
    assert "86.4" not in page
    assert "secret source" not in page
    close_early(rain, None)
    assert "86.4" in client_of(ann).get(RAIN).text


@pytest.mark.parametrize("hidden", [{"draft": True}, {"opens": timezone.now() + timedelta(days=9)}])
def test_a_hidden_question_is_a_preview_for_organisers_alone(tournament, organiser, ann, client_of, hidden):
    make.question(tournament, "rain", **hidden)
    client = client_of(ann)
    replies = [client.get(RAIN), client.get(f"{RAIN}costs/"), client.post(RAIN, {"chance/rain/": "70"})]
    assert [reply.status_code for reply in replies] == [404] * 3
    assert "This is a preview" in text_of(client_of(organiser).get(RAIN))


def test_an_annulled_question_does_not_read_no(rain, client):
    annul(rain, None)
    page = text_of(client.get(RAIN))
    assert "Annulled" in page
    assert "Resolved:" not in page


def test_a_visitor_is_sent_to_sign_in_and_back(rain, client):
    assert "Sign up to forecast" in text_of(client.get(RAIN))
    assert client.post(RAIN).url == f"/accounts/login/?next={RAIN}"


def test_the_uninvited_and_the_disqualified_are_told_why(rain, ann, bob, client_of):
    make.forecast(bob, rain, 0.5)
    disqualify(rain.tournament.participants.get(), None, "Two accounts")
    type(rain.tournament).objects.update(visibility="invitation")
    for user, why in [(ann, "by invitation"), (bob, "disqualified")]:
        assert why in text_of(client_of(user).get(RAIN))
        assert client_of(user).post(RAIN, {"chance/rain/": "70"}).status_code == 403


def test_any_key_and_label_survive_the_form(tournament, ann, client_of):
    question = make.question(tournament, "50% é?", outcomes=['a/b "c"', "<b>"])
    client = client_of(ann)
    page = client.get(question.get_absolute_url())
    client.post(question.get_absolute_url(), {box.name: "50" for box in page.context["form"].boxes})
    assert "<b>" not in page.text
    assert stored() == [[0.5, 0.5]]


def test_one_forecast_takes_at_most_eight_queries(rain, cup, ann, client_of):
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    client = client_of(ann)
    with CaptureQueriesContext(connection) as queries:
        client.post(RAIN, {"chance/rain/": "70"})
    assert len(queries) <= 8
    assert len(stored()) == 2


@pytest.mark.parametrize(
    ("text", "warned"), [("0.7", True), (",05", True), ("0.7%", False), ("0", False), ("70", False)]
)
def test_a_fraction_typed_for_a_percentage_is_pointed_out(rain, client, text, warned):
    assert ("less than 1%" in client.get(f"{RAIN}costs/", {"chance/rain/": text}).json()["html"]) == warned


def test_the_list_shows_the_forecast_that_counted_and_not_a_late_one(rain, cup, ann, client_of):
    make.forecast(ann, rain, 0.8)
    known_at = timezone.now()
    make.forecast(ann, rain, 0.99)
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    resolve(rain, None, "Yes", known_at)
    resolve(cup, None, "A", known_at)
    page = text_of(client_of(ann).get("/t/spring/"))
    assert "You: 80% Yes" in page and page.count("You:") == 1
