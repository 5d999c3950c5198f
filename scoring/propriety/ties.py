"""Search for a report that ties with the truth, which shows that a proper loss is not strictly so."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from scoring.formula.exact import Unsure
from scoring.propriety import sites
from scoring.propriety.algebra import Stuck
from scoring.propriety.certificates import Proof
from scoring.propriety.finding import Comparison, Report
from scoring.propriety.problem import Problem

_WORK = 2_000_000


def find_tie(problem: Problem, proof: Proof) -> Comparison | None:
    tries = max(60, _WORK // (20 * problem.count + sum(1 + len(term.args) for term in problem.subterms)))
    for belief, report in islice(_pairs(problem, proof), tries):
        with suppress(Unsure, Stuck):
            if problem.ties(belief, report):
                return Comparison(belief, report)
    return None


def _pairs(problem: Problem, proof: Proof) -> Iterator[tuple[Report, Report]]:
    yield from (pair for pair in proof.flat_pairs[:4] if all(map(problem.allows, pair)))
    directions = [tuple(entry / max(map(abs, each)) for entry in each) for each in proof.flat_directions]
    directions = list(dict.fromkeys(directions[:3] + directions[-2:] + sites.transfers(problem.count)))
    starts = [sites.uneven(problem), problem.corner(0), problem.corner(problem.count - 1)]
    starts += [belief for belief, _ in proof.flat_pairs[:12]]
    for group in (starts, sites.grid(problem, 10)):
        for digits, start in product((1, 2, 4, 8, 20), group):
            step = Fraction(1, 10**digits)
            belief = sites.rounded(start, step, problem.floor + 2 * step)  # with room to move
            for direction in directions if problem.allows(belief) else ():
                if problem.allows(report := sites.moved(belief, direction, step)):
                    yield belief, report
