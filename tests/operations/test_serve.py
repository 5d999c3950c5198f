import signal
import socket
import stat
import subprocess
import sys

import pytest

from tests.operations import classroom
from tests.operations.manual import ROOT
from tests.operations.seed import PEOPLE
from tests.operations.services import listening, tool, wait_until
from tests.operations.site import MANAGE
from tests.operations.traffic import API, Browser, chance, stored_forecasts

pytestmark = pytest.mark.slow


def test_a_first_start_with_the_demo_until_ctrl_c(new_service):
    site = new_service().start("--demo")
    browser = Browser(site.url)
    assert "simulated" in browser.get("/").text
    assert "text/css" in browser.get("/static/candor/candor.css").headers["Content-Type"]
    assert browser.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert browser.claim_site(site.owner_link().removeprefix(site.url)).status_code == 302
    assert browser.get("/admin/", allow_redirects=False).status_code == 200
    data = site.folder / "data"
    assert {stat.S_IMODE(path.stat().st_mode) for path in [data, *data.iterdir()]} == {0o600, 0o700}
    assert f"Port {site.port} is taken" in site.refusal("serve", "--port", site.port)

    (site.folder / "log").write_text("")
    site.signal_all(signal.SIGINT)
    assert site.process.wait(60) == 0
    assert site.log() == "" and not listening(site.port)

    site.python(
        "from tournament.actions.tournaments import *; delete_tournament(Tournament.objects.get(slug='demo'))"
    )
    site.start("--demo")
    wait_until(lambda: "running at" in site.log(), "the greeting")
    assert site.count("tournament_tournament") == 0 and "owner" not in site.log()


def test_it_stops_when_each_of_its_processes_is_told_to_twice(new_service):
    site = new_service().start()
    site.signal_all(signal.SIGTERM)
    site.signal_all(signal.SIGTERM)
    site.process.wait(30)
    assert not listening(site.port)


def test_it_stops_with_its_terminal_unless_under_nohup(new_service):
    site = new_service()

    def hang_up(*wrapper):
        site.launch(*wrapper, *MANAGE, "serve", "--port", site.port, "--workers", 1, env=site.env)
        assert Browser(site.url).get("/healthz").status_code == 200
        workers = site.workers()
        site.signal_all(signal.SIGHUP)
        return workers

    hang_up("env", "--default-signal=HUP")  # The tests may be under nohup themselves.
    assert site.process.wait(30) == 0
    assert "ERROR" not in site.log()

    workers = hang_up("nohup")
    with pytest.raises(subprocess.TimeoutExpired):
        site.process.wait(2)
    assert site.workers() == workers and Browser(site.url).get("/healthz").status_code == 200


def test_expired_sessions_are_forgotten_at_the_start(site):
    site.stop()
    site.query("INSERT INTO django_session VALUES ('old', '', '2020-01-01'), ('new', '', '2999-01-01')")
    assert site.start().query("SELECT session_key FROM django_session") == [("new",)]


def test_a_classroom_needs_no_settings(tmp_path):
    """In a network of its own, so that listening on every address opens nothing to the real one."""
    isolated = [tool("unshare"), "--net"]
    if subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("Making a private network needs root")
    setup = f'{tool("ip")} link set lo up && {tool("ip")} address add {classroom.ADDRESS} dev lo && "$@"'
    lesson = [sys.executable, "-m", classroom.__name__, tmp_path]
    subprocess.run([*isolated, "sh", "-c", setup, "sh", *lesson], cwd=ROOT, check=True)


def test_an_https_address_alone_does_not_redirect_for_ever(new_service):
    site = new_service(CANDOR_URL="https://forecast.example.org").start()
    page = Browser(site.url).get("/", headers={"Host": "forecast.example.org"}, allow_redirects=False)
    assert page.status_code == 200


def test_a_request_counts_only_if_it_arrives_whole(site, people):
    body = b'{"forecasts": [{"question": "q0", "probability": %r}]}' % chance(0, 0)
    head = (
        f"POST {API}/forecasts HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {people.tokens['p0']}\r\n"
    )
    stalled = [socket.create_connection(("127.0.0.1", site.port)) for _ in range(PEOPLE // 5)]
    for connection in stalled:
        connection.sendall(f"{head}Content-Length: {len(body) + 10}\r\n\r\n".encode() + body)
    assert people.forecast(1, 0) == 200
    for connection in stalled:
        with connection:
            connection.shutdown(socket.SHUT_WR)
            assert b" 200 " not in connection.recv(100)
    assert stored_forecasts(site) == {(1, 0)}

    headers = {"Authorization": f"Bearer {people.tokens['p0']}"}
    in_chunks = Browser(site.url).post(f"{API}/forecasts", iter([body[:9], body[9:]]), headers=headers)
    assert in_chunks.status_code == 200
    assert stored_forecasts(site) == {(0, 0), (1, 0)}
    assert "Traceback" not in site.log()
