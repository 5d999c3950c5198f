"""The manual's configurations, as written but for names, ports and paths."""

import configparser
import re
import subprocess
import sys
from pathlib import Path
from secrets import token_urlsafe

import pytest

from tests.operations import manual
from tests.operations.services import Nginx, Redis, tool
from tests.operations.site import MANAGE
from tests.operations.traffic import Browser, People, all_at_once, assert_promise_kept, stored_forecasts

pytestmark = pytest.mark.slow

NGINX_FILE = "/etc/nginx/conf.d/candor.conf"
UNIT_FILE = "/etc/systemd/system/candor.service"


def nginx_site(nginx):
    return manual.listing(
        NGINX_FILE,
        {
            "listen 80": f"listen 127.0.0.1:{nginx.plain_port}",
            "listen 443": f"listen 127.0.0.1:{nginx.port}",
            "/etc/letsencrypt/live/forecast.example.org/fullchain.pem": nginx.certificate,
            "/etc/letsencrypt/live/forecast.example.org/privkey.pem": nginx.key,
            "server_name forecast.example.org": "server_name 127.0.0.1",
            "forecast.example.org": f"127.0.0.1:{nginx.port}",
        },
    )


def browser_for(nginx):
    return Browser(nginx.url, str(nginx.certificate))


def test_one_machine_behind_https(new_service):
    nginx, site = new_service(Nginx), new_service()
    names = {"/var/lib/candor": site.folder / "data", "https://forecast.example.org": nginx.url}
    site.env |= manual.variables("/etc/candor.env", names)
    unit = configparser.ConfigParser()
    unit.read_string(manual.listing(UNIT_FILE, {"8000": site.port}))
    site.launch(*MANAGE, *unit["Service"]["ExecStart"].split()[1:], env=site.env)
    nginx.start(nginx_site(nginx).replace("127.0.0.1:8000", f"127.0.0.1:{site.port}"))

    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
    plain = Browser(f"http://127.0.0.1:{nginx.plain_port}").get("/losses/", allow_redirects=False)
    assert plain.headers["Location"] == f"{nginx.url}/losses/"
    owner = browser_for(nginx)
    assert owner.claim_site(site.owner_link().removeprefix(nginx.url)).status_code == 302
    admin = owner.get("/admin/", allow_redirects=False)
    assert admin.status_code == 200 and "max-age=31536000" in admin.headers["Strict-Transport-Security"]
    assert {cookie.name: cookie.secure for cookie in owner.cookies}["sessionid"]
    assert site.count("tournament_tournament") == 0
    # The largest file that Candor takes gets through nginx, and as far as the check of the form's token.
    assert owner.post("/admin/", files={"file": bytes(50_000_000)}).status_code == 403


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / Path(UNIT_FILE).name
    unit.write_text(manual.listing(UNIT_FILE, {"/opt/candor/bin/candor": sys.executable}))
    done = subprocess.run([tool("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and unit.name not in done.stderr, done.stderr


@pytest.fixture
def cluster(new_service, postgres, seeded):
    nginx, redis, nodes = new_service(Nginx), new_service(Redis).start(), [new_service(), new_service()]
    shared = {
        "https://forecast.example.org": nginx.url,
        "THE-TEXT-OF-THE-FIRST-MACHINES-SECRET-KEY-FILE": token_urlsafe(50),
        "postgres://candor:PASSWORD@10.0.0.5/candor": postgres.new_database(),
        "10.0.0.5:6379": f"127.0.0.1:{redis.port}",
    }
    for node in nodes:
        folder = {"/var/lib/candor": node.folder / "data"}
        node.env |= manual.variables("/etc/candor.env, on every node", shared | folder)
    all_at_once(lambda node: node.start(), nodes)  # Both find an empty database.
    nodes[0].run("restore", seeded[0])
    addresses = {f"10.0.0.1{n}:8000": f"127.0.0.1:{node.port}" for n, node in enumerate(nodes, 1)}
    upstream = manual.listing(f"{NGINX_FILE}, in place of its first block", addresses)
    nginx.start(re.sub(r"upstream candor \{.*?\}", upstream, nginx_site(nginx), flags=re.DOTALL))
    return nginx, redis, nodes, People(nginx.url, seeded[1], str(nginx.certificate))


def test_two_nodes_agree_on_sign_ins_and_boards_under_load(cluster):
    nginx, _redis, nodes, people = cluster
    browser = browser_for(nginx)
    assert people.forecast(299, 0) == 200
    with people.forecasting():
        assert browser.sign_in("p1").status_code == 302
        assert all(browser.is_signed_in() for _ in range(8))
        copied = browser_for(nginx)
        copied.cookies.update(browser.cookies)
        browser.submit("/accounts/logout/", {})
        assert not any(copied.is_signed_in() for _ in range(8))
        for outcome, loss in [("Yes", 0.914**2), ("No", 0.086**2)] * 3:
            people.wait_for(50)
            assert people.resolve(0, outcome) == 200
            assert [people.board()["p299"] for _ in range(4)] == pytest.approx([loss] * 4)
    assert people.statuses() <= {200, 422}
    assert nginx.upstreams_used() == {node.port for node in nodes}
    assert not (nodes[1].folder / "data").exists()
    assert_promise_kept(nodes[0], people)


def test_two_nodes_share_limits_whatever_headers_are_sent(cluster):
    nginx, _redis, nodes, people = cluster
    browser = browser_for(nginx)
    for attempt in range(12):
        browser.sign_in("p1", "a wrong guess", headers={"X-Forwarded-For": f"192.0.2.{attempt}"})
    assert all(browser.sign_in("p1").status_code != 302 for _ in range(4))
    assert_submissions_are_limited(people)
    assert stored_forecasts(nodes[0]) == {(0, 0)}


def test_workers_on_one_machine_share_limits(site, people):
    assert_submissions_are_limited(people)


def assert_submissions_are_limited(people):
    """However the minutes fall, none lets more than 600 in, and one lets in about that many."""
    minutes = []

    def until_refused(_thread):
        for _ in range(500):
            reply = people.call(
                "p0", "POST", "/forecasts", {"forecasts": [{"question": "q0", "probability": 0.001}]}
            )
            if reply.status_code != 200:
                return reply.status_code, "Retry-After" in reply.headers
            minutes.append(reply.json()["time"][:16])
        return None

    assert set(all_at_once(until_refused, range(8))) == {(429, True)}
    # A request stamped at the end of one minute may be counted in the next.
    assert max(map(minutes.count, set(minutes))) == pytest.approx(600, abs=8)


def test_losing_a_node_or_redis_loses_no_forecast(cluster):
    nginx, redis, nodes, people = cluster
    browser = browser_for(nginx)
    browser.sign_in("p1")
    with people.forecasting():
        people.wait_for(50)
        nodes[1].kill()
        people.wait_for(50)
        redis.kill()
        people.wait_for(12, status=503)
        redis.start()
        people.wait_for(50)
    assert people.statuses() <= {200, 502, 503}
    assert browser.is_signed_in()
    assert_promise_kept(nodes[0], people)
