"""From a loss to a finding: try to prove it, then to refute it, and claim nothing more."""

from contextlib import suppress
from fractions import Fraction

from scoring.formula import FormulaError
from scoring.formula.exact import Unsure, precision
from scoring.losses import LossFunction
from scoring.propriety import refute, wording
from scoring.propriety.algebra import Stuck
from scoring.propriety.certificates import Proof
from scoring.propriety.defined import defined_losses
from scoring.propriety.faithful import unfaithfulness
from scoring.propriety.finding import Comparison, Finding, Verdict, exact_text
from scoring.propriety.isolated import validate
from scoring.propriety.problem import NotFinite, Problem
from scoring.propriety.prove import prove, prove_slowly
from scoring.propriety.ties import find_tie

_SUGGESTED_FLOOR = Fraction(1, 1000)


def decide(loss: LossFunction, outcomes: int) -> Finding:
    validate(loss, outcomes)
    try:
        with precision():
            return _finding(Problem(loss, outcomes))
    except RecursionError:  # running totals add depth that the parser cannot see
        raise loss.tree.place.error(f"The formula is nested too deeply for {outcomes} outcomes.") from None


def _finding(problem: Problem) -> Finding:
    try:
        return _decide(problem)
    except NotFinite as found:
        return _not_finite(problem, found)
    except Stuck as stuck:
        explanation = (
            f"This loss could not be proved proper, because {stuck}. A search found no profitable lie."
        )
        return Finding(Verdict.UNDECIDED, problem.count, explanation)


def _decide(problem: Problem) -> Finding:
    try:
        proof = prove(problem)
    except Stuck as stuck:
        if problem.count > 1 and (witness := refute.refute(problem, stuck)):
            return _improper(problem, witness)
        if not (slow_proof := prove_slowly(problem)):
            raise
        proof = slow_proof
    tie = None if proof.strict else find_tie(problem, proof)
    return _proper(problem, proof if proof.strict or tie else prove_slowly(problem) or proof, tie)


def _improper(problem: Problem, witness: Comparison) -> Finding:
    with precision(refute.PRECISION):
        honest, lying = problem.expected(witness.p, witness.p), problem.expected(witness.p, witness.q)
        explanation = wording.lie(witness, honest, lying)
    if _is_a_reward(problem):
        explanation += " This is a reward, but for a loss smaller must be better: change its sign."
    return Finding(Verdict.IMPROPER, problem.count, explanation, witness=witness)


def _is_a_reward(problem: Problem) -> bool:
    """Whether it pays for being right, and would be strictly proper with a minus in front."""
    loss = problem.loss
    with suppress(Stuck, Unsure, FormulaError):
        right, wrong = (problem.values(problem.corner(i))[0] for i in (0, 1))
        negated = LossFunction(f"-({loss.formula})", loss.binary, loss.floor)
        return bool(right > wrong) and prove(Problem(negated, problem.count)).strict
    return False


def _proper(problem: Problem, proof: Proof, tie: Comparison | None) -> Finding:
    if proof.strict:
        sentences = ["The honest report always has the lowest expected loss.", *proof.reasons]
    else:
        strictness = wording.tie(tie) if tie else "Whether some lie ties with the truth is undecided."
        sentences = ["No lie has a lower expected loss than the honest report.", *proof.reasons, strictness]
    if fault := unfaithfulness(problem):
        sentences.append(f"It cannot be used in a tournament, because {fault}")
    verdict = Verdict.STRICTLY_PROPER if proof.strict else Verdict.PROPER
    return Finding(verdict, problem.count, " ".join(sentences), usable=fault is None, tie=tie)


def _not_finite(problem: Problem, found: NotFinite) -> Finding:
    explanation = wording.undefined(found.report, found.outcome, found.exactly)
    if min(found.report) < _SUGGESTED_FLOOR:
        with suppress(Stuck, NotFinite):
            defined_losses(
                Problem(
                    LossFunction(problem.loss.formula, problem.loss.binary, _SUGGESTED_FLOOR), problem.count
                )
            )
            explanation += f" A floor, such as {exact_text(_SUGGESTED_FLOOR)}, would rule out such reports."
    return Finding(
        Verdict.NOT_FINITE, problem.count, explanation, undefined_at=found.report if found.exactly else None
    )
