"""Downloads, the archive and backups."""

from functools import partial
from zipfile import ZipFile

from django.urls import reverse

from tests.benchmarks.contest import SLUG
from tests.benchmarks.scratch import scratch_file
from tests.benchmarks.timing import measure, measure_command
from tests.benchmarks.visitors import browser_of, shows


def run(contest):
    member, organiser = browser_of(contest.member), browser_of(contest.organiser)
    for work, visitor, address, text in [
        ("Leaderboard as CSV", member, f"/t/{SLUG}/leaderboard.csv", contest.entry.name),
        ("Leaderboard as xlsx", member, f"/t/{SLUG}/leaderboard.xlsx", "xl/worksheets/sheet1.xml"),
        ("Download of one's data", member, "/account/data.json", contest.entry.name),
        ("Own forecasts as CSV", member, f"/t/{SLUG}/my-forecasts.csv", contest.last.key),
        (
            "Gradebook as CSV",
            organiser,
            reverse("admin:export_gradebook", args=[SLUG, "csv"]),
            contest.last.key,
        ),
    ]:
        yield measure(work, partial(visitor.get, address), shows(text))
    archive = scratch_file("archive.zip")
    yield measure_command(
        "`export_tournament`",
        ["export_tournament", SLUG, archive],
        lambda _: ZipFile(archive).testzip() is None,
        runs=1,
    )
    backup = scratch_file("backup")
    yield measure_command("`backup`", ["backup", backup], lambda _: backup.stat().st_size > 0, runs=1)
    yield measure_command(
        "`restore --replace`", ["restore", backup, "--replace"], lambda _: contest.board_is_right(), runs=1
    )
