import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from tournament.management.base import CandorCommand, tournament_named
from tournament.sheets.archive import full_archive, public_archive


class Command(CandorCommand):
    help = "Write a tournament to a zip file that import_tournament --archive reads on any site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("zip", metavar="ZIP")
        parser.add_argument(
            "--public", action="store_true", help="leave out roster details and whatever is still hidden"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        tournament, path, public = tournament_named(options["slug"]), Path(options["zip"]), options["public"]
        # Written beside its place and then moved, so that a failure leaves an earlier archive whole.
        partial = path.parent / f".{path.name}.{os.getpid()}"
        try:
            partial.touch(0o644 if public else 0o600, exist_ok=False)
            try:
                partial.write_bytes(public_archive(tournament) if public else full_archive(tournament, None))
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        caution = (
            ""
            if public
            else " It holds any roster details and hidden forecasts; --public makes one to share."
        )
        self.stdout.write(f"Wrote {path}.{caution}")
