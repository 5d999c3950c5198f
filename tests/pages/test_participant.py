from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from scoring.models import Board
from tests import make
from tests.pages.playing import entrants, give, page_of, played
from tests.pages.reading import query_count, text_of
from tournament.actions.resolutions import annul, resolve, undo
from tournament.actions.rules import change_rules, disqualify
from tournament.clock import to_micros


@pytest.mark.parametrize(
    ("skips", "skipped", "total"),
    [
        ("uniform", "0.3333 1 0.3333", "0.3433 ÷ 2 = 0.1717"),
        ("field", "0.1900 1 0.1900", "0.2000 ÷ 2 = 0.1000"),
        ("omit", "– 0 not counted", "0.0100 ÷ 1 = 0.0100"),
    ],
)
def test_the_table_adds_up_to_the_mean_under_each_skip_rule(
    client, tournament, worked, bob, skips, skipped, total
):
    change_rules(tournament, None, tournament.board.loss, skips, 80)
    page = text_of(client.get(page_of(bob)))
    assert skipped in page.split("skipped 0.1900")[1]
    assert "90% Yes 0.0400 0.0100 1 0.0100" in page
    assert total in page
    assert "Answered 1/2" in page
    assert ("Unranked" in page) == (skips == "omit")


def test_the_pages_of_a_long_weighted_record_add_up(client, tournament, ann):
    for number in range(52):
        question = make.question(tournament, f"q{number}", weight=3 if number < 2 else 1)
        make.forecast(ann, question, 0.7)
        resolve(question, None, "No" if number < 2 else "Yes")
    first, second = text_of(client.get(page_of(ann))), text_of(client.get(page_of(ann), {"page": 2}))
    assert "On the other pages 6 2.9400 Total 56 7.4400" in first
    assert "On the other pages 50 4.5000 Total 56 7.4400" in second
    assert "7.4400 ÷ 56 = 0.1329" in second


def test_an_averaged_question_shows_what_stood_and_for_how_long(client, tournament):
    day = [datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days) for days in range(11)]
    question = make.question(tournament, "by-date", timing="averaged", opens=day[0], closes=day[10])
    (person,) = entrants(tournament, 1)
    give(question, [person] * 4, [0.6, None, 0.9, 1.0], [to_micros(day[k]) for k in (0, 2, 4, 9)])
    resolve(question, None, "Yes", day[8])
    response = client.get(f"/t/spring/p/{person.pk}/")
    assert "90% Yes The last of 2, which stood for 60% of the window in all." in text_of(response)
    assert response.context["record"].total == pytest.approx(0.2 * 0.16 + 0.4 * 0.01 + 0.4 * 0.25)
    assert response.context["record"].calibration.split.brier == pytest.approx((0.16 + 2 * 0.01) / 3)


def test_a_correction_an_annulment_and_an_undo_show_at_once(client, worked, rain, cup, ann):
    assert "= 0.1400" in text_of(client.get(page_of(ann)))
    resolve(rain, None, "No")
    assert "0.6800 ÷ 2 = 0.3400" in text_of(client.get(page_of(ann)))
    annul(cup, None)
    assert "0.4900 ÷ 1 = 0.4900" in text_of(client.get(page_of(ann)))
    undo(rain, None)
    assert "Nothing scored yet" in text_of(client.get(page_of(ann)))


def test_two_tied_leaders_and_a_third_rank_1_1_3(client, tournament):
    people = entrants(tournament, 3)
    played(tournament, people, [([0.9, 0.9, 0.2], "Yes")])
    pages = [text_of(client.get(f"/t/spring/p/{person.pk}/")) for person in people]
    assert [page.split("Rank ")[1][:6] for page in pages] == ["1 of 3", "1 of 3", "3 of 3"]


