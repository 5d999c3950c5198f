from typing import Any

from django.core.management import CommandError, CommandParser

from tournament.actions.rules import rebuild
from tournament.management.base import CandorCommand, tournament_named
from tournament.models import Tournament
from tournament.queries.rescoring import verify


class Command(CandorCommand):
    help = "Rebuild scores and standings from the forecasts, and exit with status 1 on any difference."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", nargs="?", help="one tournament's short name; all of them if left out")
        parser.add_argument(
            "--repair", action="store_true", help="store the rebuilt scores where they differ"
        )

    def handle(self, slug: str | None, repair: bool, **_: Any) -> None:
        tournaments = Tournament.objects.order_by("slug") if slug is None else [tournament_named(slug)]
        if not tournaments:
            self.stdout.write("There are no tournaments to verify.")
        problems = [line for tournament in tournaments for line in self.problems_of(tournament, repair)]
        if problems:
            advice = (
                "A rebuild cannot put this right. Restore a backup."
                if repair
                else "To rebuild the scores from the forecasts, run verify --repair."
            )
            raise CommandError("\n".join([*problems, advice]))

    def problems_of(self, tournament: Tournament, repair: bool) -> list[str]:
        problems = verify(tournament)
        if problems and repair:
            rebuild(tournament)
            found, problems = problems, verify(tournament)
            for problem in found:
                if problem not in problems:
                    self.stdout.write(f"{tournament.slug}: {problem} Repaired.")
        if not problems:
            self.stdout.write(f"{tournament.slug}: the leaderboard equals a rebuild from the forecasts.")
        return [f"{tournament.slug}: {problem}" for problem in problems]
