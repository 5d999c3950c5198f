"""A whole tournament as a zip file. The public one holds only what a stranger to the organisers may read."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from scoring.models import Board
from scoring.timeline import NO_TIME, Forecasts
from tournament.actions.departures import entry_mark
from tournament.actions.log import record_export
from tournament.actions.questions import EDITABLE
from tournament.models import Forecast, Question, Rationale, Tournament, User
from tournament.sheets.exports import leaderboard_rows
from tournament.sheets.writing import csv_text
from tournament.visibility import Viewer, forecasts_revealed

FORMAT, VERSION = "candor-archive", 1
TOURNAMENT = ["title", "description", "time_zone", "crowd_display", "simulated"]
LOSS = ["name", "description", "formula", "binary", "floor", "outcome_count"]
QUESTION = [*EDITABLE, "closed_at"]
PARTICIPANT = ["name", "group", "is_bot", "disqualified"]
ROSTER = ["real_name", "email", "student_id", "import_key", "joined_at"]
LOG = ["at", "kind", "text"]
FORECAST_HEADER = ["question", "participant", "time", "probabilities", "imported"]
README = """\
An archive of a Candor forecasting tournament, format version 1.

tournament.json    the format version, the details and the rules
questions.json     each question, with its outcomes and what happened
participants.json  each participant; the mark means something only to the site that made the archive
forecasts.csv      question id, participant id, time (UTC; empty if none), the probabilities as given, in the
                   order of the question's outcomes, or "withdrawn", and 1 if it came from a spreadsheet.
                   At equal times the later row wins.
comments.json      the notes that came with forecasts
log.json           the public log, oldest first
leaderboard.csv    the board when the archive was made

To work the board out again from the forecasts, on any Candor site:

    candor import_tournament copy --archive THIS.zip
    candor leaderboard copy --format csv
"""


def public_archive(tournament: Tournament) -> bytes:
    return _consistent(tournament, full=False)[0]


def full_archive(tournament: Tournament, actor: User | None) -> bytes:
    content, questions = _consistent(tournament, full=True)
    if hidden := sum(bool(each.forecast_count) and not forecasts_revealed(each) for each in questions):
        record_export(tournament, actor, hidden)
    return content


def _consistent(tournament: Tournament, full: bool) -> tuple[bytes, list[Question]]:
    """Start again if the board moves meanwhile, so that the archive's board follows from its forecasts."""
    while True:
        tournament = Tournament.objects.select_related("board__loss").get(pk=tournament.pk)
        questions = list(
            tournament.questions.select_related("resolution") if full else Viewer(tournament).questions()
        )
        content = _write(tournament, questions, full)
        if Board.objects.filter(
            pk=tournament.board_id, scores_version=tournament.board.scores_version
        ).exists():
            return content, questions


def _write(tournament: Tournament, questions: list[Question], full: bool) -> bytes:
    shown = [each for each in questions if each.forecast_count and (full or forecasts_revealed(each))]
    comments = _comments(tournament, shown, full)  # First, so that the forecast of each is there too.
    log = _log(tournament, questions)
    people = {line["participant"] for line in log}
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("README.txt", README)
        with archive.open("forecasts.csv", "w") as member:
            member.write(csv_text([FORECAST_HEADER]).encode())
            for question in shown:
                forecasts = Forecast.objects.arrays(question)
                people.update(forecasts.participants.tolist())
                member.write("".join(_lines(question, forecasts)).encode())
        entries = tournament.participants.order_by("pk").values("id", *PARTICIPANT, *ROSTER)
        documents = {
            "tournament": _tournament(tournament, full),
            "questions": [_question(question) for question in questions],
            "participants": [_participant(entry, full) for entry in entries if full or entry["id"] in people],
            "comments": comments,
            "log": log,
        }
        for name, document in documents.items():
            archive.writestr(
                f"{name}.json", json.dumps(document, ensure_ascii=False, indent=1, default=_plain)
            )
        archive.writestr("leaderboard.csv", csv_text(leaderboard_rows(tournament)))
    return file.getvalue()


def _tournament(tournament: Tournament, full: bool) -> dict[str, Any]:
    board = tournament.board
    rules = {"loss": _pick(board.loss, LOSS), "skips": board.skips, "coverage": board.coverage}
    return {
        "format": FORMAT,
        "version": VERSION,
        "full": full,
        **_pick(tournament, TOURNAMENT),
        "rules": rules,
    }


def _participant(entry: Mapping[str, Any], full: bool) -> dict[str, Any]:
    shown = {name: value for name, value in entry.items() if full or name not in ROSTER}
    return shown | {"mark": entry_mark(entry["id"], entry["joined_at"])}


def _question(question: Question) -> dict[str, Any]:
    resolution = question.resolution and {
        "order": question.resolution_id,
        "outcome": question.outcome,
        **_pick(question.resolution, ["known_at", "resolved_at"]),
    }
    return _pick(question, ["id", *QUESTION]) | {"resolution": resolution}


def _lines(question: Question, forecasts: Forecasts) -> Iterator[str]:
    # Writing a number is slow, and few are distinct.
    numbers, places = np.unique(forecasts.reports, return_inverse=True)
    reports = np.array([repr(number) for number in numbers.tolist()], dtype=object)[places].tolist()
    times = np.datetime_as_string(forecasts.times.astype("datetime64[us]"), timezone="UTC")
    times[forecasts.times == NO_TIME] = ""
    submitted = set(question.forecasts.filter(imported=False).values_list("participant", "at"))
    rows = zip(
        forecasts.participants.tolist(), forecasts.times.tolist(), times.tolist(), reports, strict=True
    )
    for person, at, time, report in rows:
        given = "withdrawn" if report[0] == "nan" else " ".join(report)
        yield f"{question.pk},{person},{time},{given},{(person, at) not in submitted:d}\n"


def _comments(tournament: Tournament, questions: list[Question], full: bool) -> list[dict[str, Any]]:
    shown = {question.pk for question in questions}
    rationales = Rationale.objects.filter(forecast__question__tournament=tournament).order_by("forecast")
    rows = rationales.values_list(
        "forecast__question", "forecast__participant", "forecast__at", "text", "hidden"
    )
    return [
        {"question": question, "participant": person, "microseconds": at, "text": text, "hidden": hidden}
        for question, person, at, text, hidden in rows
        if question in shown and (full or not hidden)
    ]


def _log(tournament: Tournament, questions: list[Question]) -> list[dict[str, Any]]:
    shown = {None, *(question.pk for question in questions)}
    lines = tournament.log.order_by("pk").values(*LOG, "question", "participant")
    return [dict(line) for line in lines if line["question"] in shown]


def _pick(source: object, names: list[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _plain(value: datetime | Decimal) -> str:
    return value.isoformat() if isinstance(value, datetime) else f"{value.normalize():f}"
