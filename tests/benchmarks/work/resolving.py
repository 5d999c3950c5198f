"""From naming an outcome to committed standings."""

from datetime import timedelta

import numpy as np
from django.db import connection
from django.utils import timezone

from scoring.models import Board
from scoring.resolution import load_scores, load_standings
from tests.benchmarks import rival
from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MS
from tests.benchmarks.timing import measure
from tests.benchmarks.visitors import browser_of, script_of
from tournament.actions import resolutions
from tournament.admin.base import page_url
from tournament.models import Question

TARGETS = {"medium": 30 * MS, "large": 120 * MS}
RUNS = 5


def run(contest):
    question, outcome = contest.last, contest.outcomes[contest.last.key]
    target, script = TARGETS.get(contest.shape.name), script_of(contest.organiser)
    address = f"/api/v1/tournaments/{SLUG}/questions/{question.key}/resolution"

    def resolving(work, call, check=lambda _: contest.board_is_right(), before=lambda: undo(contest)):
        return measure(work, call, check, before=before, runs=RUNS)

    def resolve():
        resolutions.resolve(question, contest.organiser, outcome)

    final = resolving("Resolve (action)", resolve).within(target)
    if contest.shape.name in ("small", *TARGETS):
        plain = _rival(contest)
        if target:
            final.faster_than(plain, 4 if connection.vendor == "postgresql" else 15)
        yield plain
    yield final
    browser, form = browser_of(contest.organiser), page_url(question, "resolve")
    yield resolving("Resolve (admin)", lambda: browser.send_form(form, {"outcome": outcome})).within(target)
    yield resolving("Resolve (API)", lambda: script.send_json("PUT", address, {"outcome": outcome})).within(
        target
    )
    yield resolving(
        "Resolve a question still open (action)", resolve, before=lambda: _reopen(contest)
    ).within(target)
    _change(contest, closes=contest.closes, closed_at=None)
    yield _averaged(contest, resolve).no_slower_than(final, 1.5)
    yield measure(
        "Undo (action)",
        lambda: resolutions.undo(question, None),
        lambda _: load_standings(contest.tournament.board_id).questions == contest.shape.questions - 1,
        before=resolve,
    )
    other = next(label for label in question.outcomes if label != outcome)
    yield resolving(
        "Correct an outcome (action)", resolve, before=lambda: resolutions.resolve(question, None, other)
    )


def undo(contest):
    resolutions.undo(contest.last, None)


def _reopen(contest):
    undo(contest)
    _change(contest, closes=timezone.now() + timedelta(days=1), closed_at=None)


def _change(contest, **fields):
    Question.objects.filter(pk=contest.last.pk).update(**fields)


def _averaged(contest, resolve):
    """The same forecasts as `final`, switched in place: a resolution rescores no other question."""
    board = Board.objects.filter(pk=contest.tournament.board_id)

    def scored_over_time(_):
        standings = load_standings(contest.tournament.board_id)
        return (
            standings.questions == contest.shape.questions and standings.fill_total != standings.uniform_total
        )

    _change(contest, timing="averaged")
    board.update(skips="field")
    result = measure(
        "Resolve, averaged with `field`, against final (action)",
        resolve,
        scored_over_time,
        before=lambda: undo(contest),
        runs=RUNS,
    )
    _change(contest, timing="final")
    board.update(skips="uniform")
    undo(contest)
    return result


def _rival(contest):
    question = contest.last
    forecasts = [
        rival.PlainForecast(
            question=question.pk,
            participant=row.participant_id,
            time=row.time,
            probabilities=row.probabilities.tolist(),
        )
        for row in question.forecasts.order_by("pk")
    ]
    scores = [*load_scores(contest.tournament.board_id).values()]
    rival.install(
        forecasts, {each.pk: one for each, one in zip(contest.resolved[:-1], scores[:-1], strict=True)}
    )
    outcome = question.outcome_index(contest.outcomes[question.key])
    return measure(
        "Resolve (plain ORM rival)",
        lambda: rival.resolve(question.pk, contest.closes, outcome, len(scores), contest.uniform_loss),
        lambda _: np.allclose(rival.means(), contest.means, rtol=0, atol=1e-9),
        before=lambda: rival.undo(question.pk),
    )
