import errno
import os
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from tournament.actions.owners import owner_claim_path
from tournament.management.base import CandorCommand
from tournament.models import Tournament
from tournament.operations import backups, demo, schema, server
from tournament.settings.environment import data_path, given


class Command(CandorCommand):
    help = "Set up or upgrade the database, then serve the site until Ctrl-C."
    requires_migrations_checks = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--workers",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="processes to serve with (default: one for each core, up to 4)",
        )
        parser.add_argument("--demo", action="store_true", help="load a simulated tournament, once")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1 or not 0 < port < 65536:
            raise CommandError("--workers must be at least 1, and --port from 1 to 65535.")
        address = _claim(host, port)
        if not settings.PUBLIC_URL and not ip_address(address).is_loopback:
            _answer_to_any_name()
        self.check()
        brand_new = schema.is_new()
        self._upgrade(brand_new)
        call_command("clearsessions")
        if options["demo"]:
            _load_demo_once(brand_new)
        greeting = "\n".join(_greeting(address, port))
        connection.close()
        server.run(address, port, workers, when_ready=lambda: self._say(greeting))

    def _upgrade(self, brand_new: bool) -> None:
        if not schema.is_behind():
            return
        self._say("Setting up the database..." if brand_new else "Upgrading the database...")
        if not brand_new and connection.vendor == "sqlite":
            self._say(f"The old one is kept as {backups.back_up(backups.dated_path('before-upgrade'))}")
        schema.migrate()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _claim(host: str, port: int) -> str:
    try:
        return server.free_address(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def _answer_to_any_name() -> None:
    """On a classroom network the machine's address is whatever it was handed today."""
    if given("EMAIL_URL"):
        raise CommandError(
            "Set CANDOR_URL to the site's address, so that nobody can choose where links in its mail lead."
        )
    os.environ["CANDOR_HOSTS"] = given("CANDOR_HOSTS", "*")


def _load_demo_once(brand_new: bool) -> None:
    marker = data_path("demo-was-loaded")
    if (brand_new or not marker.exists()) and not Tournament.objects.filter(slug=demo.SLUG).exists():
        demo.load_demo()
    marker.touch(mode=0o600)


def _greeting(address: str, port: int) -> list[str]:
    url = settings.PUBLIC_URL or _url(server.EVERY_ADDRESS.get(address, address), port)
    lines = ["", f"Candor is running at {url}/ (Ctrl-C stops it)."]
    if address in server.EVERY_ADDRESS and not settings.PUBLIC_URL:
        lines += [f"Others on this network can use {_url(name, port)}/" for name in server.own_addresses()]
    if settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES:
        lines.append("Everyone behind your proxy shares one sign-in limit until you set CANDOR_PROXIES=1.")
    if path := owner_claim_path():
        lines += ["", "To become this site's owner, open this link within a day. It works once:", url + path]
    return lines


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
