import re
import socket
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def at_once(*calls):
    """The results of `calls`, started together on threads of their own."""
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def links_in(message):
    return re.findall(r"http://\S+", message.get_content())


@pytest.fixture
def upload(client_of, organiser, tournament):
    """Loads a roster as the organiser, and returns the page that follows."""

    def uploaded(content, name="roster.csv", **fields):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return client_of(organiser).post("/admin/t/spring/roster/", {"file": file, **fields}, follow=True)

    return uploaded


class Inbox(list):
    """What a mail server received. It knows no `unknown` address, and hangs up once it holds `capacity`."""

    unknown = ()
    capacity = 10_000

    async def handle_RCPT(self, server, session, envelope, address, options):
        if len(self) >= self.capacity:
            server.transport.close()
        if address in self.unknown:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        self[-1].recipients = envelope.rcpt_tos
        return "250 OK"

    @property
    def recipients(self):
        return sorted(address for message in self for address in message.recipients)


@pytest.fixture
def inbox(settings):
    controller = pytest.importorskip("aiosmtpd.controller")
    server = controller.Controller(Inbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    settings.MAIL_ENABLED, settings.PUBLIC_URL = True, "http://testserver"
    yield server.handler
    server.stop()
