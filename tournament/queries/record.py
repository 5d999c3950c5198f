"""One participant's record on the resolved questions: what their mean on the board is made of."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from uuid import UUID

import numpy as np

from scoring.calibration import Calibration, Scored, calibrate
from scoring.timeline import Floats, Forecasts, Ints, QuestionScores, Skips, Window, standing_spells
from tournament.models import Forecast, Question, Tournament
from tournament.queries.leaderboard import question_scores
from tournament.queries.rescoring import resolved_questions

FOR_EVER = 2**62
COLUMNS = np.dtype(
    [(name, "i8") for name in ("question", "outcome", "cutoff", "opens", "elapsed", "length")]
    + [(name, "f8") for name in ("weight", "fill", "uniform", "crowd")]
)


class Line(NamedTuple):
    """`forecast` is the last of the `forecasts` that were scored, which stood for `share` of the window."""

    question: Question
    forecast: Floats | None
    forecasts: int
    share: float
    loss: float
    crowd: float
    counted_weight: float
    weighted_loss: float


class Resolved:
    """The scored questions in order of resolution, as columns. Every participant's record shares them."""

    def __init__(self, tournament: Tournament) -> None:
        scores = question_scores(tournament)
        questions = {question.resolution_id: question for question in resolved_questions(tournament)}
        self.scores = [one for pk, one in scores.items() if pk in questions]
        rows = [_columns(questions[pk], one) for pk, one in scores.items() if pk in questions]
        self.columns = np.array(rows, COLUMNS)
        self.positions = {pk: position for position, pk in enumerate(self.columns["question"].tolist())}


@dataclass(frozen=True)
class Record:
    """Arrays have an entry for each resolved question, in order of resolution."""

    resolved: Resolved
    scored: Scored
    losses: Floats
    # Zero for a question that `omit` leaves out.
    weights: Floats

    def __len__(self) -> int:
        return len(self.losses)

    @property
    def weight(self) -> float:
        return float(self.weights.sum())

    @property
    def total(self) -> float:
        return float(self.weights @ self.losses)

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibrate(self.scored) if len(self.scored.reports) else None

    def running_means(self) -> tuple[Floats, Floats, Floats]:
        """After each resolution: this person's mean (NaN until they have one), the crowd's, and uniform's."""
        columns = self.resolved.columns
        return (
            _running_mean(self.losses, self.weights),
            _running_mean(columns["crowd"], columns["weight"]),
            _running_mean(columns["uniform"], columns["weight"]),
        )

    def lines(self, positions: list[int]) -> list[Line]:
        ids = self.resolved.columns["question"][positions].tolist()
        questions = Question.objects.select_related("resolution").defer("description").in_bulk(ids)
        return [
            self._line(at, questions[pk]) for at, pk in zip(positions, ids, strict=True) if pk in questions
        ]

    def _line(self, position: int, question: Question) -> Line:
        held = np.flatnonzero(self.scored.questions == position)
        loss, weight = self.losses.item(position), self.weights.item(position)
        return Line(
            question=question,
            forecast=self.scored.reports[held[-1]] if held.size else None,
            forecasts=held.size,
            share=float(self.scored.shares[held].sum()),
            loss=loss,
            crowd=self.resolved.scores[position].crowd,
            counted_weight=weight,
            weighted_loss=weight * loss,
        )


def record_of(tournament: Tournament, participant_id: int) -> Record:
    return _record(tournament, tournament.board.scores_version, participant_id)


@lru_cache(maxsize=4)
def _resolved(tournament: Tournament, version: UUID) -> Resolved:
    return Resolved(tournament)


# Few, since each keeps its board's scores in memory: enough for a page and then its charts.
@lru_cache(maxsize=8)
def _record(tournament: Tournament, version: UUID, participant_id: int) -> Record:
    resolved = _resolved(tournament, version)
    own = np.array([_loss_of(participant_id, scores) for scores in resolved.scores])
    skipped, weights = np.isnan(own), resolved.columns["weight"]
    return Record(
        resolved,
        _scored(resolved, participant_id),
        np.where(skipped, resolved.columns["fill"], own),
        np.where(skipped, 0, weights) if tournament.board.skips == Skips.OMIT else weights,
    )


def _columns(question: Question, scores: QuestionScores) -> tuple[float, ...]:
    window = question.window()
    opens = window.planned[0] if window.planned else window.cutoff
    outcome = (question.resolution and question.resolution.outcome) or 0
    timing = window.cutoff, opens, window.elapsed, window.length
    return question.pk, outcome, *timing, scores.weight, scores.fill, scores.uniform, scores.crowd


def _loss_of(participant_id: int, scores: QuestionScores) -> float:
    row = int(scores.participants.searchsorted(participant_id))
    answered = row < len(scores.participants) and scores.participants.item(row) == participant_id
    return scores.losses.item(row) if answered else np.nan


def _running_mean(losses: Floats, weights: Floats) -> Floats:
    so_far = weights.cumsum()
    means: Floats = (weights * losses).cumsum() / np.where(so_far > 0, so_far, np.nan)
    return means


def _scored(resolved: Resolved, participant_id: int) -> Scored:
    own = Forecast.objects.filter(participant=participant_id).order_by("at", "pk")
    rows = [row for row in own.values_list("question", "at", "probabilities") if row[0] in resolved.positions]
    positions = np.array([resolved.positions[row[0]] for row in rows], np.int64)
    times = np.array([row[1] for row in rows], np.int64)
    withdrawn = np.isnan([row[2][0] for row in rows])
    held, shares = _held(resolved, positions, times, np.where(withdrawn, np.nan, np.arange(len(rows))))
    columns = resolved.columns[positions[held]]
    reports = [rows[row][2] for row in held.tolist()]
    return Scored(reports, columns["outcome"], positions[held], shares, columns["weight"])


def _held(resolved: Resolved, positions: Ints, times: Ints, numbers: Floats) -> tuple[Ints, Floats]:
    """Which of the numbered rows stood for some of their question's window, and for what share of it.

    One call of `standing_spells` serves all the questions, which take the place of its participants.
    Each is timed from its own opening, and ends with a withdrawal at its cutoff.
    """
    columns = resolved.columns
    in_time = times < columns["cutoff"][positions]
    since_opening = (times - columns["opens"][positions]).clip(0, columns["elapsed"][positions])
    rows = Forecasts(
        np.append(positions[in_time], np.arange(len(columns))),
        np.append(since_opening[in_time], columns["elapsed"]),
        np.append(numbers[in_time], np.full(len(columns), np.nan))[:, None],
    )
    spells = standing_spells(rows, Window(FOR_EVER, (0, FOR_EVER)))
    lengths = spells.edges[spells.last] - spells.edges[spells.first]
    return spells.reports[:, 0].astype(np.int64), lengths / columns["length"][spells.participants]
