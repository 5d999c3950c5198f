from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import sendtestemail


class Command(sendtestemail.Command):
    """Django's own would drop the mail and report success where no server is set."""

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.MAIL_ENABLED:
            raise CommandError("Mail is not set up. Set EMAIL_URL to the address of a mail server.")
        super().handle(*args, **options)
        self.stdout.write("The mail server accepted the message.")
