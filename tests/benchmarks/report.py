"""Results as Markdown."""

import os
import platform
import sqlite3
from dataclasses import replace
from importlib.metadata import version

from tests.benchmarks.results import duration, size
from tests.benchmarks.scratch import postgres_url
from tests.benchmarks.shapes import TENFOLD

METHOD = """\
Unless marked HTTP, requests go through the whole WSGI application in one process. Every run's result is
checked. *CPU* is the median processor time, without a database server's; far less than the median means
a wait for the disk or a busy machine. *First* is a run before those of the median, with caches cold and
modules perhaps still to import. *Queries* leaves out BEGIN and COMMIT. *Memory* is the most that one
call had allocated or, marked RSS, a whole process's resident peak. On PostgreSQL, time targets are 2.5
times those for SQLite."""


def introduction():
    machine = f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}"
    libraries = f"Django {version('django')}, NumPy {version('numpy')}"
    return f"# Benchmarks\n\n{_database()}, {machine}, {libraries}.\n\n{METHOD}\n"


def section(title, results):
    header = ["Work", "Median", "CPU", "Runs", "First", "Queries", "Memory", "Target", "Result"]
    return _table(title, header, map(_row, results))


def growth(results_by_job):
    """For the work that ran at both sizes, a copy of the larger result with only the targets for growth."""
    tenth, whole = ({each.work: each for each in results_by_job.get(name, [])} for name in TENFOLD)
    grown = []
    for work, small in tenth.items():
        if work in whole:
            grown.append(result := replace(whole[work], first=None, targets=[]).growing_linearly_from(small))
            if small.queries is not None:
                result.targets.append((f"{small.queries} queries", result.queries <= small.queries))
    return grown


def summary(results_by_job):
    results = [(job, result) for job, results in results_by_job.items() for result in results]
    targets = [met for _job, result in results for _target, met in result.targets]
    rows = [
        [job, each.work, duration(each.median), "; ".join(each.missed)]
        for job, each in results
        if each.missed
    ]
    title = f"{sum(targets)} of {len(targets)} targets met"
    return _table(title, ["Table", "Work", "Median", "Missed"], rows) if rows else f"## {title}\n"


def _row(result):
    return [
        result.work,
        duration(result.median),
        "" if result.cpu is None else duration(result.cpu),
        result.runs,
        "" if result.first is None else duration(result.first),
        "" if result.queries is None else result.queries,
        "" if result.memory is None else size(result.memory) + " RSS" * result.whole_process,
        "; ".join(target if met else f"**{target}**" for target, met in result.targets),
        "**missed**" if result.missed else "met" if result.targets else "",
    ]


def _table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _database():
    if not (url := postgres_url()):
        return f"SQLite {sqlite3.sqlite_version}"
    import psycopg

    with psycopg.connect(url) as server:
        return f"PostgreSQL {server.info.parameter_status('server_version').split()[0]}"
