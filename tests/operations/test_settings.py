import json
import stat
import subprocess
import sys

import pytest

from tests.operations.manual import ROOT
from tests.operations.services import free_port
from tests.operations.site import Site
from tests.operations.traffic import all_at_once


@pytest.fixture
def unstarted(tmp_path):
    return Site(tmp_path)


def settings_of(site, *names):
    code = f"import json, tournament.settings as s; print(json.dumps([getattr(s, n, None) for n in {names}]))"
    return json.loads(subprocess.check_output([sys.executable, "-c", code], env=site.env, cwd=ROOT))


def test_processes_that_start_together_make_one_private_secret(unstarted):
    (secret,) = {key for (key,) in all_at_once(lambda _: settings_of(unstarted, "SECRET_KEY"), range(4))}
    file = unstarted.folder / "data/secret-key"
    assert file.read_text() == secret and len(secret) > 50
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_secret_that_others_can_read_is_pointed_out(unstarted):
    settings_of(unstarted, "SECRET_KEY")
    (unstarted.folder / "data").chmod(0o755)
    (unstarted.folder / "data/secret-key").chmod(0o644)
    assert "chmod 600" in unstarted.refusal("check", "--fail-level", "WARNING")


def test_an_https_address_passes_the_deployment_checks_and_trusts_no_header(unstarted):
    unstarted.env["CANDOR_URL"] = "https://Forecast.example.org:443/"
    assert "no issues" in unstarted.run("check", "--deploy", "--fail-level", "WARNING")
    names = (
        "CSRF_TRUSTED_ORIGINS",
        "SECURE_PROXY_SSL_HEADER",
        "NINJA_NUM_PROXIES",
        "ALLAUTH_TRUSTED_PROXY_COUNT",
    )
    assert settings_of(unstarted, *names) == [["https://forecast.example.org"], None, 0, 0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CANDOR_URL", "forecast.example.org"),
        ("CANDOR_URL", "https://example.org/forecast"),
        ("CANDOR_PROXIES", "yes"),
        ("DATABASE_URL", "mysql://127.0.0.1/candor"),
        ("CACHE_URL", "locmemcache://"),
    ],
)
def test_a_wrong_setting_is_named(unstarted, name, value):
    unstarted.env[name] = value
    assert unstarted.refusal("verify").startswith(f"{name} must")


def test_an_unreachable_database_is_a_plain_message(unstarted):
    unstarted.env["DATABASE_URL"] = f"postgres://candor:hunter2@127.0.0.1:{free_port()}/candor"
    message = unstarted.refusal("verify")
    assert "database cannot be used" in message and "hunter2" not in message


def test_checking_a_loss_makes_no_data_folder(unstarted):
    unstarted.run("check_loss", "--binary", "--", "(q - y)**2")
    assert not (unstarted.folder / "data").exists()


def test_backing_up_the_wrong_folder_fails(unstarted):
    assert "no site here" in unstarted.refusal("backup")


def test_commands_print_any_script_in_any_locale(unstarted):
    unstarted.env["PYTHONIOENCODING"] = "ascii"
    assert unstarted.python("print('Ωμέγα')") == "Ωμέγα"
