"""Choose the certificates that suit a loss."""

from contextlib import suppress

from scoring.formula.exact import Undefined
from scoring.propriety.algebra import Stuck
from scoring.propriety.algebra.expressions import constant
from scoring.propriety.certificates import Proof, boxes, decisions
from scoring.propriety.certificates.binary import prove_binary
from scoring.propriety.certificates.sums import prove_sum
from scoring.propriety.defined import defined_losses
from scoring.propriety.problem import Problem

_ONE_OUTCOME = "With one outcome there is only one possible report, so there is no lie to tell."
_CONSTANT = "It does not depend on the report, so no lie can gain anything."


def prove(problem: Problem) -> Proof:
    """The quick certificates. Raises Stuck, or NotFinite."""
    losses = defined_losses(problem)
    if problem.count == 1:
        return Proof([_ONE_OUTCOME], strict=True)
    if all(loss.is_constant for loss in losses):
        return Proof([_CONSTANT], strict=False)
    try:
        return prove_binary(problem) if problem.count == 2 else prove_sum(problem, losses)
    except Undefined:
        raise Stuck("it may be undefined") from None


def prove_slowly(problem: Problem) -> Proof | None:
    """The certificates that take the loss whole and search, worth trying once no lie has been found."""
    with suppress(Stuck, Undefined):
        if problem.count > 2 and all(map(decisions.is_stepped, problem.losses)):
            decisions.require_best_decisions(problem, [{loss: constant(1)} for loss in problem.losses])
            return Proof([decisions.REASON], strict=False)
        if 2 < problem.count <= boxes.MAX_OUTCOMES:
            return boxes.prove_by_boxes(problem, defined_losses(problem))
    return None
