"""Test data, made through the same actions as real data."""

from decimal import Decimal

from scoring.models import Loss
from tournament.actions.forecasts import Answer, submit
from tournament.actions.questions import save_question
from tournament.actions.tournaments import create_tournament
from tournament.models import Question, Tournament, User
from tournament.queries.leaderboard import leaderboard
from tournament.visibility import viewer_of

PASSWORD = "correct horse battery"


def user(username, **fields):
    return User.objects.create_user(username, password=PASSWORD, **fields)


def tournament(slug="spring", organiser=None, loss="brier", skips="uniform", **fields):
    new = Tournament(slug=slug, **{"title": f"{slug.title()} contest", **fields})
    return create_tournament(new, organiser, Loss.objects.get(name=loss), skips)


def question(tournament, key, **fields):
    new = Question(
        tournament=tournament, key=key, **{"text": f"Question {key}?", "timing": "final", **fields}
    )
    save_question(new, None)
    return new


def forecast(user, question, given, rationale=""):
    """`given` is the chance of Yes, a list in the order of the outcomes, or None to withdraw."""
    if isinstance(given, list | tuple):
        given = {label: Decimal(str(value)) for label, value in zip(question.outcomes, given, strict=True)}
    elif given is not None:
        given = Decimal(str(given))
    receipt = submit(viewer_of(user, question.tournament.slug), [Answer(question.key, given, rationale)])
    if receipt.errors:
        raise receipt.errors[0]
    return receipt


def board(tournament):
    """The leaderboard as a new request would see it."""
    return leaderboard(Tournament.objects.get(pk=tournament.pk))


def means(tournament):
    return {row.name: row.mean_loss for row in board(tournament).rows()}
