import re

from tests import make
from tests.pages.reading import query_count, text_of
from tournament.actions.questions import delete_question
from tournament.actions.resolutions import close_early
from tournament.models import Forecast
from tournament.pages import answer

ANSWER = "/t/spring/answer/"


def fields_of(page):
    """What a browser would send back if nothing were touched."""
    return dict(re.findall(r'name="((?:chance|was)/[^"]*)" value="([^"]*)"', page.text))


def stored():
    return [(row.question.key, row.probabilities.tolist()[-1]) for row in Forecast.objects.order_by("pk")]


def test_an_untouched_question_is_a_skip(rain, cup, ann, client_of):
    client = client_of(ann)
    page = client.post(ANSWER, fields_of(client.get(ANSWER)) | {"chance/rain/": "70"}, follow=True)
    assert stored() == [("rain", 0.7)]
    assert "1 forecast saved." in text_of(page)


def test_a_chance_that_looks_like_a_fraction_is_said_back_once_saved(rain, ann, client_of):
    for typed, is_queried in [("0,7", True), ("7", False)]:
        page = client_of(ann).post(ANSWER, {"chance/rain/": typed}, follow=True)
        assert ("Saved as less than 1%: 0,7%." in text_of(page)) == is_queried


def test_sending_an_untouched_page_joins_nothing(rain, cup, ann, client_of):
    client = client_of(ann)
    page = client.post(ANSWER, fields_of(client.get(ANSWER)), follow=True)
    assert "nothing to save" in text_of(page)
    assert not rain.tournament.participants.exists()


def test_an_old_page_does_not_undo_an_update_made_since(rain, cup, ann, client_of):
    make.forecast(ann, rain, 0.001)
    client = client_of(ann)
    old = fields_of(client.get(ANSWER))
    make.forecast(ann, rain, 0.9)
    client.post(ANSWER, old | {"chance/cup/C": "100"})
    assert old["chance/rain/"] == "0.1"
    assert stored() == [("rain", 0.001), ("rain", 0.9), ("cup", 1)]


def test_one_bad_answer_is_kept_on_the_page_and_the_rest_are_saved(rain, cup, ann, client_of):
    page = client_of(ann).post(ANSWER, {"chance/rain/": "70", "chance/cup/A": "2o", "chance/cup/B": "80"})
    assert stored() == [("rain", 0.7)]
    assert "These were not saved: Who wins the cup? “2o” is not a number." in text_of(page)
    assert fields_of(page).items() >= {"chance/cup/A": "2o", "chance/cup/B": "80", "was/rain": "70"}.items()


def test_a_question_closing_or_vanishing_loses_no_other_answer(rain, cup, ann, client_of):
    gone = make.question(rain.tournament, "gone")
    client = client_of(ann)
    typed = fields_of(client.get(ANSWER)) | {"chance/rain/": "70", "chance/cup/C": "100", "chance/gone/": "5"}
    close_early(rain, None)
    delete_question(gone)
    page = client.post(ANSWER, typed)
    assert stored() == [("cup", 1)]
    assert "Will it rain on Friday? This question has closed" in text_of(page)
    assert "“gone” is no longer in this tournament" in text_of(page)
    assert fields_of(page)["chance/rain/"] == "70"


def test_scaling_and_costs_need_no_script(rain, cup, ann, client_of):
    typed = {"chance/rain/": "70", "chance/cup/A": "2", "chance/cup/B": "5", "chance/cup/C": "3"}
    page = text_of(client_of(ann).post(ANSWER, typed | {"action": "scale"}))
    assert "If Yes 0.0900 If No 0.4900" in page
    assert "If B 0.1900" in page
    assert stored() == []


def test_a_long_list_goes_on_to_another_page(rain, cup, ann, client_of, monkeypatch):
    monkeypatch.setattr(answer, "QUESTIONS_PER_PAGE", 1)
    client = client_of(ann)
    assert f'href="?from={cup.pk}"' in client.get(ANSWER).text
    assert "was/cup" in fields_of(client.get(ANSWER, {"from": cup.pk}))


def test_queries_do_not_grow_with_the_questions(rain, ann, client_of):
    make.forecast(ann, rain, 0.7)
    client = client_of(ann)
    few = query_count(client, ANSWER)
    for number in range(5):
        make.forecast(ann, make.question(rain.tournament, f"q{number}"), 0.7)
    assert query_count(client, ANSWER) == few