def test_0_10_50_and_100_percent_are_each_counted_once(client, tournament):
    people = entrants(tournament, 1)
    played(tournament, people, [([chance], "Yes") for chance in (0, 0.1, 0.5, 1)])
    url = f"/t/spring/p/{people[0].pk}/"
    rows = client.get(url).context["figures"]["reliability"].rows
    assert [row[:3] for row in rows] == [
        ["0% to under 10%", "1", "0%"],
        ["10% to under 20%", "1", "10%"],
        ["50% to under 60%", "1", "50%"],
        ["90% to 100%", "1", "100%"],
    ]
    image = client.get(f"{url}reliability.svg").text
    assert (image.count("<circle"), image.count(">1</text>")) == (4, 4)


def test_a_tenth_of_a_percent_is_shown_as_such(client, rain, ann):
    make.forecast(ann, rain, 0.001)
    resolve(rain, None, "No")
    assert "0.1% Yes" in text_of(client.get(page_of(ann)))


@pytest.mark.parametrize(("resolved", "shown"), [(4, False), (5, True)])
def test_luck_is_shown_from_five_resolved_questions(client, tournament, resolved, shown):
    people = entrants(tournament, 2)
    played(tournament, people, [([0.9, 0.2], "Yes")] * resolved)
    assert ("First in 100% of redraws" in text_of(client.get(f"/t/spring/p/{people[0].pk}/"))) == shown


def test_advice_goes_only_to_those_whose_record_supports_it(client, tournament):
    people = entrants(tournament, 2)
    played(tournament, people, [([0.95, 0.55], outcome) for outcome in ["Yes", "No"] * 6])
    bold, modest = (text_of(client.get(f"/t/spring/p/{person.pk}/")) for person in people)
    assert "given 95% on average, but happened only 50% of the time" in bold
    assert "Try being" not in modest


def test_a_blind_forecast_changes_nothing_that_others_see(client, tournament, worked, bob):
    blind = make.question(tournament, "blind")
    urls = [page_of(bob) + image for image in ("", "mean.svg", "reliability.svg")]
    before = [client.get(url).text for url in urls]
    make.forecast(bob, blind, 0.37, "A hunch")
    Board.objects.update(scores_version=uuid4())  # So that nothing is cached.
    assert [client.get(url).text for url in urls] == before


def test_someone_with_only_hidden_forecasts_has_a_page_only_for_themselves(client_of, rain, ann, bob):
    make.forecast(bob, rain, 0.37)
    assert client_of(ann).get(page_of(bob)).status_code == 404
    assert "Nothing scored yet" in text_of(client_of(bob).get(page_of(bob)))


def test_a_private_entry_cannot_be_read_through_a_public_tournament(client, tournament, worked):
    secret = make.tournament("secret", visibility="private")
    people = entrants(secret, 1)
    played(secret, people, [([0.9], "Yes")] * 2)
    urls = [
        f"/t/{slug}/p/{people[0].pk}/{image}" for slug in ("spring", "secret") for image in ("", "mean.svg")
    ]
    assert {client.get(url).status_code for url in urls} == {404}


def test_a_disqualified_entry_shows_no_scores(client, worked, bob):
    disqualify(bob.entries.get(), None, "Two accounts")
    page = text_of(client.get(page_of(bob)))
    assert "Disqualified" in page and "0.0100" not in page
    assert client.get(page_of(bob) + "mean.svg").status_code == 404


def test_queries_do_not_grow(client, db):
    counts = []
    for size in (5, 15):
        tournament = make.tournament(f"size-{size}")
        people = entrants(tournament, size)
        played(tournament, people, [([0.6] * size, "Yes")] * size)
        urls = [f"/t/size-{size}/{page}/" for page in (f"p/{people[0].pk}", "groups", "q/q0")]
        counts.append([query_count(client, url) for url in urls * 2])
    assert counts[0] == counts[1]


def test_a_forecast_in_brief_names_what_happened_and_adds_up(client, tournament, ann):
    for key, forecast in [("many", [0.01, 0.3, 0.3, 0.3, 0.05, 0.04]), ("sure", [0, 1, 0, 0, 0, 0])]:
        question = make.question(tournament, key, outcomes=[*"ABCDEF"])
        make.forecast(ann, question, forecast)
        resolve(question, None, "A")
    page = text_of(client.get(page_of(ann)))
    assert "1% A , 30% B , 30% C , 30% D , 9% others" in page and "A 100% B Loss" in page
