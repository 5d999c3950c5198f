from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import CommandError

from tournament.actions.reminders import due_reminders, send_reminders
from tournament.management.base import CandorCommand

MOST_HOURS = 24 * 366


class Command(CandorCommand):
    help = "Mail people about unanswered questions that close soon. Nobody hears of a question twice."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--hours", type=float, default=24, help="how soon is soon (default: 24)")
        parser.add_argument("--dry-run", action="store_true", help="count the mails, and send none")

    def handle(self, *, hours: float, dry_run: bool, **options: Any) -> None:
        if not 0 < hours <= MOST_HOURS:
            raise CommandError(f"--hours must be above 0 and at most {MOST_HOURS}.")
        if dry_run:
            self.stdout.write(f"Reminders due: {len(due_reminders(timedelta(hours=hours)))}")
            return
        delivery = send_reminders(timedelta(hours=hours))
        self.stdout.write(f"Reminders sent: {delivery.sent}")
        for address in delivery.refused:
            self.stderr.write(f"The mail server refused {address}.")
        if delivery.failure:
            raise CommandError(f"{delivery.failure} Run this again to send the rest.")
