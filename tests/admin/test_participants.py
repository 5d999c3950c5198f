import re

import pytest
from django.utils import timezone

from tests import make
from tournament.actions.participants import join
from tournament.actions.resolutions import close_early, resolve
from tournament.models import Forecast, Participant, Rationale

PEOPLE = "tournament/participant/?tournament=spring"


def listed(page):
    return [*page.response.context["cl"].result_list]


def test_disqualifying_and_reinstating_need_a_reason_for_the_log(visit, tournament, rain, ann):
    make.forecast(ann, rain, 0.7)
    resolve(rain, None, "Yes")
    assert "1 (0.0900)" in visit(PEOPLE).html
    entry = f"tournament/participant/{Participant.objects.get().pk}"
    assert "reason" in visit(f"{entry}/disqualify/").send(reason=" ").errors
    visit(f"{entry}/disqualify/").send(reason="Two accounts")
    assert make.means(tournament) == {}
    visit(f"{entry}/reinstate/").send(reason="A mistake")
    assert [*make.means(tournament)] == ["Ann"]
    assert [*tournament.log.values_list("text", flat=True)[:2]] == ["A mistake", "Two accounts"]


def test_groups_set_together_or_singly_reach_the_board(visit, tournament, rain, ann, bob):
    for user in (ann, bob):
        make.forecast(user, rain, 0.7)
    resolve(rain, None, "Yes")
    assert make.board(tournament).groups == []
    first, second = Participant.objects.order_by("pk")
    visit(PEOPLE).send(action="put_in_group", group=" Monday ", _selected_action=[first.pk, second.pk])
    assert make.board(tournament).groups == ["Monday"]
    page = visit(f"tournament/participant/{second.pk}/change/")
    assert "already has that name" in page.send(name="ANN").errors["name"]
    page.send(group="Friday")
    assert make.board(tournament).groups == ["Friday", "Monday"]
    assert listed(visit(f"{PEOPLE}&group=Friday")) == [second]


def test_who_has_not_answered_includes_those_who_withdrew(visit, tournament, rain, cup, ann, bob):
    join(tournament, make.user("Cy"))
    for user, given in ((ann, None), (ann, 0.6), (bob, 0.7), (bob, None)):
        make.forecast(user, rain, 0.5)
        make.forecast(user, rain, given)
    for value, names in ((rain.pk, ["Bob", "Cy"]), (cup.pk, ["Ann", "Bob", "Cy"]), ("all", ["Cy"])):
        assert [entry.name for entry in listed(visit(f"{PEOPLE}&unanswered={value}"))] == names


@pytest.mark.parametrize("query", ["", "q=Ann", "o=2", "o=-2.5", "participant={ann}"])
def test_numbers_and_rationales_wait_for_the_close(visit, rain, ann, bob, query):
    make.forecast(ann, rain, 0.737, "A secret cloud")
    path = f"tournament/forecast/?{query.format(ann=Participant.objects.get().pk)}"
    before = visit(path).html
    assert "Hidden until the close" in before
    assert "73.7" not in before
    assert "secret" not in before
    close_early(rain, None)
    assert "Yes 73.7%" in visit(path).html
    assert "A secret cloud" in visit(path).html


def test_no_order_search_or_filter_hints_at_a_hidden_forecast(visit, rain, ann, bob):
    for user, chance in ((ann, 0.5), (bob, 0.9), (make.user("Cy"), 0.1)):
        make.forecast(user, rain, chance, "secret")
    by_time = [*Forecast.objects.order_by("pk")]
    for column in range(8):
        assert listed(visit(f"tournament/forecast/?o={column}")) in (by_time, by_time[::-1])
    for query in ("q=secret", "rationale=shown"):
        assert listed(visit(f"tournament/forecast/?{query}")) == []
    for query in ("probabilities__gt=a", "rationale__text__startswith=s"):
        visit(f"tournament/forecast/?{query}", status=400)


def test_a_rationale_can_be_hidden_and_shown_again(visit, rain, ann):
    make.forecast(ann, rain, 0.7, "<b>Rude</b>")
    resolve(rain, None, "No")
    page = visit(f"tournament/forecast/?question={rain.pk}")
    assert "0.4900" in page.html
    assert "&lt;b&gt;Rude" in page.html
    for action in ("hide", "show"):
        page.send(action=action, _selected_action=Forecast.objects.get().pk)
        assert Rationale.objects.get().hidden == (action == "hide")


def test_forecasts_cannot_be_added_changed_or_deleted(visit, owner, rain, ann):
    make.forecast(ann, rain, 0.7)
    pk = Forecast.objects.get().pk
    for path in ("add/", f"{pk}/change/", f"{pk}/delete/"):
        visit(f"tournament/forecast/{path}", owner, status=404)
    visit("tournament/forecast/", owner).send(action="delete_selected", _selected_action=pk, post="yes")
    assert Forecast.objects.exists()


def test_a_late_forecast_is_no_answer(visit, rain, ann, bob):
    make.forecast(ann, rain, 0.7)
    known_at = timezone.now()
    make.forecast(bob, rain, 1)
    resolve(rain, None, "Yes", known_at)
    assert [entry.name for entry in listed(visit(f"{PEOPLE}&unanswered={rain.pk}"))] == ["Bob"]


def test_each_persons_unanswered_open_questions_are_counted(visit, tournament, rain, cup, ann, bob):
    join(tournament, make.user("Cy"))
    make.question(tournament, "draft", draft=True)
    make.question(make.tournament("autumn"), "elsewhere")
    close_early(make.question(tournament, "closed"), None)
    for user in (ann, bob):
        make.forecast(user, rain, 0.5)
        make.forecast(user, cup, [0.2, 0.5, 0.3])
    make.forecast(bob, cup, None)
    assert re.findall(r'field-unanswered">(\d+)', visit(PEOPLE).html) == ["0", "1", "2"]
    assert [entry.name for entry in listed(visit(f"{PEOPLE}&unanswered=open"))] == ["Bob", "Cy"]


def test_only_someone_without_forecasts_or_a_line_in_the_log_can_be_removed(
    visit, tournament, rain, ann, bob
):
    make.forecast(ann, rain, 0.7)
    visit(f"tournament/participant/{join(tournament, bob).pk}/disqualify/").send(reason="Rude")
    join(tournament, make.user("Cy"))
    for entry in Participant.objects.all():
        assert visit(f"tournament/participant/{entry.pk}/remove/").send().saved == (entry.name == "Cy")
    assert {entry.name for entry in Participant.objects.all()} == {"Ann", "Bob"}


def test_a_tournaments_newest_forecasts_are_listed_across_its_questions(visit, rain, cup, ann, bob):
    make.forecast(ann, rain, 0.7)
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    make.forecast(bob, rain, 0.6)
    make.forecast(bob, make.question(make.tournament("autumn"), "elsewhere"), 0.6)
    shown = listed(visit("tournament/forecast/?tournament=spring"))
    assert [str(forecast) for forecast in shown] == ["Bob on rain", "Ann on cup", "Ann on rain"]
