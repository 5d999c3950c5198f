"""The `candor` script and manage.py."""

import io
import os
import secrets
import sqlite3
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import InterfaceError, OperationalError

NEED_NO_SITE = {"check_loss", "help", "--help", "-h", "version", "--version"}


def main() -> None:
    settings = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")
    if len(sys.argv) < 2 or sys.argv[1] in NEED_NO_SITE:
        # With these three given, the settings make no data folder.
        os.environ.update(
            CANDOR_SECRET_KEY=secrets.token_hex(), DATABASE_URL="sqlite://:memory:", CACHE_URL="dummycache://"
        )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names come in any script, whatever the locale.
    try:
        # Django would put off a mistake in the settings, and then report it as something else.
        import_module(settings)
        execute_from_command_line()
    except SystemExit as stop:
        sys.exit(1 if stop.code == 2 else stop.code)  # Every refusal is 1; argparse's own are 2.
    except BrokenPipeError:
        os._exit(1)  # The reader, such as `head`, has gone: there is nobody to flush to.
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    except (OperationalError, InterfaceError, sqlite3.Error) as error:
        sys.exit(f"The database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
