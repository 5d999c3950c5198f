import json

import pytest
from django.test import Client

from tournament.actions.tokens import create_token


class Caller:
    """Calls the API of the tournament `spring`. A body that is a string is sent as written."""

    def __init__(self, user=None):
        self.token = create_token(user, "test") if user else None
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"} if user else {}
        )

    def send(self, method, path, body=""):
        url = path if path.startswith("/") else f"/api/v1/tournaments/spring/{path}"
        text = body if isinstance(body, str) else json.dumps(body)
        return self.client.generic(method, url, text, content_type="application/json")

    def get(self, path):
        return self.send("GET", path)

    def put(self, path, **body):
        return self.send("PUT", path, body)

    def submit(self, *forecasts, **options):
        return self.send("POST", "forecasts", {"forecasts": forecasts, **options})


@pytest.fixture
def as_ann(ann):
    return Caller(ann)


@pytest.fixture
def as_organiser(organiser):
    return Caller(organiser)


@pytest.fixture
def as_stranger(db):
    return Caller()


def blamed(response):
    """The item and field of each problem in a refusal."""
    assert response.status_code == 422, response.content
    return [(error["item"], error["field"]) for error in response.json()["errors"]]
