"""Signing up and in, disqualifying, and reminders through a mail server on loopback."""

import os
from datetime import timedelta
from functools import partial
from itertools import count
from unittest.mock import patch

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from django.utils import timezone

from scoring.resolution import load_standings
from tests.benchmarks.timing import measure, measure_command
from tests.benchmarks.visitors import CSRF_SECRET, Visitor, browser_of
from tests.make import PASSWORD
from tests.operations.services import free_port
from tournament.actions.rules import reinstate
from tournament.admin.base import page_url
from tournament.models import Participant


def run(contest):
    yield from _accounts()
    yield _disqualify(contest)
    yield _reminders(contest)


def _accounts():
    """Neither has a target: hashing a password is slow on purpose."""
    stranger, numbers = Visitor(x_csrftoken=CSRF_SECRET), count()
    stranger.cookies["csrftoken"] = CSRF_SECRET

    def sign_up():
        fields = {"username": f"new{next(numbers)}", "password1": PASSWORD}
        return stranger.send_form("/accounts/signup/", fields)

    sign_in = partial(stranger.send_form, "/accounts/login/", {"login": "new0", "password": PASSWORD})
    for work, call in [("Sign up", sign_up), ("Sign in", sign_in)]:
        yield measure(work, call, lambda reply: reply.status == 302)


def _disqualify(contest):
    organiser, address = browser_of(contest.organiser), page_url(contest.entry, "disqualify")
    put_back = partial(reinstate, contest.entry, None, "For the next run")
    result = measure(
        "Disqualify, and rescore (admin)",
        partial(organiser.send_form, address, {"reason": "A second account"}),
        lambda _: contest.entry.pk not in load_standings(contest.tournament.board_id).entries["participant"],
        before=put_back,
    )
    put_back()
    assert contest.board_is_right()
    return result


def _reminders(contest):
    """Everyone but the bots is written to."""
    contest.add_questions("soon", 1, closes=timezone.now() + timedelta(hours=12))
    people = Participant.objects.filter(is_bot=False).exclude(user=None)
    due = people.update(email="someone@example.org")
    server = Controller(Sink(), hostname="127.0.0.1", port=free_port())
    mail = {"EMAIL_URL": f"smtp://127.0.0.1:{server.port}", "CANDOR_URL": "http://localhost"}
    server.start()
    try:
        with patch.dict(os.environ, mail):
            return measure_command(
                "`send_reminders`, to everyone",
                ["send_reminders"],
                lambda printed: printed.split()[-1] == str(due),
                runs=1,
            )
    finally:
        server.stop()
