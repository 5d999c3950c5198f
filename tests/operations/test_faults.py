import errno
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice

import pytest
import requests

from tests.operations.seed import RESPONSES
from tests.operations.services import listening, wait_until
from tests.operations.traffic import NO_REPLY, Browser, People, assert_promise_kept

pytestmark = pytest.mark.slow


def health(site):
    return Browser(site.url).get("/healthz").status_code


def test_kill_9_during_submissions(site, people):
    with people.forecasting():
        for _ in range(3):
            people.wait_for(40)
            site.kill_while_writing()
            site.start()
        people.wait_for(40)
    assert people.statuses() == {200, NO_REPLY}
    assert_promise_kept(site, people)


def test_kill_9_during_a_resolution(site, people):
    with people.forecasting():
        people.wait_for(120)

    def keep_correcting():
        with suppress(requests.RequestException):
            for outcome in islice(cycle(["Yes", "No"]), 5000):
                people.resolve(0, outcome)

    with ThreadPoolExecutor() as background:
        background.submit(keep_correcting)
        wait_until(lambda: site.count("tournament_logentry") > 3, "corrections")
        site.kill_while_writing()
    site.start()
    decisions = site.count("tournament_logentry WHERE kind IN ('resolved', 'corrected')")
    assert site.query("SELECT outcome FROM scoring_resolution") == [(decisions % 2,)]
    assert_promise_kept(site, people)


def test_kill_9_during_an_import(site, people):
    assert people.forecast(0, 0) == 200
    confirm = Browser(site.url).preview_import()
    with ThreadPoolExecutor() as background:
        background.submit(confirm)
        site.kill_while_writing(sightings=8)
    site.start()
    assert (site.count("tournament_forecast"), site.count("tournament_participant")) == (1, 1)
    assert people.forecast(1, 0) == 200
    assert confirm() == 302
    assert site.count("tournament_forecast WHERE imported") == RESPONSES
    assert_promise_kept(site, people)


def test_a_killed_worker_is_replaced_and_a_killed_server_frees_its_port(new_service):
    site = new_service().start("--workers", 1)
    (worker,) = site.workers()
    os.kill(worker, signal.SIGKILL)
    wait_until(lambda: site.workers() not in ([], [worker]) and site.ready(), "a new worker")
    assert health(site) == 200
    site.process.kill()
    wait_until(lambda: not listening(site.port), "the orphaned worker to stop")


def test_postgresql_crashes_and_restarts(new_service, postgres, seeded):
    site = new_service(DATABASE_URL=postgres.new_database())
    site.run("restore", seeded[0])
    people = People(site.start().url, seeded[1])
    with people.forecasting():
        people.wait_for(50)
        postgres.stop()
        try:
            people.wait_for(12, status=503)
            assert health(site) == 503
            assert Browser(site.url).get("/t/race/").status_code == 503
        finally:
            postgres.start()
        people.wait_for(50)
    assert people.statuses() == {200, 503}
    assert "Storage failed during POST" in site.log()
    # After a restart that nobody noticed, even the first request on each old connection succeeds.
    postgres.stop()
    postgres.start()
    assert {health(site) for _ in range(20)} == {200}
    assert_promise_kept(site, people)


@pytest.fixture
def small_disk(open_folder):
    disk = open_folder / f"disk-{os.urandom(4).hex()}"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=755", "tmpfs", disk]).returncode:
        pytest.skip("Mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with pytest.raises(OSError) as full, (disk / "filler").open("ab", buffering=0) as filler:
        for _ in range(20_000):
            filler.write(bytes(4096))
    assert full.value.errno == errno.ENOSPC


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_disk_fills_and_is_then_cleared(small_disk, new_service, seeded, kind, request):
    site = new_service(CANDOR_DATA_DIR=str(small_disk / "data"))
    if kind == "postgresql":
        postgres = request.getfixturevalue("postgres")
        postgres.execute(f"CREATE TABLESPACE small LOCATION '{postgres.own(small_disk / 'tables')}'")
        site.env["DATABASE_URL"] = postgres.new_database("TABLESPACE small")
        request.addfinalizer(lambda: postgres.drop_database(site.database_url))
    site.run("restore", seeded[0])
    people = People(site.start().url, seeded[1])
    with people.forecasting():
        people.wait_for(50)
        fill(small_disk)
        people.wait_for(24, status=503)
        assert people.resolve(0) in (200, 503)
        assert Browser(site.url).get("/t/race/").status_code == 200
        site.refusal("backup", small_disk / "backup.sqlite3")
        assert not (small_disk / "backup.sqlite3").exists()
        (small_disk / "filler").unlink()
        people.wait_for(50)
    assert people.statuses() <= {200, 422, 503}
    assert_promise_kept(site, people)


def test_on_a_full_disk_it_refuses_to_start_until_there_is_room(small_disk, new_service, seeded):
    site = new_service(CANDOR_DATA_DIR=str(small_disk / "data"))
    site.run("restore", seeded[0])
    fill(small_disk)
    assert "The database cannot be used" in site.refusal("serve", "--port", site.port)
    (small_disk / "filler").unlink()
    assert People(site.start().url, seeded[1]).forecast(0, 0) == 200
