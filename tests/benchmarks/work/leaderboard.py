"""The leaderboard, from warmest to coldest, and its rank intervals."""

from functools import partial
from itertools import count
from math import ceil
from urllib.parse import urlencode
from uuid import uuid4

from scoring.models import Board
from scoring.resolution import touch
from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MB, MS
from tests.benchmarks.timing import measure
from tests.benchmarks.visitors import Visitor, browser_of, shows
from tournament.pages.board import ROWS_PER_PAGE
from tournament.queries.leaderboard import leaderboard
from tournament.queries.luck import rank_luck

PAGE, API = f"/t/{SLUG}/leaderboard/", f"/api/v1/tournaments/{SLUG}/leaderboard"
TARGET = 3 * MS


def run(contest):
    stranger, member = Visitor(), browser_of(contest.member)
    rows = leaderboard(contest.current()).rows()
    leader, trailer = shows(rows[0].name), shows(rows[-1].name)
    last_page = f"{PAGE}?page={ceil(len(rows) / ROWS_PER_PAGE)}"

    intervals = measure(
        "Rank intervals, from stored scores",
        lambda: rank_luck(contest.current()),
        lambda luck: len(luck.participants) == len(rows) and luck.first.sum() > 1 - 1e-9,
        before=lambda: _forget_scores(contest),
    )
    yield intervals.within(0.5, memory=300 * MB) if contest.shape.name == "large" else intervals
    for work, visitor, address, check in [
        ("Leaderboard page", stranger, PAGE, leader),
        ("Leaderboard page, signed in", member, PAGE, leader),
        ("Leaderboard page, the last", stranger, last_page, trailer),
        ("Leaderboard, 100 rows (API)", stranger, API, leader),
        (
            "Leaderboard, the last 100 rows (API)",
            stranger,
            f"{API}?offset={max(len(rows) - 100, 0)}",
            trailer,
        ),
    ]:
        yield measure(work, partial(visitor.get, address), check).within(TARGET)
    visits = count()

    def unseen(address):
        """A rendered table is kept under its whole address, so a new one has to be rendered."""
        return lambda: stranger.get(f"{address}&visit={next(visits)}")

    yield measure("Leaderboard page that nobody has seen yet", unseen(last_page), trailer).within(TARGET)
    search, found = f"{PAGE}?{urlencode({'q': rows[-1].name})}", shows(f"/p/{rows[-1].participant_id}/")
    yield measure("Leaderboard, a new search", unseen(search), found).within(50 * MS)
    yield measure(
        "Leaderboard, bots alone (API)", partial(stranger.get, API, {"bots": "true"}), shows('"bot":true')
    ).within(50 * MS)
    yield measure(
        "Leaderboard page, first after a rename",
        partial(stranger.get, PAGE),
        leader,
        before=lambda: touch(contest.tournament.board_id),
    )


def _forget_scores(contest):
    """As a resolution does."""
    Board.objects.filter(pk=contest.tournament.board_id).update(version=uuid4(), scores_version=uuid4())
