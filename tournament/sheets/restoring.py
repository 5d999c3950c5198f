"""Reading an archive into a plan. It may come from anyone, so its values are checked like typed ones."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from hashlib import sha256
from itertools import count
from typing import Any, TypeVar
from zipfile import ZipFile

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Model
from numpy.typing import NDArray

from scoring.models import Board, Loss
from scoring.timeline import NO_TIME, Forecasts
from tournament.actions.departures import departures_by_entry
from tournament.actions.imports import Comment, History, Plan
from tournament.actions.log import Kind
from tournament.actions.questions import clean_question
from tournament.actions.resolutions import Decision, check_decision
from tournament.clock import to_micros
from tournament.models import LogEntry, Participant, Question, Rationale
from tournament.probabilities import check_forecast
from tournament.sheets import archive as layout
from tournament.sheets.limits import ZIP, Limits, UnreadableFile, open_zip, read_member
from tournament.sheets.report import Report, counted
from tournament.sheets.table import read_table
from tournament.text import fold

M = TypeVar("M", bound=Model)
Document = dict[str, Any]


def add_archive(plan: Plan, content: bytes, name: str, limits: Limits, report: Report) -> None:
    mark = f"SHA-256 {sha256(content).hexdigest()[:16]}"
    tournament = plan.tournament
    if not content.startswith(ZIP):
        raise _not_an_archive(name)
    if tournament.pk and tournament.log.filter(kind=Kind.IMPORTED, text__contains=mark).exists():
        report.facts["Archive"] = "already imported into this tournament"
        return
    with open_zip(content, name, limits) as archive:
        if "tournament.json" not in archive.namelist():
            raise _not_an_archive(name)
        if tournament.pk and (tournament.questions.exists() or tournament.participants.exists()):
            raise UnreadableFile(
                f"{tournament.slug} already has questions or participants. "
                f"Import {name} into a new tournament."
            )
        try:
            _read(plan, archive, name, limits)
        except (
            ValidationError,
            LookupError,
            TypeError,
            ValueError,
            ArithmeticError,
            AttributeError,
            RecursionError,
        ) as error:
            cause = (
                " ".join(error.messages)
                if isinstance(error, ValidationError)
                else f"{type(error).__name__}: {error}"
            )
            raise UnreadableFile(
                f"{name} is damaged or was edited ({cause[:300]}). Export it again."
            ) from error
    counts = {
        "question": len(plan.questions),
        "participant": len(plan.participants),
        "forecast": plan.forecast_count,
    }
    held = ", ".join(counted(number, noun) for noun, number in counts.items())
    plan.summary = f"From an archive ({mark}): {held}. The lines before this one came with it."
    if plan.departures:
        gone = counted(len(plan.departures), "person", "people")
        report.notes.append(f"Restored without name, details or notes: {gone} whose account was deleted.")
    report.facts |= {
        "Archive": f"“{tournament.title}”: {held}",
        "Rules": f"{plan.loss.formula}; skips: {plan.skips}",
    }


def _not_an_archive(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is not a Candor archive. Import a spreadsheet as questions or forecasts.")


def _read(plan: Plan, archive: ZipFile, name: str, limits: Limits) -> None:
    def load(member: str) -> Any:
        content = read_member(archive, f"{member}.json", name, limits)
        limits.check_cells(name, sum(map(content.count, b",[{:")))  # Each can cost 100 bytes once parsed.
        document = json.loads(content)
        limits.check_forecasts(name, len(document), f"items in {member}.json")
        return document

    details = load("tournament")
    if details.get("format") != layout.FORMAT:
        raise _not_an_archive(name)
    if details["version"] != layout.VERSION:
        raise UnreadableFile(
            f"{name} has format version {details['version']}, which needs a newer Candor. Upgrade first."
        )
    _add_details(plan, details)
    asked = load("questions")
    limits.check_questions(name, len(asked))
    questions = _add_questions(plan, asked)
    entered = load("participants")
    limits.check_people(name, len(entered))
    people, departed = _add_participants(plan, entered)
    forecasts = read_member(archive, "forecasts.csv", name, limits)
    imported = _add_forecasts(plan, forecasts, name, questions, list(people), limits)
    resolved = {row["key"]: _moment(row["resolution"]["resolved_at"]) for row in asked if row["resolution"]}
    log = [
        _filled(
            LogEntry(
                tournament=plan.tournament,
                question=line["question"] and questions[line["question"]],
                participant=line["participant"] and people[line["participant"]],
            ),
            line,
            layout.LOG,
        )
        for line in load("log")
    ]
    comments = [
        _comment(row, questions, people) for row in load("comments") if row["participant"] not in departed
    ]
    plan.history = History(log, comments, resolved, imported)


def _filled(instance: M, row: Document, names: list[str]) -> M:
    for name in names:
        field = getattr(type(instance), name).field
        value = row[name] if row[name] is None and field.null else field.to_python(row[name])
        if "\0" in str(value) or (value is None and not field.null):
            raise ValueError(name)
        str(value).encode()  # JSON can spell half a character, which no database takes.
        if name != "email" and field.editable and value not in ("", None, []):
            field.clean(value, instance)
        if field.max_length and len(value) > field.max_length:
            raise ValueError(name)
        setattr(instance, name, _moment(value.isoformat()) if isinstance(value, datetime) else value)
    return instance


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _add_details(plan: Plan, details: Document) -> None:
    # An organiser who made the tournament to receive the archive has just chosen its title.
    _filled(
        plan.tournament,
        details,
        [name for name in layout.TOURNAMENT if name != "title" or not plan.tournament.pk],
    )
    plan.has_new_details = True
    board = _filled(Board(), details["rules"], ["skips", "coverage"])
    plan.skips, plan.coverage = board.skips, board.coverage
    loss = _filled(Loss(), details["rules"]["loss"], layout.LOSS)
    same = Loss.objects.filter(formula=loss.formula, binary=loss.binary, floor=loss.floor)
    # A name never stands for a loss: another site may mean something else by it.
    names = (loss.name if number == 1 else f"{loss.name[:40]}-{number}" for number in count(1))
    known = same.filter(name=loss.name).first()  # Under another name, it may be someone's private loss.
    loss.name = next(name for name in names if not Loss.objects.filter(name=name).exists())
    plan.loss = known or loss


def _add_questions(plan: Plan, rows: list[Document]) -> dict[int, Question]:
    questions = {
        row["id"]: _filled(Question(tournament=plan.tournament), row, layout.QUESTION) for row in rows
    }
    plan.questions = list(questions.values())
    for question in plan.questions:
        clean_question(question)
    for row in sorted((row for row in rows if row["resolution"]), key=lambda row: row["resolution"]["order"]):
        outcome, known_at = row["resolution"]["outcome"], row["resolution"]["known_at"]
        plan.decisions.append(
            Decision(questions[row["id"]], outcome, _moment(known_at) if known_at else None)
        )
        check_decision(questions[row["id"]], plan.decisions[-1])
    return questions


def _add_participants(plan: Plan, rows: list[Document]) -> tuple[dict[int, Participant], set[int]]:
    """Each entry by its id, and the ids of those whose accounts this site has deleted."""
    people = {row["id"]: _participant(plan, row) for row in rows}
    known = departures_by_entry()
    departed = {row["id"]: known[row["mark"]] for row in rows if row.get("mark") in known}
    for pk in departed:
        public = {name: getattr(people[pk], name) for name in layout.PARTICIPANT}
        people[pk] = Participant(
            tournament=plan.tournament, **public | {"name": f"Former participant {pk:d}"}
        )
    plan.participants, plan.departures = list(people.values()), list(departed.values())
    return people, set(departed)


def _participant(plan: Plan, row: Document) -> Participant:
    names = layout.PARTICIPANT + [name for name in layout.ROSTER if name in row]
    entry = _filled(Participant(tournament=plan.tournament), row, names)
    entry.import_key = entry.import_key or f"name:{fold(entry.name)}"
    return entry


def _comment(row: Document, questions: dict[int, Question], people: dict[int, Participant]) -> Comment:
    note = _filled(Rationale(), row, ["text", "hidden"])
    at = int(np.int64(row["microseconds"]))
    return Comment(questions[row["question"]], people[row["participant"]], at, note.text, note.hidden)


def _add_forecasts(
    plan: Plan, content: bytes, name: str, questions: dict[int, Question], people: list[int], limits: Limits
) -> dict[str, NDArray[np.bool_]]:
    """Returns which of each question's forecasts had come from a spreadsheet."""
    limits.check_forecasts(name, content.count(b"\n") - 1)
    limits.check_probabilities(name, content.count(b" "))
    table = read_table(
        content, f"forecasts.csv in {name}", recognises=layout.FORECAST_HEADER.__contains__, limits=limits
    )
    asked, person, time, given, mark = (
        table.columns[table.header.index(title)] for title in layout.FORECAST_HEADER
    )
    places = {pk: place for place, pk in enumerate(people)}
    participants = np.array([places[int(pk)] for pk in person.values], dtype=np.int64)[person.codes]
    times = np.array([to_micros(_moment(text)) if text else NO_TIME for text in time.values], dtype=np.int64)
    order = np.argsort(asked.codes, kind="stable")
    reports = [_report(text) for text in given.values]
    marks = np.array([{"0": False, "1": True}[text] for text in mark.values], dtype=bool)[mark.codes]
    imported, size = {}, 0
    for pk, rows in zip(asked.values, np.split(order, np.cumsum(np.bincount(asked.codes))), strict=False):
        question = questions[int(pk)]
        used, kinds = np.unique(given.codes[rows], return_inverse=True)
        limits.check_probabilities(name, size := size + len(rows) * len(question.outcomes))
        withdrawal = [np.nan] * len(question.outcomes)
        found = np.array([reports[code] or withdrawal for code in used]).reshape(len(used), len(withdrawal))
        plan.forecasts.append(
            (question, Forecasts(participants[rows], times[time.codes[rows]], found[kinds]))
        )
        imported[question.key] = marks[rows]
    return imported


def _report(text: str) -> list[float] | None:
    return None if text == "withdrawn" else check_forecast([Decimal(number) for number in text.split()])
