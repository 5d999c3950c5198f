"""Check an untrusted formula in a fresh process, which can be killed and cannot exhaust memory."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scoring.formula import FormulaError
from scoring.losses import Floor, LossFunction
from scoring.propriety.finding import Finding, Verdict

SECONDS = 20.0
MAX_OUTCOMES = 50
OUT_OF_MEMORY = 3  # the worker's exit status


class CheckerFailed(FormulaError):
    """The checker's process broke, which says nothing about the loss."""


def validate(loss: LossFunction, outcomes: int) -> None:
    """Raise FormulaError for whatever can be refused without any mathematics."""
    if not 1 <= outcomes <= MAX_OUTCOMES:
        raise FormulaError(f"The number of outcomes must be from 1 to {MAX_OUTCOMES}, not {outcomes}.")
    nodes = list(loss.tree.walk())
    loss.require_outcomes(outcomes)
    for node in nodes:
        if node.op == "list":
            node.require_length(outcomes)


def check_isolated(
    formula: str,
    outcome_counts: Sequence[int],
    *,
    binary: bool = False,
    floor: Floor = 0,
    seconds: float = SECONDS,
) -> list[Finding]:
    """A finding for each number of outcomes, in order. Those not reached in time have `timed_out` set."""
    loss = LossFunction(formula, binary, floor)
    for count in outcome_counts:
        validate(loss, count)
    if not outcome_counts:
        return []
    request = {"formula": formula, "binary": binary, "floor": loss.floor.as_integer_ratio()}
    lines, lacking = _run_worker(request | {"counts": list(outcome_counts), "seconds": seconds}, seconds)
    replies = [json.loads(line) for line in lines]
    if replies and "error" in replies[-1]:
        raise FormulaError(replies[-1]["error"], formula, *replies[-1]["place"])
    explanation = f"This loss could not be proved proper: the check ran out of {lacking}."
    return [Finding.from_json(reply) for reply in replies] + [
        Finding(Verdict.UNDECIDED, count, explanation, timed_out=True)
        for count in outcome_counts[len(replies) :]
    ]


def _run_worker(request: object, seconds: float) -> tuple[list[bytes], str]:
    """The lines that the worker finished, and what it ran out of if they are not all."""
    search_path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    # One thread: each of OpenBLAS's reserves address space, which the memory cap counts.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "OPENBLAS_NUM_THREADS": "1"}
    try:
        worker = subprocess.run(
            [sys.executable, "-P", "-m", "scoring.propriety.worker"],
            input=json.dumps(request).encode(),
            stdout=subprocess.PIPE,
            env=environment,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as expired:
        return (expired.stdout or b"").split(b"\n")[:-1], "time"
    except OSError as error:
        raise CheckerFailed(f"The checker could not be started: {error.strerror}.") from error
    if worker.returncode not in (0, OUT_OF_MEMORY):
        raise CheckerFailed(
            f"The checker stopped unexpectedly (exit status {worker.returncode}), so there is no verdict. "
            "Try again, or write the formula more simply."
        )
    return worker.stdout.splitlines(), "memory"
