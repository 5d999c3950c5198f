"""Lessons for /losses/: each fills in the form and says what to look for."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from scoring.losses import LossFunction

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

BRIER = LossFunction("(q-y)**2", binary=True)
ABSOLUTE = LossFunction("abs(q-y)", binary=True)


class Example(NamedTuple):
    title: "StrOrPromise"
    loss: LossFunction
    belief: str
    report: str
    lesson: "StrOrPromise"
    outcomes: int = 2


EXAMPLES = {
    "expected-loss": Example(
        _("Working out an expected loss"),
        BRIER,
        "70",
        "40",
        _(
            "Weigh each outcome's loss by its believed chance: L(p,q) = p × S(q,1) + (1 − p) × S(q,0). "
            "Here that is 0.7 × 0.36 + 0.3 × 0.16 = 0.30. The honest report expects only 0.21."
        ),
    ),
    "brier-regret": Example(
        _("What a lie costs under Brier"),
        BRIER,
        "70",
        "90",
        _(
            "The extra expected loss is the squared distance from the belief, (q − p)², here 0.2² = 0.04. "
            "A square is positive unless q = p, which makes the loss strictly proper. Try other reports."
        ),
    ),
    "absolute-error": Example(
        _("Absolute error pays for exaggeration"),
        ABSOLUTE,
        "70",
        "100",
        _(
            "At a belief of 70% the expected loss is the straight line 0.7 − 0.4q. "
            "It keeps falling past the truth, from 0.42 for honesty to 0.30 for claiming certainty."
        ),
    ),
    "absolute-error-low": Example(
        _("The same, believing 30%"),
        ABSOLUTE,
        "30",
        "0",
        _(
            "Now the line is 0.3 + 0.4q and slopes the other way, so the best report is 0%. "
            "This loss asks which side you favour, and never by how much."
        ),
    ),
    "one-outcome-misleads": Example(
        _("One result proves nothing"),
        BRIER,
        "70",
        "100",
        _(
            "If Yes happens, claiming 100% beats honesty, 0 to 0.09. If No happens, it loses, 1 to 0.49. "
            "Only the average over both outcomes shows which report is better."
        ),
    ),
    "report-independent": Example(
        _("Proper, but not strictly"),
        LossFunction("where(y==1, 2, 5)", binary=True),
        "30",
        "80",
        _(
            "This loss never looks at the report, so every report expects 0.3 × 2 + 0.7 × 5 = 4.1. "
            "No lie gains, which makes it proper. No lie loses either, so it is not strictly proper."
        ),
    ),
    "one-outcome": Example(
        _("A single possible outcome"),
        LossFunction("2"),
        "",
        "",
        _(
            "With one outcome, 100% is the only report. Strictness asks that every other report do worse, "
            "and there are none, so even this constant loss passes. With two outcomes it is only proper."
        ),
        outcomes=1,
    ),
    "three-outcomes": Example(
        _("Fine for two outcomes, not for three"),
        LossFunction("(1-q[y])**2"),
        "",
        "",
        _(
            "With two outcomes this is the Brier loss. With three it rewards a lie, "
            "which is why a loss is checked for each number of outcomes that a tournament uses."
        ),
        outcomes=3,
    ),
}
