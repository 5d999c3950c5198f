"""Losses for use from any Python program.

Each function takes a `loss`: the name of a built-in, a formula, or a LossFunction. For a formula,
`binary` says that q is the chance of Yes. `floor`, if given, replaces the loss's own.
"""

import numpy as np
from numpy.typing import ArrayLike

from scoring import propriety
from scoring.formula.floats import Floats
from scoring.losses import BUILT_INS, Floor, LossError, LossFunction
from scoring.reports import as_floats


def check_propriety(
    loss: str | LossFunction, outcomes: int = 2, *, binary: bool = False, floor: Floor | None = None
) -> propriety.Finding:
    """Prove that honesty minimises the expected loss, or find a lie that does better.

    >>> check_propriety("log", outcomes=5).verdict.label
    'Strictly proper'
    >>> print(check_propriety("abs(q-y)", binary=True).explanation)
    Someone who believes 70% expects 0.42 by reporting 70%, but 0.30 by reporting 100%.
    """
    chosen = chosen_loss(loss, binary, floor)
    return propriety.check_propriety(chosen.formula, outcomes, binary=chosen.binary, floor=chosen.floor)


def score(
    loss: str | LossFunction,
    reports: ArrayLike,
    outcomes: ArrayLike,
    *,
    binary: bool = False,
    floor: Floor | None = None,
) -> Floats:
    """S(q, y) for each report: a row of K probabilities or, in a flat array, the chance of Yes.

    >>> score("brier", [0.7, 0.4], [1, 0])
    array([0.09, 0.16])
    >>> score("rps", [[0.2, 0.5, 0.3]], [1])
    array([0.065])
    """
    return chosen_loss(loss, binary, floor).score(reports, outcomes)


def expected_loss(
    loss: str | LossFunction,
    belief: ArrayLike,
    report: ArrayLike,
    *,
    binary: bool = False,
    floor: Floor | None = None,
) -> float:
    """L(p, q), the sum of p[y] * S(q, y). Each is K probabilities or one number, the chance of Yes.

    >>> round(expected_loss("brier", belief=0.7, report=0.4), 12)
    0.3
    """
    believed, reported = as_floats(belief)[None], as_floats(report)[None]
    (chances,), _ = BUILT_INS["brier"].prepare(believed)  # checked and normalised, but never lifted
    chosen = chosen_loss(loss, binary, floor)
    if (count := chosen.prepare(reported)[0].shape[1]) != len(chances):
        raise LossError(f"The belief has {len(chances)} outcomes but the report has {count}.")
    return float(chances @ chosen.score(reported.repeat(count, axis=0), np.arange(count)))


def regret(
    loss: str | LossFunction,
    belief: ArrayLike,
    report: ArrayLike,
    *,
    binary: bool = False,
    floor: Floor | None = None,
) -> float:
    """L(p, q) - L(p, p), the expected cost of a lie. Under a proper loss it is never negative.

    >>> round(regret("brier", belief=0.7, report=0.4), 12)
    0.09
    >>> round(regret("abs(q-y)", belief=0.7, report=1, binary=True), 12)
    -0.12
    """
    chosen = chosen_loss(loss, binary, floor)
    return expected_loss(chosen, belief, report) - expected_loss(chosen, belief, belief)


def chosen_loss(loss: str | LossFunction, binary: bool, floor: Floor | None) -> LossFunction:
    chosen = (
        BUILT_INS.get(loss.strip().lower(), LossFunction(loss, binary)) if isinstance(loss, str) else loss
    )
    return chosen if floor is None else LossFunction(chosen.formula, chosen.binary, floor)
