from concurrent.futures import ThreadPoolExecutor
from time import sleep

import pytest
from django.http import Http404

from scoring.models import Loss
from tests import make
from tests.pages.playing import entrants, played
from tests.pages.reading import text_of
from tournament.actions.losses import save_loss
from tournament.actions.participants import save_participant
from tournament.actions.resolutions import resolve
from tournament.actions.rules import change_rules
from tournament.models import Tournament
from tournament.queries.caching import once
from tournament.queries.luck import rank_luck
from tournament.queries.unofficial import other_losses, unofficial_board


def test_groups_are_ranked_by_their_members_mean_and_follow_a_move(client, tournament):
    people = entrants(tournament, 4)
    played(tournament, people, [([1, 0.8, 0.8, 0.4], "Yes")])
    assert "1 Team 1 0.0400 1 2 1 Team 2 0.0400 1 2 3 Team 0 0.1800 2 1" in text_of(
        client.get("/t/spring/groups/")
    )
    people[3].group = ""
    save_participant(people[3])
    assert "1 Team 0 0.0000 1 1 2 Team 1" in text_of(client.get("/t/spring/groups/"))


def test_the_groups_page_explains_why_it_is_empty(client, rain, ann):
    assert "once a question is resolved" in text_of(client.get("/t/spring/groups/"))
    make.forecast(ann, rain, 0.5)
    resolve(rain, None, "No")
    assert "Nobody with a rank is in a group" in text_of(client.get("/t/spring/groups/"))


def test_luck_is_kept_until_the_scores_change(tournament, django_assert_num_queries):
    people = entrants(tournament, 2)
    played(tournament, people, [([1, 0.5], "Yes")] * 5)
    loaded = Tournament.objects.select_related("board").get()
    assert rank_luck(loaded).get(people[0].pk) == (1, 1, 1)
    with django_assert_num_queries(0):
        rank_luck(loaded)
    resolve(tournament.questions.first(), None, "No")
    assert rank_luck(Tournament.objects.get()).get(people[0].pk).high == 2


def test_requests_that_arrive_together_compute_once():
    calls = []

    def slow():
        calls.append(sleep(0.05))
        return len(calls)

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda _: once(("together",), slow), range(4))] == [1] * 4


def test_an_unofficial_board_rescores_and_changes_nothing(tournament, worked):
    _, board = unofficial_board(Tournament.objects.get(), "log")
    assert board.rows()[0].mean_loss == pytest.approx((0.356675 + 0.693147) / 2, abs=1e-6)
    assert make.means(tournament)["Ann"] == pytest.approx(0.14)


def test_a_loss_is_offered_only_once_it_is_used_in_the_open(tournament, organiser):
    save_loss(Loss(name="house", formula="3*sum((q-o)**2)", author=organiser))
    other = make.tournament("other", organiser, loss="house", visibility="private")
    with pytest.raises(Http404):
        unofficial_board(tournament, "house")
    Tournament.objects.filter(pk=other.pk).update(visibility="public")
    assert [loss.name for loss in other_losses(tournament)] == [
        "brier-sum",
        "log",
        "rps",
        "spherical",
        "house",
    ]


def test_an_unranked_member_does_not_flatter_a_group(client, tournament):
    people = entrants(tournament, 4)
    played(tournament, people, [([0.5, 0.5, 0.5, 1], "Yes"), ([0.5, 0.5, 0.5, None], "Yes")])
    change_rules(tournament, None, tournament.board.loss, "omit", 80)
    assert "Team 0 0.2500 1 " in text_of(client.get("/t/spring/groups/"))
