"""Real PostgreSQL, Redis and nginx servers, each in a scratch folder and on a free loopback port."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import psycopg
import pytest

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
PATIENCE = 120


def free_port():
    """Below the ports that the system hands to clients, so none takes it while its server restarts."""
    while True:
        port = 20_000 + int.from_bytes(os.urandom(2)) % 12_000
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.02)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def tool(name):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"{name} is not installed")


class Service:
    """A server in a process group of its own, which is all that is ever signalled."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None
        folder.mkdir(exist_ok=True)

    def launch(self, *command, **options):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*map(str, command)],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        wait_until(lambda: self.process.poll() is not None or self.ready(), f"{command} to start")
        assert self.process.poll() is None, self.log()
        return self

    def ready(self):
        return listening(self.port)

    def log(self):
        return (self.folder / "log").read_text()

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            self.kill()

    def kill(self):
        self.signal_all(signal.SIGKILL)
        self.process.wait()
        self.process = None
        wait_until(lambda: not listening(self.port), "the port to close")


class Postgres(Service):
    # An immediate shutdown: like a crash, it leaves the next start to recover from the log.
    stop_signal = signal.SIGQUIT
    owner = {"user": "postgres", "group": "postgres"} if IS_ROOT else {}
    numbers = count()

    def __init__(self, folder):
        super().__init__(folder)
        options = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync"]
        command = [tool("initdb"), *options, self.own(folder / "data")]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, **self.owner)

    def own(self, folder):
        folder.mkdir()
        if self.owner:
            shutil.chown(folder, **self.owner)
        return folder

    def start(self):
        # Far from UTC, to show that nothing depends on the server's zone.
        options = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "timezone=Pacific/Auckland"]
        return self.launch(tool("postgres"), "-D", "data", *options, **self.owner)

    def ready(self):
        with suppress(psycopg.OperationalError):
            self.execute("SELECT 1")
            return True
        return False

    def url(self, database="postgres", user="postgres"):
        return f"postgres://{user}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options=""):
        name = f"site{next(self.numbers)}"
        # As in the manual, its owner has no other rights.
        self.execute(f"CREATE USER {name}")
        self.execute(f"CREATE DATABASE {name} OWNER {name} {options}")
        return self.url(name, user=name)

    def drop_database(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


class Redis(Service):
    def start(self):
        return self.launch(tool("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", "")


class Nginx(Service):
    def __init__(self, folder):
        super().__init__(folder)
        self.plain_port, self.certificate, self.key = free_port(), folder / "cert.pem", folder / "key.pem"
        self.url = f"https://127.0.0.1:{self.port}"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
        names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", self.key, "-out", self.certificate]
        subprocess.run([tool("openssl"), *request.split(), *names], check=True, capture_output=True)

    def start(self, site):
        """`site` is what would be a file in /etc/nginx/conf.d."""
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; pid nginx.pid; error_log stderr; events { worker_connections 768; }\n"
            f"http {{ log_format node $upstream_addr; access_log nodes node; {temporary}\n{site}}}"
        )
        return self.launch(tool("nginx"), "-p", self.folder, "-e", "stderr", "-c", "nginx.conf")

    def upstreams_used(self):
        return {int(port) for port in re.findall(r":(\d+)", (self.folder / "nodes").read_text())}
