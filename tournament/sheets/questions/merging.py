"""Rows of questions laid over a tournament's own, by the rules of the admin."""

from copy import copy
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone

from tournament.actions.imports import Plan
from tournament.actions.questions import EDITABLE, check_edit, clean_question
from tournament.actions.resolutions import Decision, check_decision
from tournament.clock import to_micros
from tournament.models import Question, State, Timing
from tournament.models.questions import BINARY, cutoff_from
from tournament.sheets.options import Options
from tournament.sheets.questions.finder import Finder, Target, starts_alike, wording
from tournament.sheets.questions.rows import DATES, QuestionRow
from tournament.sheets.report import Doubt, Report, shorten, some
from tournament.sheets.table.cells import find_label, is_blank, squash

FIELDS = {"question": "text"} | {
    name: name for name in ("description", "outcomes", "timing", "opens", "closes", "weight")
}
ANNULLED = {"annulled", "annuled", "annul", "void", "voided", "cancelled", "canceled"}


@dataclass
class Draft:
    """A question as the import would leave it."""

    question: Question
    stored: Question | None = None
    row: QuestionRow | None = None
    decision: Decision | None = None
    is_valid: bool = True

    @property
    def cutoff(self) -> datetime | None:
        question = self.question
        if self.decision and self.decision.known_at:
            return cutoff_from(question.closes, question.closed_at, self.decision.known_at)
        return question.cutoff

    @property
    def target(self) -> Target:
        question, cutoff = self.question, self.cutoff
        return Target(
            question.key,
            question.text,
            tuple(question.outcomes),
            question.is_binary,
            to_micros(cutoff) if cutoff else None,
            question.timing == Timing.AVERAGED,
        )


def merge(
    plan: Plan, drafts: dict[str, Draft], rows: list[QuestionRow], options: Options, report: Report
) -> None:
    _check_rewording(drafts, rows, report)
    for row in rows:
        new = Question(tournament=plan.tournament, key=row.key, timing=options.timing or Timing.FINAL)
        before = drafts.get(row.key, Draft(new))
        stored = before.stored
        draft = drafts[row.key] = Draft(copy(before.question), stored, row)
        for column, name in FIELDS.items():
            if column in row.given:
                setattr(draft.question, name, row.given[column])
        try:
            clean_question(draft.question)
            if stored:
                check_edit(stored, draft.question)
            draft.decision = _decision(draft.question, row)
        except ValidationError as error:
            _refuse(draft, row, error, report)
    if early := [row.key for row in rows if "known_at" in row.given and _is_pending(drafts[row.key])]:
        report.notes.append(f"known_at is ignored until there is an outcome: {some(early)}.")
    if kept := [
        row.key for row in rows if row.given.get("outcome") == "" and drafts[row.key].question.resolution
    ]:
        report.notes.append(f"An empty outcome undoes nothing, so these stay resolved: {some(kept)}.")


def _check_rewording(drafts: dict[str, Draft], rows: list[QuestionRow], report: Report) -> None:
    """A list numbered in another way would give each question's forecasts the outcome of another."""
    finder, reworded = Finder([draft.target for draft in drafts.values()]), []
    for row in rows:
        stored, text = drafts[row.key].stored if row.key in drafts else None, row.given.get("question")
        if not (stored and stored.forecast_count and text) or wording(text) == wording(stored.text):
            continue
        if (other := finder.by_text(text)) and other.key != row.key:
            message = (
                f"This is question {other.key}; question {row.key} is “{shorten(stored.text)}”, and has "
                "forecasts. Correct the key, or ignore the key column to match by text."
            )
            report.errors.append(row.problem(message, "question"))
        elif not starts_alike(text, stored.text):
            reworded.append(f"“{shorten(stored.text, 40)}” to “{shorten(text, 40)}”")
    if reworded:
        report.notes.append(f"Reworded although they have forecasts, so check: {some(reworded)}.")


def _is_pending(draft: Draft) -> bool:
    return draft.is_valid and not (draft.decision or draft.question.resolution)


def _decision(question: Question, row: QuestionRow) -> Decision | None:
    """None if the row says nothing new about what happened."""
    text, known_at, before = row.given.get("outcome", ""), row.given.get("known_at"), question.resolution
    outcome = find_label(text, tuple(question.outcomes), question.is_binary)
    if outcome is None and is_blank(text):
        if before is None:
            return None
        outcome = before.outcome
    elif outcome is None and squash(text) not in ANNULLED:
        labels = some(question.outcomes, 10)
        raise ValidationError({"outcome": f"Write one of {labels} or annulled, or leave it empty for now."})
    if before and before.outcome == outcome and known_at in (None, before.known_at):
        return None
    decision = Decision(question, None if outcome is None else question.outcomes[outcome], known_at)
    check_decision(question, decision)
    return decision


def _refuse(draft: Draft, row: QuestionRow, error: ValidationError, report: Report) -> None:
    draft.is_valid = False
    if len(draft.question.outcomes) < 2:
        draft.question.outcomes = [*BINARY]  # So that its forecasts can still be checked.
    by_field = error.message_dict if hasattr(error, "error_dict") else {"outcome": error.messages}
    for name, messages in by_field.items():
        # A date that is in doubt or unreadable has been reported, and is not missing as well.
        if name not in DATES or name in row.given or is_blank(row.cells.get(name, ("", ""))[1]):
            report.errors.append(row.problem(" ".join(messages), "question" if name == "text" else name))


def add_questions(
    plan: Plan, drafts: dict[str, Draft], timed: dict[str, bool], options: Options, report: Report
) -> None:
    """`timed` has the questions that come with forecasts, and whether any of those has a time."""
    untimed = []
    for key, draft in drafts.items():
        question = draft.question
        if draft.row is None or not draft.is_valid:
            continue
        if draft.decision:
            plan.decisions.append(draft.decision)
        if draft.stored:
            if any(getattr(draft.stored, name) != getattr(question, name) for name in EDITABLE):
                plan.questions.append(question)
            continue
        plan.questions.append(question)
        is_live = not draft.decision and not (question.closes and question.closes <= timezone.now())
        if (
            is_live
            and key in timed
            and question.state == State.OPEN
            and not (question.closes or options.keep_open)
        ):
            plan.closing.append(question)
            is_live = False
        known_at = draft.decision.known_at if draft.decision else None
        ended_early = known_at and question.closes and known_at < question.closes and timed.get(key)
        if (is_live or ended_early) and not (options.timing or "timing" in draft.row.given):
            untimed.append(key)
    if untimed:
        message = (
            f"These questions need a timing: {some(untimed)}. Choose final if the outcome cannot be known "
            "before the close, and averaged if it may come at any moment."
        )
        report.doubts.append(Doubt("timing", message))
