"""Requests through the whole WSGI application, with its middleware, CSRF check and connection handling."""

import json
from functools import cache
from typing import NamedTuple
from urllib.parse import urlencode

from django.core.wsgi import get_wsgi_application
from django.test import Client, RequestFactory

from tournament.actions.tokens import create_token

CSRF_SECRET = "b" * 32
application = cache(get_wsgi_application)


class Reply(NamedTuple):
    status: int
    location: str
    body: bytes

    def json(self):
        assert self.status < 300, self.body
        return json.loads(self.body)


class Visitor(RequestFactory):
    """Signed out, unless made by `browser_of` or `script_of`."""

    def __init__(self, **headers):
        super().__init__(SERVER_NAME="localhost", headers=headers)

    def request(self, **request):
        response = application()(self._base_environ(**request), lambda status, headers: None)
        body = b"".join(response)
        response.close()
        return Reply(response.status_code, response.get("Location", ""), body)

    def send_form(self, path, fields):
        return self.post(path, urlencode(fields), "application/x-www-form-urlencoded")

    def send_json(self, method, path, body):
        return self.generic(method, path, json.dumps(body), "application/json")


def browser_of(user):
    client, visitor = Client(), Visitor(x_csrftoken=CSRF_SECRET)
    client.force_login(user)
    visitor.cookies.update(client.cookies)
    visitor.cookies["csrftoken"] = CSRF_SECRET
    return visitor


def script_of(user):
    return Visitor(authorization=f"Bearer {create_token(user, 'benchmark')}")


def shows(text):
    """A check that a reply succeeded and holds `text`."""
    return lambda reply: reply.status == 200 and text.encode() in reply.body
