"""Commands, each from the start of its process to the end."""

from tests.benchmarks.contest import SLUG
from tests.benchmarks.timing import measure_command
from tests.benchmarks.work.resolving import undo
from tournament.actions.tokens import owner_of


def run(contest):
    # With so little data to work on, a command's time is its start.
    start = 1.0 if contest.shape.name == "small" else None
    key = contest.last.key
    yield measure_command(
        "`create_token`",
        ["create_token", "owner"],
        lambda printed: owner_of(printed.strip()) == contest.owner,
    ).within(1.0)
    yield measure_command(
        "`resolve`",
        ["resolve", SLUG, key, contest.outcomes[key]],
        lambda _: contest.board_is_right(),
        before=lambda: undo(contest),
    ).within(start)
    yield measure_command(
        "`leaderboard --format csv`",
        ["leaderboard", SLUG, "--format", "csv"],
        lambda printed: len(printed.splitlines()) == 1 + len(contest.listed),
    ).within(start)
    yield measure_command("`verify`", ["verify", SLUG], lambda printed: "equals a rebuild" in printed).within(
        start
    )
