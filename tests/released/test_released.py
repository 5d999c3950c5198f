"""Data as each release stored it. Add files here, and never replace one: later versions must open them whole.

Each holds the same made-up tournament, scored by 100 times the Brier loss.
"""

import gzip
from pathlib import Path

import pytest
from django.conf import global_settings
from django.core.management import call_command

from tests import make
from tournament.models import Forecast, Rationale, Tournament
from tournament.queries.rescoring import verify

HERE = Path(__file__).parent
MEANS = {"Ann": (2 * 9 + 19 + 11.8) / 4, "Bob": (2 * 1 + 100 / 3 + 16.6) / 4}
STATES = {"rain": "Yes", "cup": "B", "by": "Yes", "void": "annulled", "open": "open", "draft": "draft"}
LOG = ["disqualified", "resolved", "corrected", "resolved", "resolved", "annulled"]


def assert_whole(tournament):
    assert make.means(tournament) == pytest.approx(MEANS) and verify(tournament) == []
    assert {each.key: each.outcome or each.state for each in tournament.questions.all()} == STATES
    forecasts = Forecast.objects.all()
    assert [len(forecasts), sum(f.withdrawn for f in forecasts), sum(f.late for f in forecasts)] == [12, 1, 1]
    assert forecasts.get(question__key="open").probabilities.tolist() == [0.999, 0.001]
    assert Rationale.objects.get().text == "Dark clouds"
    ann = tournament.participants.get(name="Ann")
    assert (ann.group, ann.student_id, tournament.time_zone) == ("North", "1001", "Europe/Paris")
    assert [line.kind for line in tournament.log.order_by("pk")][: len(LOG)] == LOG


@pytest.mark.parametrize("backup", sorted(HERE.glob("site-*.gz")), ids=lambda path: path.name)
def test_a_released_database_opens_whole(transactional_db, tmp_path, client, settings, backup):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    (tmp_path / "site").write_bytes(gzip.decompress(backup.read_bytes()))
    call_command("restore", tmp_path / "site")
    assert_whole(Tournament.objects.get())
    assert client.login(username="organiser", password=make.PASSWORD)
    assert client.get("/admin/t/spring/").status_code == 200


@pytest.mark.parametrize("archive", sorted(HERE.glob("archive-*.zip")), ids=lambda path: path.name)
def test_a_released_archive_opens_whole(db, archive):
    call_command("import_tournament", "spring", "--archive", str(archive))
    assert_whole(Tournament.objects.get())
