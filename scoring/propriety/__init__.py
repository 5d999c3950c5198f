"""Decide whether a loss is proper: every acceptance is a proof, every refusal a counter-example."""

from scoring.losses import Floor, LossFunction
from scoring.propriety.finding import CHECKER_VERSION, Comparison, Finding, Verdict
from scoring.propriety.isolated import check_isolated

__all__ = ["CHECKER_VERSION", "Comparison", "Finding", "Verdict", "check_isolated", "check_propriety"]


def check_propriety(formula: str, outcomes: int = 2, *, binary: bool = False, floor: Floor = 0) -> Finding:
    """Check a formula in this process. For one that a stranger typed, use `check_isolated`.

    Raises FormulaError if the formula is malformed or cannot serve this number of outcomes.
    """
    from scoring.propriety.decide import decide

    return decide(LossFunction(formula, binary, floor), outcomes)
