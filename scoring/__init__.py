"""What happened, what it cost, and who leads. The names here work without Django."""

from scoring.formula import FormulaError
from scoring.library import check_propriety, expected_loss, regret, score
from scoring.losses import BUILT_INS, LossError, LossFunction
from scoring.propriety import Finding, Verdict

__all__ = [
    "BUILT_INS",
    "Finding",
    "FormulaError",
    "LossError",
    "LossFunction",
    "Verdict",
    "check_propriety",
    "expected_loss",
    "regret",
    "score",
]
