"""Search for a profitable lie. Floats only nominate; a lie counts once exact arithmetic confirms it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from operator import mul

import numpy as np

from scoring.formula.exact import Unsure, precision, rational
from scoring.propriety import sites
from scoring.propriety.algebra import Stuck
from scoring.propriety.finding import Comparison, Report
from scoring.propriety.problem import NotFinite, Problem
from scoring.propriety.sites import Site

PRECISION = 2048
_STEPS = [Fraction(1, 10**n) for n in (1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 22, 31, 41, 65, 110, 220, 500)]
_WORK = 6_000_000  # about the number of operations before giving up; a count, so that verdicts repeat
_EXAMPLE = Fraction(7, 10)


def refute(problem: Problem, stuck: Stuck) -> Comparison | None:
    """Raises NotFinite on meeting a report at which the loss is undefined."""
    with precision(PRECISION):
        return next(_lies(problem, stuck), None)


def _lies(problem: Problem, stuck: Stuck) -> Iterator[Comparison]:
    """Those that are easiest to check by hand come first."""
    count = problem.count
    coarse = sites.grid(problem, 10 if count <= 8 else 5)
    landmarks = [problem.uniform, *(problem.corner(i) for i in range(count))]
    landmarks = _evaluable(problem, landmarks + [site.centre for site in sites.marked_by_formula(problem)])
    if pole := sites.pole(problem, _evaluable(problem, [*landmarks, *coarse])):
        _evaluable(problem, [pole])  # which names the outcome too, if this is the very point
        raise NotFinite(pole, exactly=False)
    yield from _best_of(problem, coarse)
    if count <= 3:
        yield from _best_of(problem, sites.grid(problem, 100 if count == 2 else 20))
    yield from _best_of(problem, [*coarse, *landmarks, sites.uneven(problem)])
    seen: set[Site] = set()
    cost = 4 * len(_STEPS) * (20 * count + sum(1 + len(term.args) for term in problem.subterms))
    for site in _sites(problem, stuck, coarse):
        if site not in seen:
            seen.add(site)
            yield from _around(problem, site)
        if len(seen) > max(8, _WORK // cost):
            return


def _sites(problem: Problem, stuck: Stuck, coarse: Sequence[Report]) -> Iterator[Site]:
    inside, transfers = sites.uneven(problem), sites.transfers(problem.count)
    if stuck.statistic:
        yield from sites.along(problem, stuck.statistic, stuck.near[:1])
    for centre in (sites.plain(problem), inside):
        with suppress(Unsure):
            yield from sites.downhill(problem, centre)
    if stuck.statistic:
        yield from sites.along(problem, stuck.statistic, stuck.near[1:])
    yield from sites.marked_by_formula(problem)
    yield from sites.switches(problem, [inside, *coarse])
    for centre in (problem.uniform, problem.corner(0), problem.corner(problem.count - 1)):
        yield from (Site(centre, direction) for direction in transfers)
    for centre in [problem.uniform, *coarse][: 600 // problem.count]:
        with suppress(Unsure):
            yield from sites.downhill(problem, centre)


def _evaluable(problem: Problem, reports: Sequence[Report]) -> list[Report]:
    kept = []
    for report in dict.fromkeys(reports):
        with suppress(Unsure):
            problem.values(report)
            kept.append(report)
    return kept


def _best_of(problem: Problem, candidates: Sequence[Report]) -> Iterator[Comparison]:
    """Among beliefs with much to gain, the most ordinary one, and its best report."""
    reports = _evaluable(problem, candidates)
    # Differences are taken exactly, so that no offset or scale can swamp them.
    changes = [
        [b - a for a, b in zip(problem.values(reports[0]), problem.values(r), strict=True)] for r in reports
    ]
    size = max((abs(change) for row in changes for change in row), default=0)
    if not size > 0:
        return
    beliefs = np.array(reports, dtype=float)
    expected = beliefs @ np.nan_to_num([[float(change / size) for change in row] for row in changes]).T
    gains = expected.diagonal() - expected.min(axis=1)
    promising = np.flatnonzero(gains > max(1e-13, gains.max() / 4))
    for i in sorted(promising, key=lambda i: _strangeness(problem, reports[i]))[:5]:
        yield from _confirmed(problem, [reports[i], reports[expected[i].argmin()]], beliefs=1)


def _strangeness(problem: Problem, belief: Report) -> tuple[int, Fraction, Fraction]:
    return belief.count(problem.floor), abs(max(belief) - _EXAMPLE), -belief[-1]


def _around(problem: Problem, site: Site) -> Iterator[Comparison]:
    """Pairs ever closer to a site: round numbers first, then the site itself, which may be a threshold."""
    centres = [(sites.rounded(site.centre, step, problem.floor), step) for step in _STEPS]
    for centre, step in dict.fromkeys(centres + [(site.centre, step) for step in _STEPS]):
        near = [sites.moved(centre, site.direction, step * n) for n in (0, -1, 1)]
        yield from _confirmed(
            problem, _evaluable(problem, [report for report in near if problem.allows(report)])
        )


def _confirmed(
    problem: Problem, reports: Sequence[Report], beliefs: int | None = None
) -> Iterator[Comparison]:
    """Every certain lie among the reports, for someone who believes one of the first few."""
    losses = [problem.values(report) for report in reports]
    for i, belief in enumerate(reports[:beliefs]):
        chances = [rational(p) for p in belief]
        expected = [sum(map(mul, chances, row)) for row in losses]
        yield from (
            Comparison(belief, report) for j, report in enumerate(reports) if expected[j] < expected[i]
        )
