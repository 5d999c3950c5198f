import sqlite3
import stat
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from tests import make
from tournament.actions.resolutions import resolve
from tournament.models import User

pytestmark = pytest.mark.django_db(transaction=True)


def test_restoring_brings_back_the_board_and_keeps_what_it_replaced(tmp_path, rain, ann, capsys):
    backup = tmp_path / "site #1?.sqlite3"
    make.forecast(ann, rain, 0.8)
    resolve(rain, None, "Yes")
    call_command("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600 and [*tmp_path.iterdir()] == [backup]
    resolve(rain, None, "No")
    make.user("Later")

    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    call_command("restore", backup, "--replace")
    assert make.means(rain.tournament) == {"Ann": pytest.approx(0.04)}
    assert not User.objects.filter(username="Later").exists()
    kept = capsys.readouterr().out.partition("kept as ")[2].splitlines()[0]
    with closing(sqlite3.connect(kept)) as file:
        assert file.execute("SELECT 1 FROM tournament_user WHERE username = 'Later'").fetchone()


def from_a_newer_version(path):
    with closing(sqlite3.connect(path)) as file:
        file.executescript(
            "CREATE TABLE tournament_tournament (id);"
            "CREATE TABLE django_migrations AS SELECT 'tournament' AS app, '9999_future' AS name"
        )
    return path.read_bytes()


@pytest.mark.parametrize(
    ("make_file", "reason"),
    [
        (lambda path: None, "no file"),
        (lambda path: path.touch(), "cannot be read as a Candor backup"),
        (lambda path: path.write_text("name,probability\n" * 100), "cannot be read as a Candor backup"),
        (
            lambda path: path.write_bytes(from_a_newer_version(path)[:5000]),
            "cannot be read as a Candor backup",
        ),
        (from_a_newer_version, "newer version"),
    ],
)
def test_a_bad_file_changes_nothing(tmp_path, ann, make_file, reason):
    make_file(tmp_path / "bad")
    with pytest.raises(CommandError, match=reason):
        call_command("restore", tmp_path / "bad", "--replace")
    assert User.objects.get() == ann
