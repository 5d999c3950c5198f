from typing import Any

from django.core.management import CommandError, CommandParser

from tournament.actions.resolutions import Decision, settle, undo
from tournament.management.base import CandorCommand, tournament_named
from tournament.models import Question
from tournament.moments import parse_moment
from tournament.text import tidy


class Command(CandorCommand):
    help = "Resolve, correct or annul a question, or undo its resolution."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the tournament's short name")
        parser.add_argument("key", help="the question's key")
        parser.add_argument("outcome", nargs="?", help="the name of what happened, such as Yes")
        parser.add_argument(
            "--known-at",
            metavar="TIME",
            help="when the outcome could first be known, such as 2030-06-30T18:00;"
            " in the tournament's time zone unless it has an offset",
        )
        parser.add_argument("--annul", action="store_true", help="count the question for nobody")
        parser.add_argument(
            "--undo", action="store_true", help="clear the outcome; the question stays closed"
        )

    def handle(self, slug: str, key: str, outcome: str | None, known_at: str | None, **options: Any) -> str:
        if [outcome is not None, options["annul"], options["undo"]].count(True) != 1:
            raise CommandError("Give exactly one of an outcome, --annul and --undo.")
        if known_at is not None and outcome is None:
            raise CommandError("--known-at goes only with an outcome.")
        question = question_named(slug, key)
        if options["undo"]:
            undo(question, None)
            return f"{key} is no longer resolved, and stays closed."
        moment = None if known_at is None else parse_moment(known_at, question.tournament.zone)
        changed = settle(question.tournament, None, [Decision(question, outcome, moment)])
        question.refresh_from_db()
        verdict = "annulled" if outcome is None else f"resolved as {question.outcome}"
        return f"{key} is {verdict}." if changed else f"{key} was already {verdict}; nothing changed."


def question_named(slug: str, key: str) -> Question:
    try:
        return tournament_named(slug).questions.get(key=tidy(key))
    except Question.DoesNotExist:
        raise CommandError(f"{slug} has no question with the key {key!r}.") from None
