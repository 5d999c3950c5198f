"""Backups of a running site, upgrades, and moves between databases."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.operations.traffic import Browser, People, assert_promise_kept, stored_forecasts

pytestmark = pytest.mark.slow

RENEWED = {"django_migrations", "django_session", "sqlite_sequence"}


def contents(backup):
    with closing(sqlite3.connect(backup)) as file:
        file.execute("UPDATE scoring_board SET version = '', scores_version = ''")
        # PostgreSQL keeps JSON's meaning, but not its spelling.
        file.create_function("respelt", 1, lambda text: json.dumps(json.loads(text), sort_keys=True))
        file.execute("UPDATE scoring_verdict SET finding = respelt(finding)")
        file.execute("UPDATE tournament_question SET outcomes = respelt(outcomes)")
        tables = {name for (name,) in file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return {table: set(file.execute(f"SELECT * FROM {table}")) for table in tables - RENEWED}


def test_a_backup_taken_under_load_restores_whole(site, people, new_service):
    with people.forecasting():
        people.wait_for(100)
        assert people.resolve(0) == 200
        promised = people.acknowledged()
        backup = site.run("backup")
    assert people.statuses() <= {200, 422}
    copy = new_service()
    copy.run("restore", backup)
    assert promised <= stored_forecasts(copy) <= people.acknowledged()
    copy.run("verify")


def test_restoring_a_running_site_leaves_nothing_of_what_came_later(site, people):
    with people.forecasting():
        people.wait_for(50)
    people.resolve(0)
    browser = Browser(site.url)
    browser.sign_in("p1")
    board, replies, backup = people.board(), people.replies.copy(), site.run("backup")
    with people.forecasting():
        people.wait_for(50)
    people.resolve(1)
    assert all(people.board() != board and browser.is_signed_in() for _ in range(4))

    assert "--replace" in site.refusal("restore", backup)
    assert stored_forecasts(site) == people.acknowledged()
    site.run("restore", backup, "--replace")
    people.replies = replies
    assert stored_forecasts(site) == people.acknowledged()
    assert all(people.board() == board and not browser.is_signed_in() for _ in range(4))
    assert people.forecast(299, 5) == 200
    assert_promise_kept(site, people)


def test_whatever_is_acknowledged_during_a_restore_is_on_the_site_or_in_the_backup_made_first(
    site, people, new_service
):
    backup = site.run("backup")
    with people.forecasting():
        people.wait_for(50)
        earlier = people.acknowledged()
        site.run("restore", backup, "--replace")
        people.wait_for(50)
    stored = stored_forecasts(site)
    assert stored and not stored & earlier
    site.run("verify")
    replaced = new_service()
    replaced.run("restore", *Path(site.env["CANDOR_DATA_DIR"]).glob("backups/before-restore-*"))
    assert stored | stored_forecasts(replaced) == people.acknowledged()


def test_a_restore_that_postgresql_refuses_changes_nothing(new_service, postgres, seeded):
    site = new_service(DATABASE_URL=postgres.new_database())
    site.run("restore", seeded[0])
    backup = site.run("backup")
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("DELETE FROM tournament_user WHERE id > 1")
    assert "nothing was changed" in site.refusal("restore", backup, "--replace")
    site.run("create_token", "newcomer")
    assert site.count("tournament_user") == 302


def test_a_site_moves_to_postgresql_and_back_unchanged(new_service, postgres, seeded):
    site = new_service()
    site.run("restore", seeded[0])
    people = People(site.start("--demo").url, seeded[1])
    with people.forecasting():
        people.wait_for(100)
    people.resolve(0)
    site.stop()

    before = site.run("backup")
    site.env["DATABASE_URL"] = postgres.new_database()
    site.run("restore", before)
    assert contents(site.run("backup")) == contents(before)

    site.start()
    assert Browser(site.url).sign_in("p1").status_code == 302
    assert people.forecast(299, 5) == 200
    assert_promise_kept(site, people)


def test_serve_backs_sqlite_up_before_upgrading_and_old_backups_restore(new_service, database, seeded):
    old = new_service()
    old.run("restore", seeded[0])
    old.run("migrate", "socialaccount", "zero")
    assert "older version" in old.refusal("verify")
    old.start()
    old.run("verify")
    (kept,) = Path(old.env["CANDOR_DATA_DIR"]).glob("backups/before-upgrade-*")
    assert "socialaccount_socialaccount" not in contents(kept)

    site = new_service(**database)
    site.run("restore", kept)
    site.run("verify")
    assert (site.count("tournament_user"), site.count("socialaccount_socialaccount")) == (301, 0)
