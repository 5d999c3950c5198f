"""A real site in a scratch folder: its commands, its server and its database."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import psycopg

from tests.operations.manual import ROOT
from tests.operations.services import PATIENCE, Service, wait_until

MANAGE = [sys.executable, str(ROOT / "manage.py")]
OURS = ("CANDOR_", "DATABASE_URL", "CACHE_URL", "EMAIL_URL", "DJANGO_")


class Site(Service):
    def __init__(self, folder, **settings):
        super().__init__(folder)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
        self.env = inherited | {"CANDOR_DATA_DIR": str(folder / "data"), **settings}
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def database_url(self):
        return self.env.get("DATABASE_URL")

    def attempt(self, *arguments):
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.strip()

    def refusal(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def python(self, code):
        return self.run("shell", "--no-imports", "--command", code)

    def start(self, *options):
        return self.launch(*MANAGE, "serve", "--port", self.port, "--workers", 2, *options, env=self.env)

    def owner_link(self):
        return wait_until(lambda: re.search(r"http\S+/claim-site/\S+", self.log()), "the owner's link")[0]

    def workers(self):
        listing = ["ps", "-ww", "-o", "pid=,args=", "--ppid", str(self.process.pid)]
        children = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
        return [int(line.split()[0]) for line in children if "spawn_main" in line]

    def connect(self, timeout=PATIENCE):
        if self.database_url:
            return closing(psycopg.connect(self.database_url, options="-c timezone=UTC"))
        return closing(sqlite3.connect(f"{self.env['CANDOR_DATA_DIR']}/candor.sqlite3", timeout))

    def query(self, statement):
        with self.connect() as database:
            cursor = database.execute(statement)
            rows = cursor.fetchall() if cursor.description else None
            database.commit()
        return rows

    def count(self, rows):
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]

    def is_writing(self):
        """Whether a transaction has begun to write and not yet ended."""
        if self.database_url:
            return self.count(
                "pg_stat_activity WHERE datname = current_database() AND backend_xid IS NOT NULL"
            )
        with self.connect(timeout=0) as database:
            try:
                database.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return True
        return False

    def kill_while_writing(self, sightings=1):
        """Freeze the server again and again, and kill -9 it once caught in a write that many times."""

        def frozen_in_a_write():
            self.signal_all(signal.SIGCONT)
            time.sleep(0.02)
            self.signal_all(signal.SIGSTOP)
            return self.is_writing()

        for _ in range(sightings):
            wait_until(frozen_in_a_write, "a write")
        self.kill()

    @contextmanager
    def writes_held_up(self):
        """Hold the locks that a long import would."""
        with self.connect() as database:
            database.execute("UPDATE tournament_question SET weight = weight")
            yield database
            database.commit()
