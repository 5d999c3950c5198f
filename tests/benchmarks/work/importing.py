"""A wide sheet, as a form saves it, from file to leaderboard."""

import re
from time import perf_counter

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.benchmarks.results import MB, Result
from tests.benchmarks.scratch import scratch_file
from tests.benchmarks.timing import measure_command
from tests.benchmarks.visitors import browser_of, shows
from tournament.actions.tournaments import create_tournament
from tournament.models import Participant, Tournament, User
from tournament.queries.leaderboard import leaderboard
from tournament.sheets.archive import full_archive
from tournament.sheets.writing import write_table

PEOPLE, QUESTIONS = 3300, 50
ROSTER = 10_000


class Sheet:
    """Every person answers every question, in whole percentages."""

    def __init__(self, people, format):
        random = np.random.default_rng(0)
        given, happened = random.integers(0, 101, (people, QUESTIONS)), random.integers(0, 2, QUESTIONS)
        names, keys = [f"Person {number}" for number in range(people)], [f"q{n}" for n in range(QUESTIONS)]
        self.label = f"{people:,} x {QUESTIONS} {format}"
        self.slug = f"{format}-{people}"
        self.means = dict(zip(names, ((given / 100 - happened) ** 2).mean(axis=1), strict=True))
        self.questions, self.forecasts = scratch_file("questions.csv"), scratch_file(f"{self.slug}.{format}")
        asked = [
            [key, f"Will {key} happen?", "Yes" if yes else "No"]
            for key, yes in zip(keys, happened, strict=True)
        ]
        answers = [[name, *row] for name, row in zip(names, given.tolist(), strict=True)]
        self.questions.write_bytes(write_table([["key", "question", "outcome"], *asked], "csv"))
        self.forecasts.write_bytes(write_table([["Name", *keys], *answers], format))

    def is_the_board_of(self, slug):
        means = {row.name: row.mean_loss for row in leaderboard(Tournament.objects.get(slug=slug)).rows()}
        return means.keys() == self.means.keys() and all(abs(means[n] - self.means[n]) < 1e-9 for n in means)


def run(scale):
    target = 3.0 if scale == 1 else None
    # Made first, so that Brier is already proved for every row alike.
    organiser = User.objects.create_user("organiser", creates_tournaments=True)
    create_tournament(Tournament(slug="uploaded", title="Uploaded"), organiser)
    sheet = Sheet(round(PEOPLE * scale), "csv")
    yield _by_upload(sheet, browser_of(organiser), "uploaded").within(target)
    yield (single := _by_command(sheet).within(target))
    yield _by_command(Sheet(round(PEOPLE * scale), "xlsx")).within(target)
    yield _from_archive(sheet)
    yield _roster(round(ROSTER * scale), browser_of(organiser), "uploaded")
    tenfold = _by_command(Sheet(round(10 * PEOPLE * scale), "csv"))
    yield tenfold.growing_linearly_from(single).within(memory=1000 * MB)


def _by_command(sheet):
    return measure_command(
        f"`import_tournament`, {sheet.label}",
        ["import_tournament", sheet.slug, "--questions", sheet.questions, "--forecasts", sheet.forecasts],
        lambda _: sheet.is_the_board_of(sheet.slug),
        runs=1,
    )


def _by_upload(sheet, browser, slug):
    start = perf_counter()
    with sheet.questions.open("rb") as questions, sheet.forecasts.open("rb") as forecasts:
        files = {"questions": questions, "forecasts": forecasts}
        preview = browser.post(reverse("admin:import", args=[slug]), files).location
    digest = re.search(rb'name="confirm" value="([^"]+)"', browser.get(preview).body)[1]
    page = browser.get(browser.send_form(preview, {"confirm": digest}).location)
    seconds = perf_counter() - start
    assert shows(min(sheet.means, key=sheet.means.get))(page) and sheet.is_the_board_of(slug)
    return Result(f"Upload, preview, confirm and leaderboard, {sheet.label} (admin)", seconds)


def _from_archive(sheet):
    archive = scratch_file("archive.zip")
    archive.write_bytes(full_archive(Tournament.objects.get(slug=sheet.slug), None))
    return measure_command(
        f"`import_tournament`, an archive of the {sheet.label}",
        ["import_tournament", "restored", "--archive", archive],
        lambda _: sheet.is_the_board_of("restored"),
        runs=1,
    )


def _roster(people, browser, slug):
    rows = [[f"Student {number}", f"student{number}@example.org"] for number in range(people)]
    file = SimpleUploadedFile("roster.csv", write_table([["Name", "E-mail"], *rows], "csv"))
    start = perf_counter()
    reply = browser.post(reverse("admin:roster", args=[slug]), {"file": file})
    seconds = perf_counter() - start
    assert reply.status == 302 and Participant.objects.exclude(email="").count() == people
    return Result(f"Upload a roster of {people:,} (admin)", seconds)
