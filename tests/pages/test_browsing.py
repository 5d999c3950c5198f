import re
from datetime import UTC, datetime

import pytest
from django.template.loader import render_to_string
from django.test import Client

from scoring.models import Loss
from tests import make
from tests.pages.reading import query_count, table_rows, text_of
from tournament.actions.losses import save_loss
from tournament.actions.resolutions import close_early, resolve

PAGES = ["/", *(f"/t/spring/{page}" for page in ("", "leaderboard/", "leaderboard/embed/", "rules/", "log/"))]


def test_home_lists_a_private_tournament_for_its_people_alone(tournament, organiser, client, client_of):
    make.tournament("secret", organiser, visibility="private")
    assert "Spring contest" in text_of(client.get("/"))
    assert "Secret contest" not in text_of(client.get("/"))
    assert "Secret contest" in text_of(client_of(organiser).get("/"))


def test_hidden_questions_are_neither_listed_nor_counted(rain, client):
    make.question(rain.tournament, "plan", text="A hidden plan?", draft=True)
    assert "1 open 0 of 1 question settled" in text_of(client.get("/"))
    assert "All 1 Open 1" in text_of(client.get("/t/spring/"))
    assert "A hidden plan" not in text_of(client.get("/t/spring/", {"q": "plan"}))


def test_open_questions_come_first_and_can_be_filtered(rain, cup, client):
    resolve(rain, None, "Yes")
    page = text_of(client.get("/t/spring/"))
    assert page.index("Who wins the cup? Open") < page.index("Will it rain on Friday? Resolved: Yes")
    assert "the cup" not in text_of(client.get("/t/spring/", {"state": "resolved"}))
    assert "Friday" not in text_of(client.get("/t/spring/", {"q": "CUP"}))


def test_the_list_shows_ones_own_forecasts_and_what_is_left(rain, cup, ann, bob, client_of):
    make.forecast(ann, rain, 0.001)
    make.forecast(bob, cup, [0.2, 0.5, 0.3])
    page = text_of(client_of(ann).get("/t/spring/"))
    assert "You: 0.1% Yes" in page
    assert "1 open question is waiting" in page
    assert "50%" not in page


def test_a_withdrawn_question_waits_for_a_forecast_again(rain, ann, client_of):
    make.forecast(ann, rain, 0.7)
    assert "You have answered every open question" in text_of(client_of(ann).get("/t/spring/"))
    make.forecast(ann, rain, None)
    assert "1 open question is waiting" in text_of(client_of(ann).get("/t/spring/"))


def test_a_deadline_is_in_the_tournaments_zone_without_script(db, client):
    closes = datetime(2099, 1, 15, 12, tzinfo=UTC)
    make.question(make.tournament(time_zone="Europe/Paris"), "rain", closes=closes)
    assert "Closes 15 Jan 2099, 13:00 CET" in text_of(client.get("/t/spring/"))


def test_the_log_shows_a_resolution_and_its_correction(rain, organiser, client):
    resolve(rain, organiser, "Yes")
    resolve(rain, organiser, "No")
    page = text_of(client.get("/t/spring/log/"))
    assert page.index("and is now resolved as “No”") < page.index("The outcome is “Yes”")


def test_the_rules_work_examples_with_the_real_loss(db, client):
    make.question(make.tournament(loss="log", skips="omit"), "rain")
    page = client.get("/t/spring/rules/")
    assert "70% 0.3567 1.2040" in table_rows(page)
    assert "Its floor is 0.1%" in text_of(page)
    assert "at least 80% of the resolved questions" in text_of(page)
    assert "strictly" not in text_of(page)


def test_a_loss_that_is_not_strictly_proper_is_labelled(organiser, client):
    save_loss(Loss(name="flat", formula="y", binary=True))
    make.tournament(loss="flat")
    assert "not proved strictly" in text_of(client.get("/t/spring/rules/"))


@pytest.mark.parametrize("url", [*PAGES, "/t/spring/answer/"])
def test_an_empty_tournament_and_odd_parameters_still_give_a_page(tournament, ann, client_of, url):
    odd = dict.fromkeys(["page", "q", "state", "group", "who", "from"], "\0²-1")
    assert client_of(ann).get(url, odd).status_code == 200


def test_queries_do_not_grow_with_the_tournament(tournament, ann, client_of):
    def counts_after_adding(numbers):
        for number in numbers:
            questions = [make.question(tournament, f"{kind}{number}") for kind in ("r", "c", "o")]
            for user in (ann, make.user(f"user{number}")):
                for question in questions:
                    make.forecast(user, question, 0.7, "Because")
            make.forecast(ann, tournament.questions.get(key="o0"), number / 10, "Again")
            resolve(questions[0], None, "Yes")
            close_early(questions[1], None)
            make.tournament(f"other{number}")
        return {url: query_count(client_of(ann), url) for url in [*PAGES, "/t/spring/q/o0/"]}

    assert counts_after_adding([0]) == counts_after_adding([1, 2, 3])


def test_error_pages_explain_and_offer_a_way_on(rain, client):
    assert "There is no such page" in text_of(client.get("/t/nowhere/"))
    assert "That form had expired" in text_of(Client(enforce_csrf_checks=True).post("/t/spring/q/rain/"))
    assert "See the tournaments" in render_to_string("500.html")


def test_every_link_leads_somewhere(rain, cup, organiser, client_of):
    make.forecast(organiser, rain, 0.7)
    resolve(rain, organiser, "Yes")
    client = client_of(organiser)
    pages = [client.get(url).text for url in [*PAGES, "/t/spring/answer/", "/t/spring/q/cup/"]]
    links = set(re.findall(r'<a [^>]*href="(/[^"#]*)', "".join(pages)))
    assert len(links) > 15
    assert [link for link in links if client.get(link).status_code != 200] == []
