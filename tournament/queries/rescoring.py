"""Scores worked out afresh from forecasts and outcomes. Nothing here writes."""

from collections.abc import Collection, Iterable
from operator import attrgetter

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import gettext as _

from scoring import resolution
from scoring.losses import LossError
from scoring.models import Board
from scoring.resolution import ScoresByResolution
from scoring.timeline import QuestionScores, Rules, Window, score_question
from tournament.models import Forecast, Question, State, Tournament


def resolved_questions(tournament: Tournament) -> list[Question]:
    return list(
        tournament.questions.in_state(State.RESOLVED).select_related("resolution").defer("description")
    )


def score(
    question: Question, window: Window, outcome: int, rules: Rules, disqualified: Collection[int]
) -> QuestionScores:
    """Raises ValidationError if the loss has no value for one of the forecasts."""
    forecasts = Forecast.objects.arrays(question, disqualified)
    try:
        return score_question(forecasts, window, outcome, rules, question.weight)
    except LossError as error:
        raise ValidationError(f"{question.key}: {error}") from error


def fresh_scores(
    questions: Iterable[Question], rules: Rules, disqualified: Collection[int]
) -> ScoresByResolution:
    """One question at a time, so that memory holds only one question's forecasts."""
    scores = {}
    for question in sorted((q for q in questions if q.resolution_id), key=attrgetter("resolution_id")):
        if question.resolution and (outcome := question.resolution.outcome) is not None:
            scores[question.resolution.pk] = score(question, question.window(), outcome, rules, disqualified)
    return scores


def verify(tournament: Tournament) -> list[str]:
    """Each way in which what is stored differs from a rebuild. Safe on a running site."""
    while True:
        board = Board.objects.select_related("loss").get(pk=tournament.board_id)
        problems = _differences(tournament, board)
        if not problems or Board.objects.filter(pk=board.pk, scores_version=board.scores_version).exists():
            return problems + _miscounts(tournament)


def _differences(tournament: Tournament, board: Board) -> list[str]:
    questions = resolved_questions(tournament)
    fresh = fresh_scores(questions, board.rules, tournament.disqualified_ids())
    wrong, standings_differ = resolution.differences(board, fresh)
    keys = {question.resolution_id: question.key for question in questions}
    problems = [_("The stored scores of %(key)s differ.") % {"key": keys.get(pk, "?")} for pk in wrong]
    return problems + [_("The stored standings differ.")] * standings_differ


def _miscounts(tournament: Tournament) -> list[str]:
    counted = tournament.questions.annotate(rows=Count("forecasts")).values_list(
        "key", "forecast_count", "rows"
    )
    return [
        _("%(key)s was given %(given)d forecasts, but %(rows)d are stored.")
        % {"key": key, "given": given, "rows": rows}
        for key, given, rows in counted
        if given != rows
    ]
