"""A backup is one SQLite file, whichever database the site uses, so either can be restored from it."""

import os
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from tournament.models import Tournament, User
from tournament.operations import postgres, schema
from tournament.settings.environment import data_path


def dated_path(label: str) -> Path:
    folder = data_path("backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{label}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"


def back_up(target: Path) -> Path:
    """Write the site as of one instant. The file appears only once it is whole."""
    if target.exists():
        raise ValidationError(f"{target} already exists. Choose another name.")
    if not target.parent.is_dir():
        raise ValidationError(f"There is no folder {target.parent}.")
    with _draft_in(target.parent) as draft:
        if connection.vendor == "postgresql":
            _migrate_file(draft)
        with closing(sqlite3.connect(draft)) as copy:
            if connection.vendor == "postgresql":
                postgres.copy_out(copy)
            else:
                _live_sqlite().backup(copy)
            # Without a log beside it, the file can be read where nothing can be written.
            copy.execute("PRAGMA journal_mode=DELETE")
        draft.rename(target)
    return target


def restore(source: Path, *, replace: bool) -> Path | None:
    """Make the site what `source` holds, in one transaction. Returns a backup of what it replaced."""
    previous = None

    def keep_what_is_here() -> None:
        """Called once writers are locked out, so that it misses nothing that was acknowledged."""
        nonlocal previous
        if User.objects.exists() or Tournament.objects.exists():
            if not replace:
                raise ValidationError(
                    "This site already has data. Add --replace to restore over it; it is backed up first."
                )
            previous = back_up(dated_path("before-restore"))

    copy_in = postgres.copy_in if connection.vendor == "postgresql" else _copy_into_sqlite
    with _draft_in(data_path("")) as draft:
        _prepare(source, draft)
        with closing(sqlite3.connect(draft)) as copy:
            copy_in(copy, keep_what_is_here)
    cache.clear()
    return previous


def _copy_into_sqlite(copy: sqlite3.Connection, once_locked: Callable[[], None]) -> None:
    """The first page takes the write lock, and other connections see the old site until the last."""

    def after_page(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_OK and remaining == total - 1:
            once_locked()

    with closing(connection.get_new_connection(connection.get_connection_params())) as site:
        copy.backup(site, pages=1, progress=after_page)


def _prepare(source: Path, draft: Path) -> None:
    """Make `draft` a checked copy of `source`, with this version's tables."""
    if not source.is_file():
        raise ValidationError(f"There is no file {source}.")
    with closing(sqlite3.connect(draft)) as copy:
        try:
            with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original:
                original.backup(copy)
            copy.execute("SELECT 1 FROM tournament_tournament")
            applied = copy.execute("SELECT app, name FROM django_migrations").fetchall()
            if (verdict := copy.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
        except sqlite3.DatabaseError as error:
            raise ValidationError(f"{source} cannot be read as a Candor backup: {error}.") from error
        if schema.lacks_migrations(applied, str(source)):
            _migrate_file(draft)
        # Nobody who has signed out since is signed in again, and no worker's cached page is shown again.
        copy.executescript(
            "DELETE FROM django_session;"
            "UPDATE scoring_board"
            " SET version = lower(hex(randomblob(16))), scores_version = lower(hex(randomblob(16)))"
        )


def _migrate_file(path: Path) -> None:
    """In a process of its own, as libraries' migrations may write to whichever database is the default."""
    environment = os.environ | {
        "CANDOR_DATA_DIR": str(path.parent),
        "CANDOR_SECRET_KEY": settings.SECRET_KEY,
        "DATABASE_URL": "",
        "DJANGO_SETTINGS_MODULE": "tournament.settings",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, "-m", "django", "migrate", "--skip-checks"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise ValidationError(f"The backup's tables could not be prepared: {reason}")


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
        draft = Path(scratch, "candor.sqlite3")
        draft.touch(mode=0o600)
        yield draft


def _live_sqlite() -> sqlite3.Connection:
    connection.ensure_connection()
    live: sqlite3.Connection = connection.connection
    return live
