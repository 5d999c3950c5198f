"""Choose the certificates that suit a loss."""

from scoring.formula.exact import Undefined
from scoring.propriety.algebra import Stuck
from scoring.propriety.certificates import Proof, boxes
from scoring.propriety.certificates.binary import prove_binary
from scoring.propriety.certificates.sums import prove_sum
from scoring.propriety.defined import defined_losses
from scoring.propriety.problem import Problem

_ONE_OUTCOME = "With one outcome there is only one possible report, so there is no lie to tell."


def prove(problem: Problem) -> Proof:
    """The quick certificates. Raises Stuck, or NotFinite."""
    losses = defined_losses(problem)
    if problem.count == 1:
        return Proof([_ONE_OUTCOME], strict=True)
    try:
        return prove_binary(problem) if problem.count == 2 else prove_sum(problem, losses)
    except Undefined:
        raise Stuck("it may be undefined") from None


def prove_slowly(problem: Problem, stuck: Stuck) -> Proof:
    """The certificates that search, worth trying once no lie has been found."""
    if not 3 <= problem.count <= boxes.MAX_OUTCOMES:
        raise stuck
    return boxes.prove_by_boxes(problem, defined_losses(problem))
