import json
import re
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from scoring.formula import FormulaError
from scoring.library import chosen_loss
from scoring.propriety import check_isolated
from tournament.management.base import CandorCommand


class Command(CandorCommand):
    help = "Prove that a loss rewards honesty, or show the lie that it rewards. Exits with 0 if it is usable."
    requires_migrations_checks = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("formula", help="a formula or a built-in's name")
        parser.add_argument("--outcomes", type=int, default=2, metavar="K", help="from 1 to 50 (default: 2)")
        parser.add_argument("--binary", action="store_true", help="q is the chance of Yes, and y is 0 or 1")
        parser.add_argument("--floor", metavar="F", help="the lowest probability that a report may give")
        parser.add_argument("--json", action="store_true", help="print the finding as JSON")

    def run_from_argv(self, argv: list[str]) -> None:
        """A leading space keeps -log(q[y]) from being read as an option."""
        super().run_from_argv([f" {arg}" if re.match(r"-(?!-).*q", arg) else arg for arg in argv])

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            loss = chosen_loss(options["formula"], options["binary"], options["floor"])
            (finding,) = check_isolated(
                loss.formula, [options["outcomes"]], binary=loss.binary, floor=loss.floor
            )
        except FormulaError as error:
            raise CommandError(f"{error}\n{error.marked()}".rstrip()) from None
        summary = f"{finding.verdict.label}. {finding.explanation}"
        self.stdout.write(json.dumps(finding.as_json()) if options["json"] else summary)
        if not finding.usable:
            raise CommandError("This loss cannot be used in a tournament.")
