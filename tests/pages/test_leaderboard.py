import pytest

from tests import make
from tests.pages.reading import query_count, table_rows, text_of
from tournament.actions.participants import save_participant
from tournament.actions.resolutions import resolve
from tournament.actions.rules import change_rules
from tournament.models import Tournament
from tournament.pages import board

BOARD = "/t/spring/leaderboard/"


@pytest.fixture
def played(tournament, rain, cup, ann, bob):
    """Ann's losses are 0.09 and 0.19. Bob's is 0.01, and he skips the cup."""
    make.forecast(ann, rain, 0.7)
    make.forecast(ann, cup, [0.2, 0.5, 0.3])
    make.forecast(bob, rain, 0.9)
    resolve(rain, None, "Yes")
    resolve(cup, None, "B")
    return tournament


def edit_entry(tournament, current, **changes):
    entry = tournament.participants.get(name=current)
    vars(entry).update(changes)
    save_participant(entry)


def test_rows_show_rank_movement_mean_and_answers_among_the_references(played, client):
    assert table_rows(client.get(BOARD)) == [
        "Crowd the mean forecast 0.1150",
        "1 up 1 Ann 0.1400 2/2",
        "2 down 1 Bob 0.1717 1/2 0.0100",
        "Always uniform an even guess 0.2917",
    ]


def test_the_board_names_its_rules(played, client):
    page = text_of(client.get(BOARD))
    assert "sum((q-o)**2)/2" in page
    assert "half the classical Brier sum" in page
    assert "charged the loss of an even guess" in page


def test_the_very_next_request_shows_each_change(played, ann, client):
    assert "Provisional" not in text_of(client.get(BOARD))
    make.question(played, "more")
    assert "Provisional" in text_of(client.get(BOARD))
    edit_entry(played, "Ann", name="<i>Annie</i>")
    assert "1 up 1 <i>Annie</i> 0.1400 2/2" in table_rows(client.get(BOARD))
    resolve(played.questions.get(key="rain"), None, "No")
    assert "1 <i>Annie</i> 0.3400 2/2" in table_rows(client.get(BOARD))


def test_those_who_answered_too_little_come_last_unranked(played, client):
    change_rules(played, None, played.board.loss, "omit", 80)
    assert table_rows(client.get(BOARD))[-1] == "Unranked Bob 0.0100 1/2"


@pytest.mark.parametrize("query", [{"q": "bO"}, {"group": "Blue"}, {"who": "bots"}])
def test_a_filter_keeps_the_rank(played, client, query):
    edit_entry(played, "Bob", group="Blue", is_bot=True)
    assert table_rows(client.get(BOARD, query))[1:-1] == ["2 down 1 Bob Bot Blue 0.1717 1/2 0.0100"]


def test_ones_own_row_is_pinned_on_every_page_and_shown_to_nobody_else(
    played, bob, client, client_of, monkeypatch
):
    monkeypatch.setattr(board, "ROWS_PER_PAGE", 1)
    assert table_rows(client_of(bob).get(BOARD))[0] == "2 down 1 Bob You 0.1717 1/2 0.0100"
    assert "Bob" not in text_of(client.get(BOARD))
    assert "Bob" in text_of(client.get(BOARD, {"page": 2}))


def test_from_five_questions_on_a_row_has_its_likely_rank_and_labels(tournament, organiser, ann, client):
    for number in range(5):
        question = make.question(tournament, f"q{number}")
        make.forecast(organiser, question, 0.9)
        make.forecast(ann, question, 0.6)
        assert "Likely rank" not in text_of(client.get(BOARD))
        resolve(question, None, "Yes")
    assert table_rows(client.get(BOARD))[0] == "1 organiser Organiser 0.0100 5/5 1 100%"


def test_another_loss_gives_an_unofficial_board(played, client):
    page = client.get(BOARD, {"loss": "brier-sum"})
    assert "These ranks do not count" in text_of(page)
    assert "1 up 1 Ann 0.2800 2/2" in table_rows(page)
    assert "do not count" not in text_of(client.get(BOARD, {"loss": "brier"}))
    assert client.get(BOARD, {"loss": "unknown"}).status_code == 404


def test_forecasts_below_the_floor_are_counted(rain, ann, client):
    make.forecast(ann, rain, 1)
    resolve(rain, None, "Yes")
    assert "1 forecast was below the floor" in text_of(client.get(BOARD, {"loss": "log"}))


def test_a_board_that_was_cached_is_still_hidden_once_private(played, client):
    client.get(BOARD)
    Tournament.objects.update(visibility="private")
    assert client.get(BOARD).status_code == 404


def test_a_warm_page_takes_one_query(played, client):
    client.get(BOARD)
    assert query_count(client, BOARD) == 1


def test_only_the_embedded_board_may_be_framed(played, ann, client_of):
    embedded, page = (client_of(ann).get(url) for url in (f"{BOARD}embed/", BOARD))
    assert "1 up 1 Ann 0.1400 2/2" in table_rows(embedded)
    assert "frame-ancestors *" in embedded["Content-Security-Policy"]
    assert "X-Frame-Options" not in embedded
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]


@pytest.mark.parametrize("visibility", ["invitation", "private"])
def test_only_a_public_board_is_embedded(played, ann, client_of, visibility):
    Tournament.objects.update(visibility=visibility)
    assert client_of(ann).get(f"{BOARD}embed/").status_code == 404


def test_names_and_groups_stay_text_in_the_table_and_the_pinned_row(played, bob, client_of):
    edit_entry(played, "Bob", name="<i>Bob", group="<u>Blue")
    page = client_of(bob).get(BOARD).text
    assert "<i>" not in page and "<u>" not in page and page.count("&lt;i&gt;Bob") == 2


def test_groups_are_offered_only_where_there_are_some(played, client):
    assert "/groups/" not in client.get(BOARD).text
    edit_entry(played, "Bob", group="Blue")
    assert "/t/spring/groups/" in client.get(BOARD).text


def test_page_links_keep_the_filters(played, client, monkeypatch):
    monkeypatch.setattr(board, "ROWS_PER_PAGE", 1)
    page = client.get(BOARD, {"who": "people", "page": 2, "x": '"><'}).text
    assert '<a href="?who=people&amp;x=%22%3E%3C&amp;page=1" rel="prev"' in page
    assert '<span aria-current="page">2</span>' in page and 'rel="next"' not in page


def test_two_tied_leaders_and_a_third_are_1_1_3(rain, ann, bob, client):
    for user, chance in [(ann, 0.9), (bob, 0.9), (make.user("Cy"), 0.8)]:
        make.forecast(user, rain, chance)
    resolve(rain, None, "Yes")
    people = [row.split()[:2] for row in table_rows(client.get(BOARD)) if row[0].isdigit()]
    assert people == [["1", "Ann"], ["1", "Bob"], ["3", "Cy"]]


def test_a_second_resolution_is_in_the_mean_at_the_next_request(tournament, ann, client):
    for key, chance, row in [("one", 0.8, "1 Ann 0.0400 1/1"), ("two", 0.4, "1 Ann 0.2000 2/2")]:
        question = make.question(tournament, key)
        make.forecast(ann, question, chance)
        resolve(question, None, "Yes")
        assert row in table_rows(client.get(BOARD))


def test_a_tenth_of_a_percent_is_not_scored_as_nothing(rain, ann, client):
    make.forecast(ann, rain, 0.001)
    resolve(rain, None, "Yes")
    assert "1 Ann 0.9980 1/1" in table_rows(client.get(BOARD))
