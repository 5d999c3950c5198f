"""Submitting, updating and withdrawing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

import numpy as np
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from tournament.actions.participants import join
from tournament.arrival import arrival_time
from tournament.clock import to_micros
from tournament.limits import seconds_to_wait
from tournament.models import Forecast, Participant, Question, Rationale, State
from tournament.models.forecasts import RATIONALE_LENGTH
from tournament.probabilities import both_sides, check_forecast
from tournament.visibility import Viewer


@dataclass(frozen=True)
class Answer:
    """For the question `key`: the chance of Yes, a fraction for each outcome, or None to withdraw."""

    key: str
    probabilities: Decimal | Mapping[str, Decimal] | None
    rationale: str = ""


@dataclass
class Receipt:
    """What became of each answer, by its position in the submission."""

    at: datetime
    stored: list[int] = field(default_factory=list)
    unchanged: list[int] = field(default_factory=list)
    errors: dict[int, ValidationError] = field(default_factory=dict)


class TooManySubmissions(Exception):
    def __init__(self, retry_after: int) -> None:
        self.retry_after = retry_after


def submit(viewer: Viewer, answers: Sequence[Answer], *, partial: bool = False) -> Receipt:
    """Store the answers, all or none unless `partial`. The first one stored joins the tournament."""
    # Stamped before waiting for any lock, so that a busy site never makes anyone late.
    receipt = Receipt(arrival_time())
    if viewer.user is None or not viewer.may_forecast:
        raise PermissionDenied(_("You cannot forecast in this tournament."))
    if wait := seconds_to_wait("submit", viewer.user.pk, settings.SUBMISSIONS_PER_MINUTE):
        raise TooManySubmissions(wait)
    with transaction.atomic():
        rows = _checked_rows(viewer, answers, receipt)
        if rows and (partial or not receipt.errors):
            if viewer.entry or not all(row.withdrawn for row in rows.values()):
                _append(viewer.entry or join(viewer.tournament, viewer.user), rows, answers, receipt)
            else:
                receipt.unchanged += rows
    return receipt


def probabilities_for(
    question: Question, given: Decimal | Mapping[str, Decimal], floor: Decimal
) -> list[float]:
    """Valid probabilities in the order of the question's outcomes."""
    if isinstance(given, Decimal):
        if not question.is_binary:
            raise ValidationError(_("Give a probability for each of: %s.") % ", ".join(question.outcomes))
        return check_forecast(both_sides(given), floor)
    values = {question.outcome_index(label): value for label, value in given.items()}
    if len(values) < len(given):
        raise ValidationError(_("An outcome is given twice."))
    if missing := [label for index, label in enumerate(question.outcomes) if index not in values]:
        raise ValidationError(_("A probability is missing for: %s.") % ", ".join(missing))
    return check_forecast([values[index] for index in sorted(values)], floor)


def hide_rationale(rationale: Rationale, hidden: bool = True) -> None:
    rationale.hidden = hidden
    rationale.save(update_fields=["hidden"])


def _checked_rows(viewer: Viewer, answers: Sequence[Answer], receipt: Receipt) -> dict[int, Forecast]:
    keys = {answer.key for answer in answers if "\0" not in answer.key}
    questions = {
        question.key: question for question in viewer.tournament.questions.filter(key__in=keys).locked()
    }
    rows, seen = {}, set()
    for position, answer in enumerate(answers):
        try:
            if answer.key in seen:
                raise ValidationError(
                    _("This question is answered twice in one submission."), code="question"
                )
            seen.add(answer.key)
            question = _open_question(questions.get(answer.key), receipt.at)
            rows[position] = _row(question, answer, viewer.tournament.board.loss.floor, receipt.at)
        except ValidationError as error:
            receipt.errors[position] = error
    return rows


def _open_question(question: Question | None, stamp: datetime) -> Question:
    if question is None or question.state_at(stamp) in (State.DRAFT, State.UPCOMING):
        raise ValidationError(_("There is no such question in this tournament."), code="question")
    if question.state_at(stamp) != State.OPEN:
        raise ValidationError(_("This question has closed, so it takes no more forecasts."), code="question")
    return question


def _row(question: Question, answer: Answer, floor: Decimal, stamp: datetime) -> Forecast:
    if len(answer.rationale) > RATIONALE_LENGTH:
        raise ValidationError(
            _("A rationale can have at most %d characters.") % RATIONALE_LENGTH, code="rationale"
        )
    ProhibitNullCharactersValidator(code="rationale")(answer.rationale)
    if answer.probabilities is None:
        probabilities = [math.nan] * len(question.outcomes)
    else:
        probabilities = probabilities_for(question, answer.probabilities, floor)
    return Forecast(question=question, at=to_micros(stamp), probabilities=probabilities)


def _append(
    entry: Participant, rows: dict[int, Forecast], answers: Sequence[Answer], receipt: Receipt
) -> None:
    newest = Forecast.objects.newest(entry, (row.question for row in rows.values()))
    for position, row in rows.items():
        row.participant = entry
        repeated = _repeats(row, answers[position].rationale.strip(), newest.get(row.question_id))
        (receipt.unchanged if repeated else receipt.stored).append(position)
    _note_repeats([newest.get(rows[position].question_id) for position in receipt.unchanged], receipt.at)
    stored = [rows[position] for position in receipt.stored]
    restated = [copy for row in stored if (copy := _overtaking_repeat(row, newest.get(row.question_id)))]
    Forecast.objects.bulk_create([*stored, *restated])
    Rationale.objects.bulk_create(
        Rationale(forecast=rows[position], text=text)
        for position in receipt.stored
        if (text := answers[position].rationale.strip())
    )
    _count([row for row in stored if row.question_id not in newest], forecasters=1)
    _count([row for row in stored if row.question_id in newest])
    _count(restated)


def _repeats(row: Forecast, rationale: str, newest: Forecast | None) -> bool:
    """Saying again what already stands adds no row, so a retry or a double click is harmless."""
    if newest is None or row.withdrawn:
        return row.withdrawn and (newest is None or newest.withdrawn)
    same = np.array_equal(row.probabilities, newest.probabilities)
    return same and (not rationale or Rationale.objects.filter(forecast=newest, text=rationale).exists())


def _note_repeats(standing: Sequence[Forecast | None], stamp: datetime) -> None:
    at = to_micros(stamp)
    if ids := [row.pk for row in standing if row and at > (row.repeated_at or row.at)]:
        Forecast.objects.filter(pk__in=ids).update(repeated_at=at)


def _overtaking_repeat(row: Forecast, newest: Forecast | None) -> Forecast | None:
    """A repeat that was sent after `row` but handled first. It needs a row after all, to stay standing."""
    if not (newest and newest.repeated_at and newest.at <= row.at < newest.repeated_at):
        return None
    return Forecast(
        question=row.question,
        participant=row.participant,
        at=newest.repeated_at,
        probabilities=newest.probabilities,
    )


def _count(rows: Sequence[Forecast], forecasters: int = 0) -> None:
    if rows:
        Question.objects.filter(pk__in=[row.question_id for row in rows]).update(
            forecast_count=F("forecast_count") + 1, forecaster_count=F("forecaster_count") + forecasters
        )
