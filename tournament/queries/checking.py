"""Propriety checks that a reader sets off. Each takes a process, so the site runs only a few at once."""

import time
from collections.abc import Collection

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from scoring.losses import LossFunction
from scoring.propriety import Finding
from scoring.propriety.isolated import SECONDS
from scoring.verdicts import findings, stored_findings
from tournament.limits import seconds_to_wait
from tournament.models import User

# Ready-made losses have a slot of their own, so that slow formulas cannot keep them waiting.
READY_SLOTS = ["checking:ready"]
TYPED_SLOTS = ["checking:typed:1", "checking:typed:2"]
PATIENCE = 4.0
# New formulas that one person may have checked.
TYPED_PER_MINUTE = 20


class Busy(ValidationError):
    pass


def findings_in_turn(loss: LossFunction, counts: Collection[int], slots: list[str]) -> dict[int, Finding]:
    """Waits a little for one of `slots`, or for someone else's check of the same loss."""
    deadline = time.monotonic() + PATIENCE
    while not {*counts} <= (known := stored_findings(loss)).keys():
        for slot in slots:
            # It expires, in case this worker dies holding it.
            if cache.add(slot, True, 2 * SECONDS):
                try:
                    return findings(loss, counts)
                finally:
                    cache.delete(slot)
        if time.monotonic() >= deadline:
            raise Busy(_("The checker is busy with other formulas. Please try again in a moment."))
        time.sleep(0.2)
    return {count: known[count] for count in counts}


def wait_to_check(user: User) -> int:
    """Count one typed formula, and return the seconds that the user must wait, if any."""
    return seconds_to_wait("formulas", user.pk, TYPED_PER_MINUTE)
