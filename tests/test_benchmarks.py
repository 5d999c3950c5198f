import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.benchmarks.plan import GROUPS

pytestmark = pytest.mark.slow


def test_every_benchmark_passes_its_checks_and_leaves_the_real_site_alone(tmp_path):
    for package in ("aiosmtpd", "scoringrules", "sklearn"):
        pytest.importorskip(package)
    site = {"CANDOR_DATA_DIR": str(tmp_path / "site"), "DATABASE_URL": f"sqlite:///{tmp_path}/site.sqlite3"}
    command = [sys.executable, "-m", "tests.benchmarks", "--shapes", "small", "--scale", "0.01", "--groups"]
    printed = subprocess.check_output(
        [*command, *GROUPS], cwd=Path(__file__).parents[1], env=os.environ | site, text=True
    )
    assert "targets met" in printed
    assert list(tmp_path.iterdir()) == []
