"""Changing the loss in another process, while someone goes on submitting in this one."""

from statistics import median
from time import perf_counter, sleep

from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MB, MS, Result
from tests.benchmarks.timing import finish, launch, measure
from tests.benchmarks.visitors import Visitor, script_of, shows
from tests.benchmarks.work.submitting import API, as_json
from tournament.models import Forecast
from tournament.templatetags.candor import loss

CHANGE_THE_LOSS = f"""
import time, django
django.setup()
from scoring.models import Loss
from tournament.actions.rules import change_rules
from tournament.models import Tournament
start = time.perf_counter()
change_rules(Tournament.objects.get(slug="{SLUG}"), None, Loss.objects.get(name="brier-sum"), "uniform", 80)
print(time.perf_counter() - start)
"""
PAUSE = 0.05


def run(contest):
    # This also proves the loss, as the preview does before an organiser confirms.
    yield _unofficial_board(contest)
    script, stored = script_of(contest.member), Forecast.objects.filter(question=contest.live)
    script.send_json("POST", API, as_json([contest.live]))
    before, waits = stored.count(), []
    process = launch("-c", CHANGE_THE_LOSS)
    while process.poll() is None:
        start = perf_counter()
        assert script.send_json("POST", API, as_json([contest.live])).status == 200
        waits.append(perf_counter() - start)
        sleep(PAUSE)
    printed, _seconds, _cpu, memory = finish(process)
    contest.means *= 2  # brier-sum is twice brier.
    assert contest.board_is_right()
    assert stored.count() == before + len(waits)

    rescoring = Result("Change the loss and rescore", float(printed), memory=memory, whole_process=True)
    yield rescoring.within(8.0, memory=500 * MB) if contest.shape.name == "large" else rescoring
    yield Result("One forecast meanwhile (API)", median(waits), len(waits))
    yield Result("The slowest forecast meanwhile (API)", max(waits))


def _unofficial_board(contest):
    stranger, address = Visitor(), f"/t/{SLUG}/leaderboard/?loss=brier-sum"
    return measure(
        "Leaderboard under another loss", lambda: stranger.get(address), shows(loss(2 * contest.means.min()))
    ).within(50 * MS)
