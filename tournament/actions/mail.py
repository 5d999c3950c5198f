"""Sending a batch of mail so that nobody gets theirs twice, whatever fails or runs alongside."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tournament.text import tidy


@dataclass(frozen=True)
class Letter:
    """`reserve` records it as sent, and is false if it already was; `release` takes that back."""

    message: EmailMessage
    reserve: Callable[[], object] = lambda: True
    release: Callable[[], object] = lambda: None


@dataclass
class Delivery:
    sent: int = 0
    refused: list[str] = field(default_factory=list)
    failure: str = ""
    unfinished: bool = True  # Whether a failure, or time, stopped the batch short.


def compose(
    to: str, subject: str, template: str, context: Mapping[str, object], headers: Mapping[str, str] = {}
) -> EmailMessage:
    body = render_to_string(template, context).strip() + "\n"
    return EmailMessage(tidy(subject), body, to=[to], headers={"Auto-Submitted": "auto-generated", **headers})


def deliver(letters: Iterable[Letter], seconds: float = math.inf) -> Delivery:
    """Send over one connection for at most `seconds`. Whatever is not sent can be tried again."""
    if not settings.MAIL_ENABLED:
        raise ValidationError(_("Mail is not set up. Set EMAIL_URL to the address of a mail server."))
    if not settings.PUBLIC_URL:
        raise ValidationError(_("Mail contains links, so set CANDOR_URL to the site's public address."))
    delivery, deadline = Delivery(), time.monotonic() + seconds
    try:
        with get_connection() as connection:
            for letter in letters:
                letter.message.connection = connection
                _send(letter, delivery)
                if time.monotonic() > deadline:
                    return delivery
            delivery.unfinished = False
    except OSError as error:
        delivery.failure = _("The mail server failed: %(error)s.") % {"error": error}
    return delivery


def _send(letter: Letter, delivery: Delivery) -> None:
    if not letter.reserve():
        return
    try:
        delivery.sent += letter.message.send()
    except (SMTPRecipientsRefused, SMTPDataError, ValueError):
        letter.release()
        delivery.refused += letter.message.to
    except BaseException:
        letter.release()
        raise
