"""Times Candor and prints Markdown tables.

It makes and removes its own databases: SQLite files in the temporary folder or, if DATABASE_URL names a
PostgreSQL server, new databases on that server. A missed target is reported; a wrong result fails the run.
"""

import argparse
import multiprocessing
import os
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

from tests.benchmarks import report
from tests.benchmarks.plan import GROUPS, jobs
from tests.benchmarks.scratch import scratch_environment
from tests.benchmarks.shapes import SHAPES, TENFOLD


def main():
    options = _parser().parse_args()
    print(report.introduction(), flush=True)
    results, failed = {}, []
    # An installed site starts from compiled modules, whatever this shell says about writing them.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for job in jobs(options.shapes, options.groups, options.scale):
        try:
            title, results[job.name] = _run_apart(job)
        except Exception:
            traceback.print_exc()
            failed.append(job.name)
        else:
            print(report.section(title, results[job.name]), flush=True)
    if grown := report.growth(results):
        results["growth"] = grown
        print(report.section("growth: ten times the data, from {} to {}".format(*TENFOLD), grown))
    print(report.summary(results))
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}.")


def _run_apart(job):
    start = perf_counter()
    with scratch_environment(), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        outcome = process.submit(job.run).result()
    print(f"{job.name} took {perf_counter() - start:.0f} s", file=sys.stderr)
    return outcome


def _parser():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    shapes = "; ".join(f"{name} ({shape})" for name, shape in SHAPES.items()).replace("%", "%%")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, metavar="SHAPE", help=shapes)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument(
        "--scale",
        type=float,
        default=1.0,
        help="shrink the work of checker, library and importing, as in 0.01",
    )
    return parser


if __name__ == "__main__":
    main()
