from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection

from tournament.management.base import CandorCommand
from tournament.operations import backups, schema


class Command(CandorCommand):
    help = "Copy the whole site, accounts included, to one file and print its name. The site can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: a dated file in the data folder")

    def check_migrations(self) -> None:
        # A nightly job that looks in the wrong place must fail, not save an empty site.
        if schema.is_new():
            raise CommandError("There is no site here to back up. Check CANDOR_DATA_DIR and DATABASE_URL.")
        if connection.vendor != "sqlite":
            super().check_migrations()

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        self.stdout.write(str(backups.back_up(file or backups.dated_path("candor"))))
