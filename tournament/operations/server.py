"""The web server: granian, with one Reception in each worker process."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

import ifaddr
from django.conf import settings
from django.core.cache import caches
from django.core.wsgi import get_wsgi_application
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from tournament.operations.reception import Reception
from tournament.operations.stopping import StoppableGranian, follow_parent

# Requests that one worker can hold, read and stamped, at once.
WAITING_ROOM = 512
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def free_address(host: str, port: int) -> str:
    """The numeric address for `host`, or OSError. Granian would silently share a port with another site."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    socket.create_server((str(address[0]), port), family=family).close()
    return str(address[0])


def own_addresses() -> list[str]:
    """How others on the network can reach this machine."""
    found = {address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips}
    return sorted(ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254.")))


def run(address: str, port: int, workers: int, when_ready: Callable[[], None]) -> None:
    """Serve until interrupted."""
    threading.Thread(target=_await_port, args=(address, port, when_ready), daemon=True).start()
    StoppableGranian(
        f"{__name__}:worker",
        factory=True,
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=WAITING_ROOM,
        backpressure=4 * WAITING_ROOM,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        log_level=LogLevels.error,
    ).serve()


def worker() -> Reception:
    follow_parent()
    reception = Reception(get_wsgi_application())
    # Now, rather than during the first request.
    import_module(settings.ROOT_URLCONF)
    caches.all()
    return reception


def _await_port(address: str, port: int, then: Callable[[], None]) -> None:
    while True:
        with suppress(OSError), socket.create_connection((EVERY_ADDRESS.get(address, address), port)):
            break
        time.sleep(0.05)
    then()
