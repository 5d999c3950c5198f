from tests import make
from tournament.actions.tournaments import delete_tournament
from tournament.models import Forecast, State, Tournament, User
from tournament.operations.demo import load_demo
from tournament.queries.rescoring import verify


def test_the_demo_shows_everything_says_that_it_is_simulated_and_can_be_removed(db, client):
    load_demo()
    demo = Tournament.objects.get(simulated=True)
    for state in (State.OPEN, State.RESOLVED):
        assert len({(one.is_binary, one.timing) for one in demo.questions.in_state(state)}) == 4
    board = make.board(demo)
    assert board.resolved >= 6 and board.has_bots and len(board.groups) > 1
    assert all(row.name.startswith("Simulated ") for row in board.rows())
    assert verify(demo) == [] and not User.objects.exists()
    assert "(simulated)" in client.get("/t/demo/leaderboard/").text
    delete_tournament(demo)
    assert not Forecast.objects.exists()
