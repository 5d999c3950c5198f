"""Closing, resolving, correcting, annulling, undoing and reopening.

Each locks the board and then the question, and commits together with the standings and a line in the log.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.models import Board
from scoring.resolution import Result
from scoring.timeline import Rules
from tournament.actions.log import Kind, record
from tournament.clock import from_micros
from tournament.formats import written
from tournament.models import LogEntry, Question, State, Timing, Tournament, User
from tournament.models.questions import cutoff_from
from tournament.queries.rescoring import score


@dataclass(frozen=True)
class Decision:
    """The label of a question's outcome, or None to annul it.

    Given `seen`, the id of the resolution that the organiser was shown or 0 for none, it overrules no other.
    """

    question: Question
    outcome: str | None
    known_at: datetime | None = None
    seen: int | None = None


def resolve(question: Question, actor: User | None, outcome: str, known_at: datetime | None = None) -> None:
    settle(question.tournament, actor, [Decision(question, outcome, known_at)])


def annul(question: Question, actor: User | None) -> None:
    settle(question.tournament, actor, [Decision(question, None)])


@transaction.atomic
def settle(tournament: Tournament, actor: User | None, decisions: Sequence[Decision]) -> int:
    """Resolve, correct or annul each question. Returns how many changed: a repeat does nothing."""
    board, questions = lock(tournament, (decision.question for decision in decisions))
    rules, disqualified = board.rules, tournament.disqualified_ids()
    results = {}
    for decision in decisions:
        question = questions[decision.question.pk]
        if result := _result(question, decision, rules, disqualified):
            results[question] = result
    if not results:
        return 0
    LogEntry.objects.bulk_create(_log_line(question, result, actor) for question, result in results.items())
    replaced = [question.resolution_id for question in results if question.resolution_id]
    for question, new in zip(results, resolution.resolve(board, [*results.values()], replaced), strict=True):
        question.resolution = new
        question.save(update_fields=["resolution", "closed_at"])
    return len(results)


@transaction.atomic
def undo(question: Question, actor: User | None, seen: int | None = None) -> None:
    board, question = _lock_one(question)
    if not question.resolution_id:
        raise ValidationError(_("%s is not resolved, so there is nothing to undo.") % question.key)
    _require_unchanged(question, seen)
    text = _("It was %s. The question stays closed.") % _verdict(question.outcome)
    resolution.undo(board, [question.resolution_id])
    record(question.tournament, actor, Kind.UNDONE, text, question=question)


@transaction.atomic
def close_early(question: Question, actor: User | None) -> None:
    _board, question = _lock_one(question)
    if question.state != State.OPEN:
        raise ValidationError(_("%s is not open, so it cannot be closed.") % question.key)
    _stop_forecasts(question)
    question.save(update_fields=["closed_at"])
    record(question.tournament, actor, Kind.CLOSED, _("It takes no more forecasts."), question=question)


@transaction.atomic
def reopen(question: Question, actor: User | None, closes: datetime | None) -> None:
    """Take forecasts again until `closes`. First tell the organiser that those made have been visible."""
    _board, question = _lock_one(question)
    if question.state != State.CLOSED:
        raise ValidationError(_("Only a closed question that is not resolved can be reopened."))
    if question.timing == Timing.AVERAGED and closes != question.closes:
        raise ValidationError(_("An averaged question keeps its planned closing time."))
    if closes and closes <= timezone.now():
        raise ValidationError(
            _("The closing time has passed. To reopen a question it must be in the future.")
        )
    question.closed_at, question.closes = None, closes
    question.save(update_fields=["closed_at", "closes"])
    until = written(closes, question.tournament.zone) if closes else _("further notice")
    text = _("Open until %s. Its forecasts were visible while it was closed.") % until
    record(question.tournament, actor, Kind.REOPENED, text, question=question)


def check_decision(question: Question, decision: Decision) -> None:
    if question.state in (State.DRAFT, State.UPCOMING):
        raise ValidationError(
            _("%s has not opened yet, so it cannot be resolved or annulled.") % question.key
        )
    if decision.outcome is not None:
        question.outcome_index(decision.outcome)
    known_at = decision.known_at
    if known_at and known_at > timezone.now():
        raise ValidationError(
            {"known_at": _("The outcome of %s cannot have been known in the future.") % question.key}
        )
    if known_at and question.opens and known_at <= question.opens:
        message = _("%s had not opened by then. If its outcome was known from the start, annul it.")
        raise ValidationError({"known_at": message % question.key})


def share_after_cutoff(question: Question, known_at: datetime | None = None) -> float:
    """The share of the window that everyone would be charged the uniform loss for, if resolved now."""
    window = question.window(min(filter(None, [question.cutoff, known_at, timezone.now()])))
    return 1 - window.elapsed / window.length


def lock(tournament: Tournament, questions: Iterable[Question]) -> tuple[Board, dict[int, Question]]:
    """The board, and by id those of the questions that are stored, locked and as they are now."""
    board = resolution.lock(tournament.board_id)
    ids = {question.pk for question in questions if question.pk}
    current = list(tournament.questions.filter(pk__in=ids).locked())
    if len(current) < len(ids):
        raise ValidationError(_("Someone has just deleted this question."))
    prefetch_related_objects([question for question in current if question.resolution_id], "resolution")
    return board, {question.pk: question for question in current}


def _lock_one(question: Question) -> tuple[Board, Question]:
    board, questions = lock(question.tournament, [question])
    return board, questions[question.pk]


def _result(question: Question, decision: Decision, rules: Rules, disqualified: list[int]) -> Result | None:
    check_decision(question, decision)
    outcome = None if decision.outcome is None else question.outcome_index(decision.outcome)
    previous = question.resolution
    known_at = decision.known_at or (previous.known_at if previous else None)
    if previous and (previous.outcome, previous.known_at) == (outcome, known_at):
        return None
    _require_unchanged(question, decision.seen)
    if question.state == State.OPEN:
        _stop_forecasts(question)
    if outcome is None:
        return Result(known_at=known_at)
    window = question.window(cutoff_from(question.closes, question.closed_at, known_at))
    return Result(outcome, known_at, score(question, window, outcome, rules, disqualified))


def _require_unchanged(question: Question, seen: int | None) -> None:
    if seen is not None and seen != (question.resolution_id or 0):
        raise ValidationError(
            _("Someone has just changed this question's outcome. If you still mean yours, send it again.")
        )


def _stop_forecasts(question: Question) -> None:
    # After the newest forecast, even one stamped by a machine whose clock is ahead.
    newest = question.forecasts.aggregate(at=Max("at", default=0))["at"]
    question.closed_at = max(timezone.now(), from_micros(max(newest, 0) + 1))


def _log_line(question: Question, result: Result, actor: User | None) -> LogEntry:
    label = None if result.outcome is None else question.outcomes[result.outcome]
    if question.resolution:
        kind = Kind.ANNULLED if label is None else Kind.CORRECTED
        text = _("It was %(old)s, and is now %(new)s.") % {
            "old": _verdict(question.outcome),
            "new": _verdict(label),
        }
    elif label is None:
        kind, text = Kind.ANNULLED, _("It counts for nobody.")
    else:
        kind, text = Kind.RESOLVED, _("The outcome is “%s”.") % label
    if label is not None and result.known_at:
        text += " " + _("Known from %s.") % written(result.known_at, question.tournament.zone)
    return LogEntry(tournament=question.tournament, actor=actor, kind=kind, text=text, question=question)


def _verdict(label: str | None) -> str:
    return _("annulled") if label is None else _("resolved as “%s”") % label
