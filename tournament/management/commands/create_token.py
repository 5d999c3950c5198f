from typing import Any

from django.core.management import CommandParser

from tournament.actions.tokens import enrol
from tournament.management.base import CandorCommand, tournament_named


class Command(CandorCommand):
    help = "Print a new API token for an account, which is created if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--organises", metavar="SLUG", action="append", default=[], help="make it an organiser of SLUG"
        )
        parser.add_argument(
            "--joins", metavar="SLUG", action="append", default=[], help="enter it in SLUG, even if private"
        )
        parser.add_argument("--bot", action="store_true", help="label it as a bot on leaderboards")

    def handle(self, username: str, organises: list[str], joins: list[str], bot: bool, **_: Any) -> str:
        return enrol(username, map(tournament_named, organises), map(tournament_named, joins), bot=bot)
