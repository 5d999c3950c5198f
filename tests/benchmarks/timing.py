"""Timing a call in this process, or a program in its own. Every run's result is checked."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from django.db import connection

from tests.benchmarks.results import Result

ROOT = Path(__file__).parents[2]
FEWEST_RUNS, MOST_RUNS = 3, 51
# Seconds: quick work is repeated for this long, and work slower than SLOW is not repeated.
BUDGET, SLOW = 0.1, 1.0


def measure(work, call, check, *, before=lambda: None, runs=FEWEST_RUNS):
    """`before` and `check` are not timed. The first run is reported apart, as it finds caches cold."""

    def checked(instrument):
        before()
        outcome, *figures = instrument(call)
        assert check(outcome), f"{work} gave a wrong result: {str(outcome)[:500]}"
        return figures

    first, _cpu = checked(_timed)
    deadline = perf_counter() + BUDGET
    timings = [checked(_timed)]
    while timings[0][0] < SLOW and len(timings) < (MOST_RUNS if perf_counter() < deadline else runs):
        timings.append(checked(_timed))
    seconds, cpu = map(median, zip(*timings, strict=True))
    queries, memory = checked(_traced)
    return Result(work, seconds, len(timings), first, queries, memory, cpu=cpu)


def _timed(call):
    start, cpu = perf_counter(), process_time()
    outcome = call()
    return outcome, perf_counter() - start, process_time() - cpu


def _traced(call):
    """A run of its own, because tracing allocations slows it."""
    statements = []

    def counted(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    tracemalloc.start()
    try:
        with connection.execute_wrapper(counted):
            outcome = call()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    # Only SQLite's BEGIN comes this way; leaving it out makes the two databases comparable.
    return outcome, sum(not sql.startswith("BEGIN") for sql in statements), peak


def launch(*arguments):
    """Start Python on `arguments`. Give the process to `finish`."""
    launcher = Path(__file__).with_name("launcher.py")
    command = [sys.executable, "-I", "-S", launcher, sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def finish(process):
    """What it printed, its elapsed and processor time in seconds, and its peak resident memory."""
    printed = process.communicate()[0]
    assert process.returncode == 0, f"{process.args[5:]} failed"
    return json.loads(printed)


def measure_command(work, arguments, check, *, before=lambda: None, runs=FEWEST_RUNS):
    """From the start of the process to its end. A run slower than twice SLOW is not repeated."""
    timings = []
    while len(timings) < runs and not (timings and timings[0][0] > 2 * SLOW):
        before()
        printed, *figures = finish(launch("manage.py", *arguments))
        assert check(printed), f"{work} gave a wrong result: {printed[:500]}"
        timings.append(figures)
    seconds, cpu, memory = map(median, zip(*timings, strict=True))
    return Result(work, seconds, len(timings), memory=memory, whole_process=True, cpu=cpu)
