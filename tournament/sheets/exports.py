"""Tables to take away, as rows with the header first."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np

from scoring.timeline import Skips
from tournament.models import Forecast, Participant, Question, State, Tournament
from tournament.queries.leaderboard import leaderboard, question_scores
from tournament.sheets.columns import QUESTION_FIELDS
from tournament.sheets.writing import Cell
from tournament.visibility import Viewer

Table = Iterator[list[Cell]]
STANDING: list[Cell] = ["rank", "participant", "mean_loss", "answered"]
EXAMPLES = [
    Question(
        key="rain", text="Will it rain on the first day of term?", outcomes=["No", "Yes"], timing="final"
    ),
    Question(key="cup", text="Which team wins the cup?", outcomes=["Red", "Green", "Blue"], timing="final"),
]


def leaderboard_rows(tournament: Tournament) -> Table:
    board = leaderboard(tournament)
    yield [*STANDING, "resolved", "answered_mean_loss", "group", "bot", "organiser"]
    for row in board.rows():
        marks = [_yes(row.is_bot), _yes(row.is_organiser)]
        yield [
            row.rank,
            row.name,
            row.mean_loss,
            row.answered,
            board.resolved,
            row.answered_mean,
            row.group,
            *marks,
        ]


def gradebook_rows(tournament: Tournament) -> Table:
    """Everyone, with what each question added to their mean. A skip shows its fill, or nothing if omitted."""
    board, scores = leaderboard(tournament), question_scores(tournament)
    questions = [each for each in tournament.questions.defer("description") if each.resolution_id in scores]
    columns = [scores[question.resolution_id or 0] for question in questions]
    entries = list(tournament.participants.select_related("user").order_by("pk"))
    ids = np.array([entry.pk for entry in entries], dtype=np.int64)
    is_charged = board.rules.skips != Skips.OMIT
    losses = np.full((len(entries), len(columns)), [each.fill if is_charged else np.nan for each in columns])
    for place, column in enumerate(columns):
        losses[np.searchsorted(ids, column.participants), place] = column.losses
    absent_mean = (
        board.standings.fill_total / board.standings.weight if is_charged and board.resolved else None
    )
    ranked = {row.participant_id: (place, row) for place, row in enumerate(board.rows())}

    yield [
        *STANDING,
        "real_name",
        "student_id",
        "email",
        "group",
        "username",
        "disqualified",
        *(f"loss: {each.key}" for each in questions),
    ]
    order = sorted(
        range(len(entries)),
        key=lambda at: (ranked.get(entries[at].pk, [len(ranked)])[0], entries[at].folded_name),
    )
    for at in order:
        entry = entries[at]
        standing: list[Cell] = [None, entry.name, absent_mean, 0]
        if entry.pk in ranked:
            row = ranked[entry.pk][1]
            standing = [row.rank, row.name, row.mean_loss, row.answered]
        roster = [
            entry.real_name,
            entry.student_id,
            entry.email,
            entry.group,
            _username(entry),
            _yes(entry.disqualified),
        ]
        if entry.disqualified:
            yield [None, entry.name, None, None, *roster]
        else:
            yield [*standing, *roster, *(loss if loss == loss else None for loss in losses[at].tolist())]


def _username(entry: Participant) -> str:
    """What is known of someone who joined without a roster. An account's address is not the organiser's."""
    return entry.user.username if entry.user and "@" not in entry.user.username else ""


def own_forecast_rows(viewer: Viewer) -> Table:
    """In the long layout, so that it can be imported elsewhere."""
    yield ["participant", "question", "outcome", "probability", "time", "text", "late", "result", "rationale"]
    tournament, entry = viewer.tournament, viewer.entry
    if entry is None:
        return
    questions = viewer.questions().defer("description").in_bulk()
    for forecast in (
        Forecast.objects.filter(participant=entry).select_related("rationale").order_by("at", "pk")
    ):
        if question := questions.get(forecast.question_id):
            forecast.question = question
            time = _local(forecast.time, tournament)
            result = _result(question)
            rationale = forecast.rationale.text if hasattr(forecast, "rationale") else ""
            cells: list[tuple[str, Cell]] = list(
                zip(question.outcomes, forecast.probabilities.tolist(), strict=True)
            )
            for outcome, value in [("", "withdrawn")] if forecast.withdrawn else cells[question.is_binary :]:
                yield [
                    entry.name,
                    question.key,
                    outcome,
                    value,
                    time,
                    question.text,
                    _yes(forecast.late),
                    result,
                    rationale,
                ]


def questions_template(tournament: Tournament) -> Table:
    """The tournament's questions, ready for their outcomes; or examples, while it has none."""
    yield [*QUESTION_FIELDS]
    questions = list(tournament.questions.select_related("resolution"))
    for question in questions or EXAMPLES:
        known_at = question.resolution.known_at if question.resolution else None
        times = [_local(moment, tournament) for moment in (question.opens, question.closes, known_at)]
        outcomes = "" if question.is_binary else "|".join(question.outcomes)
        scoring: list[Cell] = [question.timing, question.weight, _result(question)]
        yield [question.key, question.text, outcomes, *times, *scoring, question.description]


def forecasts_template(tournament: Tournament) -> Table:
    """A wide sheet for the tournament's questions or, while it has none, for the examples."""
    headers: list[Cell] = []
    for question in tournament.questions.defer("description") or EXAMPLES:
        title = f"{question.key}: {question.text}"
        headers += [title] if question.is_binary else [f"{title} [{label}]" for label in question.outcomes]
    yield ["Name", "E-mail", "Group", "Timestamp", *headers]


def _local(moment: datetime | None, tournament: Tournament) -> str:
    return moment.astimezone(tournament.zone).isoformat(" ") if moment else ""


def _result(question: Question) -> str | None:
    return "annulled" if question.state == State.ANNULLED else question.outcome


def _yes(flag: bool) -> str:
    return "yes" if flag else ""
