from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tournament.management.base import CandorCommand
from tournament.operations import backups


class Command(CandorCommand):
    help = "Make the site what a backup holds, on either database. The site can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="restore over a site that has data")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if previous := backups.restore(file, replace=replace):
            self.stdout.write(f"What was here before is kept as {previous}")
        self.stdout.write(f"Restored {file}. Everyone will need to sign in again.")
