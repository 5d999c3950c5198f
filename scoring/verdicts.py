"""The checker's findings, worked out once and kept."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from scoring.formula import FormulaError
from scoring.losses import LossFunction
from scoring.models import Verdict
from scoring.propriety import CHECKER_VERSION, Finding, check_isolated


def stored_findings(loss: LossFunction) -> dict[int, Finding]:
    """Findings by number of outcomes, for those that have been checked."""
    verdicts = Verdict.objects.filter(**_identity(loss))
    return {verdict.outcome_count: Finding.from_json(verdict.finding) for verdict in verdicts}


def findings(loss: LossFunction, outcome_counts: Collection[int]) -> dict[int, Finding]:
    """Findings for each number of outcomes. A new one takes a while: call this outside any transaction."""
    known = stored_findings(loss)
    if missing := sorted(set(outcome_counts) - set(known)):
        try:
            found = check_isolated(loss.formula, missing, binary=loss.binary, floor=loss.floor)
        except FormulaError as error:
            raise ValidationError(str(error)) from error
        known |= zip(missing, found, strict=True)
        verdicts = [
            Verdict(**_identity(loss), outcome_count=count, finding=known[count].as_json())
            for count in missing
            if not known[count].timed_out
        ]
        Verdict.objects.bulk_create(verdicts, ignore_conflicts=True)
    return {count: known[count] for count in sorted(outcome_counts)}


def require_usable(loss: LossFunction, outcome_counts: Collection[int]) -> None:
    """Refuse, with the reason, a loss not proved proper for each number of outcomes."""
    for count, finding in findings(loss, outcome_counts).items():
        if not finding.usable:
            message = _("The loss %(formula)s cannot be used for questions with %(count)d outcomes. %(why)s")
            raise ValidationError(
                message % {"formula": loss.formula, "count": count, "why": finding.explanation}
            )


def require_already_proved(loss: LossFunction, outcome_counts: Collection[int]) -> None:
    """Under a lock, confirm that `require_usable` covered the loss and questions as they now are."""
    if not {count for count, finding in stored_findings(loss).items() if finding.usable} >= set(
        outcome_counts
    ):
        raise ValidationError(
            _("Someone has just changed this tournament's loss or questions. Please try again.")
        )


def _identity(loss: LossFunction) -> dict[str, object]:
    return {
        "formula": loss.formula,
        "binary": loss.binary,
        "floor": str(loss.floor),
        "checker_version": str(CHECKER_VERSION),
    }
