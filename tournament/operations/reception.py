"""Between the web server and Django: read each request, note the time, then let it wait its turn.

The server's many threads only read and wait, so nobody is made late by a queue, and a slow upload holds
nothing. A few threads run Django, which bounds the database connections. Reading has threads of its own,
so pages stay quick while writes wait for an import.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http import StreamingHttpResponse
from django.utils import timezone

from tournament.arrival import arrived_at

READERS = WRITERS = 5
CHUNK = 1 << 16
KEPT_IN_MEMORY = 1 << 20


class Reception:
    def __init__(self, django: WSGIHandler) -> None:
        self.django = django
        self.readers = ThreadPoolExecutor(READERS, "reader")
        self.writers = ThreadPoolExecutor(WRITERS, "writer")
        # The server speaks no TLS, so an https address means a proxy, even one whose headers are not trusted.
        self.assume_https = settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self.assume_https:
            environ["wsgi.url_scheme"] = "https"
        with SpooledTemporaryFile(KEPT_IN_MEMORY) as body:
            if not _read_whole(environ, body):
                # Django would take what did come, and read "70" cut short as "7".
                start_response("400 Bad Request", [("Content-Type", "text/plain")])
                return [b"The request was cut short. Nothing was changed.\n"]
            threads = self.readers if environ["REQUEST_METHOD"] in ("GET", "HEAD") else self.writers
            return threads.submit(self._respond, environ, start_response, timezone.now()).result()

    def _respond(self, environ: WSGIEnvironment, start: StartResponse, arrived: datetime) -> Iterable[bytes]:
        arrived_at.set(arrived)
        response = self.django(environ, start)
        if isinstance(response, StreamingHttpResponse):
            return _streamed(response)
        with closing(response):
            return [*response]


def _read_whole(environ: WSGIEnvironment, body: IO[bytes]) -> bool:
    """Move the request's body into `body`. One over the limit is left for the middleware to refuse."""
    declared = int(environ.get("CONTENT_LENGTH") or 0)
    if declared > settings.LARGEST_REQUEST or not (declared or environ.get("HTTP_TRANSFER_ENCODING")):
        return True
    while body.tell() <= settings.LARGEST_REQUEST and (chunk := environ["wsgi.input"].read(CHUNK)):
        body.write(chunk)
    size = body.tell()
    body.seek(0)
    environ.update({"wsgi.input": body, "CONTENT_LENGTH": str(size)})
    return size >= declared


def _streamed(response: StreamingHttpResponse) -> Iterator[bytes]:
    """Runs on the server's thread at the reader's pace, and leaves no connection behind on it."""
    try:
        yield from response
    finally:
        response.close()
        connections.close_all()
