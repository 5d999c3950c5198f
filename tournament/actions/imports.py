"""Storing what was read from files: all of it, or nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from scoring import resolution
from scoring.models import Board, Loss, Resolution
from scoring.timeline import Forecasts
from scoring.verdicts import require_usable
from tournament.actions.log import Kind, record
from tournament.actions.losses import save_loss
from tournament.actions.participants import name_apart
from tournament.actions.questions import save_questions
from tournament.actions.resolutions import Decision, close_early, lock, settle
from tournament.actions.rules import change_rules
from tournament.actions.tournaments import create_tournament, save_details
from tournament.models import (
    Departure,
    Forecast,
    LogEntry,
    Participant,
    Question,
    Rationale,
    State,
    Tournament,
    User,
)
from tournament.queries.rescoring import fresh_scores

DETAILS = ["real_name", "email", "student_id", "group"]

Progress = Callable[[int, int], object]  # Given the forecasts stored so far, and their total.


class Overtaken(Exception):
    """The tournament changed after the import was planned. Nothing was stored; plan it again."""


@dataclass(frozen=True)
class Comment:
    question: Question
    participant: Participant
    at: int
    text: str
    hidden: bool


@dataclass
class History:
    """What only an archive brings."""

    log: list[LogEntry]
    comments: list[Comment]
    resolved_at: dict[str, datetime]  # By key, as is the next.
    imported: dict[str, NDArray[np.bool_]]  # For each forecast, whether it first came from a spreadsheet.


@dataclass
class Plan:
    """Checked changes to a tournament. It, its loss, and any question or participant may be unsaved."""

    tournament: Tournament
    loss: Loss
    skips: str
    coverage: int
    version: UUID | None = None  # Of the board, when the plan was begun.
    has_new_details: bool = False
    questions: list[Question] = field(default_factory=list)
    participants: list[Participant] = field(default_factory=list)
    updated: list[Participant] = field(default_factory=list)
    departures: list[list[str]] = field(default_factory=list)  # The marks of each, for a restored copy.
    # Here a participant is a place in `participants`.
    forecasts: list[tuple[Question, Forecasts]] = field(default_factory=list)
    closing: list[Question] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    history: History | None = None
    summary: str = ""  # For the public log.

    @property
    def forecast_count(self) -> int:
        return sum(len(forecasts.times) for _question, forecasts in self.forecasts)

    @property
    def has_new_rules(self) -> bool:
        board = self.tournament.board if self.tournament.pk else None
        return not board or (board.loss, board.skips, board.coverage) != (
            self.loss,
            self.skips,
            self.coverage,
        )

    @property
    def changes_anything(self) -> bool:
        return bool(self.summary or self.has_new_rules or self.has_new_details)

    def require_proper_loss(self) -> None:
        """Call it outside any transaction: a first check takes a while."""
        counts = {len(question.outcomes) for question in self.questions}
        if self.has_new_rules:
            counts |= {self.loss.outcome_count} | (
                self.tournament.outcome_counts() if self.tournament.pk else set()
            )
        require_usable(self.loss.function, counts)


def carry_out(plan: Plan, actor: User | None, progress: Progress = lambda done, total: None) -> None:
    plan.require_proper_loss()
    try:
        with _room_for_indexes(), transaction.atomic():
            _set_up(plan, actor)
            tournament = plan.tournament
            save_questions(tournament, actor, plan.questions)
            # Questions before participants, the order in which a first submission takes its locks.
            involved = [question for question, _rows in plan.forecasts] + [
                each.question for each in plan.decisions
            ]
            board, locked = lock(tournament, involved)
            _save_participants(plan)
            _append_forecasts(plan, locked, progress)
            _rescore(board, tournament, [locked[question.pk] for question, _rows in plan.forecasts])
            if plan.summary and not plan.history:
                record(tournament, actor, Kind.IMPORTED, plan.summary)
            for question in plan.closing:
                close_early(question, actor)
            settle(tournament, actor, plan.decisions)
            if plan.history:
                _restore(tournament, plan.history)
                record(tournament, actor, Kind.IMPORTED, plan.summary)
    except IntegrityError as error:  # Someone took the short name, or joined under a name in the file.
        raise Overtaken from error


@contextmanager
def _room_for_indexes() -> Iterator[None]:
    """In SQLite's usual 2 MB, a large import writes the same index pages again for every question."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA cache_size = -100000")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual:d}")


def _set_up(plan: Plan, actor: User | None) -> None:
    tournament = plan.tournament
    if tournament.pk and resolution.lock(tournament.board_id).version != plan.version:
        raise Overtaken
    if not plan.loss.pk:
        save_loss(plan.loss)
    if not tournament.pk:
        create_tournament(tournament, actor, plan.loss, plan.skips, plan.coverage)
        return
    if plan.has_new_details:
        save_details(tournament, actor)
    if plan.has_new_rules:
        change_rules(tournament, actor, plan.loss, plan.skips, plan.coverage)


def _save_participants(plan: Plan) -> None:
    taken = set(plan.tournament.participants.values_list("folded_name", flat=True))
    new = [entry for entry in plan.participants if not entry.pk]
    name_apart(new, taken)
    Participant.objects.bulk_create(new, batch_size=2000)
    Departure.objects.bulk_create(
        Departure(tournament=plan.tournament, marks=each) for each in plan.departures
    )
    for entry in plan.updated:
        entry.save(update_fields=DETAILS)


def _append_forecasts(plan: Plan, locked: dict[int, Question], progress: Progress) -> None:
    ids = np.array([entry.pk for entry in plan.participants], dtype=np.int64)
    done, total = 0, plan.forecast_count
    for question, forecasts in plan.forecasts:
        rows = replace(forecasts, participants=ids[forecasts.participants])
        # In the order of the index, which is much the quickest to insert; the sort keeps ties in order.
        order = np.lexsort((rows.times, rows.participants))
        marks = plan.history.imported[question.key][order].tolist() if plan.history else None
        Forecast.objects.append_imported(locked[question.pk], rows[order], marks)
        done += len(rows.times)
        progress(done, total)


def _rescore(board: Board, tournament: Tournament, questions: list[Question]) -> None:
    if resolved := [question for question in questions if question.state == State.RESOLVED]:
        resolution.rebuild(board, fresh_scores(resolved, board.rules, tournament.disqualified_ids()))


def _restore(tournament: Tournament, history: History) -> None:
    """The archive's log takes the place of the lines that replaying its resolutions has just written."""
    tournament.log.filter(kind__in=[Kind.RESOLVED, Kind.ANNULLED]).delete()
    LogEntry.objects.bulk_create(history.log, batch_size=2000)
    for key, pk in tournament.questions.exclude(resolution=None).values_list("key", "resolution"):
        Resolution.objects.filter(pk=pk).update(resolved_at=history.resolved_at[key])
    rationales = {}
    for comment in history.comments:
        rows = Forecast.objects.filter(
            question=comment.question, participant=comment.participant, at=comment.at
        )
        row = rows.last()
        if row is None:
            raise ValidationError(_("The archive has a comment on a forecast that it does not hold."))
        rationales[row.pk] = Rationale(forecast=row, text=comment.text, hidden=comment.hidden)
    Rationale.objects.bulk_create(rationales.values(), batch_size=2000)
