"""The propriety checker. Each formula is timed once, since a second check could reuse the first's work."""

from statistics import median
from time import perf_counter

from scoring import BUILT_INS, check_propriety
from scoring.models import Loss
from tests.benchmarks.results import MS, Result
from tests.benchmarks.timing import measure_command
from tests.benchmarks.visitors import script_of
from tournament.actions.tournaments import create_tournament
from tournament.models import Tournament, User

BINARY = {"binary": True}
# Each formula, its options, and whether it is proper.
FORMULAS = [
    ("100*(q-y)**2", BINARY, True),
    ("q**2-2*q*y+y", BINARY, True),
    ("where(y==1,(1-q)**2,q**2)", BINARY, True),
    ("-y*log(q)-(1-y)*log(1-q)", BINARY | {"floor": "0.01"}, True),
    ("1-(y*q+(1-y)*(1-q))/sqrt(q**2+(1-q)**2)", BINARY, True),
    ("2*q**3-3*y*q**2+y", BINARY, True),
    ("[5,2][y]", BINARY, True),
    ("sum(q**2)-2*q[y]+1", {"outcomes": 4}, True),
    ("-log(q[y])/log(K)", {"outcomes": 5, "floor": "0.001"}, True),
    ("-q[y]/sqrt(sum(q**2))", {"outcomes": 3}, True),
    ("2*sum(q**3)-3*q[y]**2", {"outcomes": 3}, True),
    ("sum((cumsum(q)-cumsum(o))**2)", {"outcomes": 6}, True),
    ("abs(q-y)", BINARY, False),
    ("(q-y)**4", BINARY, False),
    ("(1+y)*(q-y)**2", BINARY, False),
    ("sqrt(abs(q-y))", BINARY, False),
    ("1-q[y]", {"outcomes": 3}, False),
    ("(1-q[y])**2", {"outcomes": 3}, False),
    ("sum(abs(cumsum(q)-cumsum(o)))", {"outcomes": 4}, False),
]


def run(scale):
    start_up = [_seconds("3*(q-y)**2+1", BINARY, True), _seconds("-q[y]**2", {"outcomes": 3}, False)]
    times = [_seconds(*case) for case in FORMULAS]
    typical = Result(f"Check one of {len(times)} formulas", median(times), len(times), first=start_up[0])
    yield typical.within(50 * MS, uses_database=False)
    yield Result("The slowest of them", max(times))
    outcomes = max(3, round(50 * scale))
    for name in BUILT_INS:
        seconds = _seconds(name, {"outcomes": outcomes}, True)
        yield Result(f"Prove `{name}` at K={outcomes}", seconds).within(1.0, uses_database=False)
    yield measure_command(
        "`check_loss`", ["check_loss", "--binary", "--", "(q-y)**2"], lambda text: "proper" in text
    )
    organiser = User.objects.create_user("organiser")
    for name in BUILT_INS:
        yield _adding_a_question(organiser, name, outcomes).within(2.0, uses_database=False)


def _seconds(formula, options, proper):
    start = perf_counter()
    finding = check_propriety(formula, **options)
    seconds = perf_counter() - start
    assert finding.usable if proper else finding.verdict == "improper", f"{formula}: {finding.explanation}"
    return seconds


def _adding_a_question(organiser, name, outcomes):
    tournament = create_tournament(Tournament(slug=name, title=name), organiser, Loss.objects.get(name=name))
    script, address = script_of(organiser), f"/api/v1/tournaments/{name}/questions"
    assert script.get(address).json() == []
    body = {"text": "Which?", "timing": "final", "outcomes": [f"Outcome {n}" for n in range(outcomes)]}
    start = perf_counter()
    reply = script.send_json("PUT", f"{address}/which", body)
    seconds = perf_counter() - start
    assert reply.status == 201 and tournament.outcome_counts() == {outcomes}
    return Result(f"Add the first question with K={outcomes} under `{name}` (API)", seconds)
