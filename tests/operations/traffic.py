"""People using a real site over HTTP, and what they were told."""

import http.client
import json
import re
import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pytest
import requests

from tests.make import PASSWORD
from tests.operations.seed import PEOPLE, QUESTIONS, responses
from tests.operations.services import PATIENCE, wait_until

API = "/api/v1/tournaments/race"
NO_REPLY = 0


def chance(person, question):
    """Each person's forecast on each question, different enough that a mix-up would show."""
    return (1 + (37 * person + 101 * question) % 998) / 1000


def all_at_once(task, items):
    with ThreadPoolExecutor(len(items)) as threads:
        return list(threads.map(task, items))


class Browser(requests.Session):
    def __init__(self, url, verify=True):
        super().__init__()
        self.url, self.verify, self.trust_env = url, verify, False

    def request(self, method, url, **options):
        return super().request(method, self.url + url, timeout=PATIENCE, **options)

    def form_token(self, path):
        return {
            "csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', self.get(path).text)[1]
        }

    def submit(self, path, fields, headers=None, **options):
        headers = {"Origin": self.url, **(headers or {})}
        return self.post(
            path, fields | self.form_token(path), headers=headers, allow_redirects=False, **options
        )

    def sign_in(self, name, password=PASSWORD, **options):
        return self.submit("/accounts/login/", {"login": name, "password": password}, **options)

    def claim_site(self, path):
        return self.submit(path, {"username": "owner", "password1": PASSWORD})

    def preview_import(self):
        """Upload a large file as the organiser. Returns a function that confirms its import."""
        self.sign_in("organiser")
        preview = self.submit("/admin/t/race/import/", {}, files={"forecasts": responses()}).headers[
            "Location"
        ]
        digest = re.search(r'name="confirm" value="(\w+)', self.get(preview).text)[1]
        fields = {"confirm": digest, **self.form_token("/admin/t/race/import/")}
        return lambda: self.post(preview, fields, allow_redirects=False).status_code

    def is_signed_in(self):
        return self.get("/accounts/password/change/", allow_redirects=False).status_code == 200


class People:
    def __init__(self, url, tokens, verify=True):
        self.url, self.tokens, self.verify = url, tokens, verify
        self.replies = {}  # The status that each (person, question) was last given.

    def call(self, name, method, path, body=None):
        with Browser(self.url, self.verify) as browser:
            return browser.request(method, API + path, json=body, headers=self._headers(name))

    def forecast(self, person, question):
        try:
            status = self.call(f"p{person}", "POST", "/forecasts", _forecast(person, question)).status_code
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            status = NO_REPLY
        self.replies[person, question] = status
        return status

    def send_without_waiting(self, person, question):
        """Returns a function that waits for the reply."""
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=PATIENCE)
        body = json.dumps(_forecast(person, question))
        connection.request("POST", API + "/forecasts", body, self._headers(f"p{person}"))

        def reply():
            self.replies[person, question] = connection.getresponse().status
            connection.close()

        return reply

    def resolve(self, question, outcome="Yes", by="organiser"):
        return self.call(by, "PUT", f"/questions/q{question}/resolution", {"outcome": outcome}).status_code

    def board(self):
        pages = (self.call("p0", "GET", f"/leaderboard?limit=100&offset={at}") for at in count(0, 100))
        means = {}
        while items := next(pages).json()["items"]:
            means |= {item["participant"]: item["mean_loss"] for item in items}
        return means

    def statuses(self):
        return set(self.replies.copy().values())

    def acknowledged(self):
        return {pair for pair, status in self.replies.copy().items() if status == 200}

    def wait_for(self, more, status=200):
        def seen():
            return [*self.replies.copy().values()].count(status)

        target = seen() + more
        wait_until(lambda: seen() >= target, f"{more} more replies of {status}")

    @contextmanager
    def forecasting(self, threads=12):
        """Everyone works through the questions until the block ends, pausing while the site is down."""
        pairs = [(person, question) for person in range(PEOPLE) for question in range(QUESTIONS)]
        waiting, stop = iter([pair for pair in pairs if pair not in self.replies]), threading.Event()

        def work():
            while not stop.is_set() and (pair := next(waiting, None)):
                answered = self.forecast(*pair) in (200, 422)
                # Ever slower, so that the questions last for minutes if a slow machine needs them to.
                stop.wait(max(0.05 if answered else 0.5, (len(self.replies) / 2500) ** 3))

        with ThreadPoolExecutor(threads) as pool:
            workers = [pool.submit(work) for _ in range(threads)]
            try:
                yield
            finally:
                stop.set()
        for worker in workers:
            worker.result()

    def _headers(self, name):
        return {"Authorization": f"Bearer {self.tokens[name]}", "Content-Type": "application/json"}


def _forecast(person, question):
    return {"forecasts": [{"question": f"q{question}", "probability": chance(person, question)}]}


def stored_forecasts(site):
    """The (person, question) pairs in the database, each checked to be there once and unchanged."""
    rows = site.query(
        "SELECT p.name, q.key, f.probabilities FROM tournament_forecast f"
        " JOIN tournament_participant p ON p.id = f.participant_id"
        " JOIN tournament_question q ON q.id = f.question_id WHERE NOT f.imported"
    )
    stored = {(int(name[1:]), int(key[1:])): struct.unpack("<2d", packed)[1] for name, key, packed in rows}
    assert len(stored) == len(rows)
    assert stored == {pair: chance(*pair) for pair in stored}
    return set(stored)


def assert_promise_kept(site, people, loss=lambda miss: miss**2):
    """Resolve every question as Yes, and compare the board with losses worked out from what people sent."""
    stored = stored_forecasts(site)
    assert people.acknowledged() and people.acknowledged() <= stored
    assert not stored & {pair for pair, status in people.replies.items() if 400 <= status < 500}
    site.run("verify")
    assert {people.resolve(question) for question in range(QUESTIONS)} == {200}

    def mean_loss(person):
        misses = [1 - chance(person, n) if (person, n) in stored else 0.5 for n in range(QUESTIONS)]
        return sum(map(loss, misses)) / QUESTIONS

    board = {name: mean for name, mean in people.board().items() if re.fullmatch(r"p\d+", name)}
    assert board == pytest.approx({f"p{person}": mean_loss(person) for person, _ in stored}, abs=1e-9)
