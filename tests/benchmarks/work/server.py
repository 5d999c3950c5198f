"""The commonest requests again, over loopback to `candor serve`, so with the server's own time in them."""

import json
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

from tests.benchmarks.contest import SLUG
from tests.benchmarks.results import MS, Result
from tests.benchmarks.timing import ROOT, measure
from tests.benchmarks.visitors import Reply, shows
from tests.benchmarks.work.resolving import TARGETS, undo
from tests.benchmarks.work.submitting import as_json
from tournament.actions.tokens import create_token
from tournament.queries.leaderboard import leaderboard

API = f"/api/v1/tournaments/{SLUG}"


def run(contest):
    member, organiser = (create_token(user, "server") for user in (contest.member, contest.organiser))
    leader = shows(leaderboard(contest.current()).rows()[0].name)
    decision = {"outcome": contest.outcomes[contest.last.key]}
    with _serving() as connection:

        def send(method, path, token=None, body=None):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, path, body and json.dumps(body).encode(), headers)
            reply = connection.getresponse()
            return Reply(reply.status, "", reply.read())

        def resolve():
            return send("PUT", f"{API}/questions/{contest.last.key}/resolution", organiser, decision)

        def resolve_and_read():
            resolve()
            return send("GET", f"{API}/leaderboard")

        def forecast():
            return send("POST", f"{API}/forecasts", member, as_json([contest.live]))

        def undone():
            undo(contest)

        yield _over_http("Leaderboard page", lambda: send("GET", f"/t/{SLUG}/leaderboard/"), leader).within(
            3 * MS
        )
        yield _over_http("One forecast", forecast, lambda reply: reply.json()["stored"]).within(5 * MS)
        yield _over_http("Resolve", resolve, lambda _: contest.board_is_right(), before=undone).within(
            TARGETS.get(contest.shape.name)
        )
        yield _over_http("Resolve, then read the board with rank intervals", resolve_and_read, leader, undone)


def _over_http(work, call, check, before=lambda: None):
    """Only the time: the queries and memory are another process's."""
    result = measure(work, call, check, before=before, runs=5)
    return Result(f"{work} (over HTTP)", result.median, result.runs, result.first)


@contextmanager
def _serving():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "manage.py", "serve", "--port", str(port)]
    with (
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as server,
        closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection,
    ):
        try:
            while connection.sock is None:
                assert server.poll() is None, "The server did not start."
                time.sleep(0.1)
                with suppress(ConnectionRefusedError):
                    connection.connect()
            time.sleep(2)  # Until every worker has started, and left the processor free.
            yield connection
        finally:
            server.terminate()
