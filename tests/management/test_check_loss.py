import json
import subprocess
import sys
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def check_loss(folder, *arguments):
    command = [sys.executable, MANAGE, "check_loss", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_usable_loss_exits_with_0_and_needs_no_site(tmp_path):
    result = check_loss(tmp_path, "--outcomes", "5", "--floor", "0.001", "-log(q[y])")
    assert result.returncode == 0
    assert result.stdout.startswith("Strictly proper.")
    assert list(tmp_path.iterdir()) == []


def test_an_improper_loss_exits_with_1_and_prints_an_exact_witness(tmp_path):
    result = check_loss(tmp_path, "--binary", "--json", "--", "abs(q-y)")
    finding = json.loads(result.stdout)
    assert (result.returncode, finding["verdict"]) == (1, "improper")
    assert finding["witness"] == {"p": ["0.3", "0.7"], "q": ["0", "1"]}


def test_a_hostile_formula_is_refused_with_the_place_marked(tmp_path):
    result = check_loss(tmp_path, "--", "9**9**9")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("between -64 and 64.\n9**9**9\n   ^^^^\n")


def test_a_bad_option_is_a_refusal_like_any_other(tmp_path):
    result = check_loss(tmp_path, "--outcomes", "many", "brier")
    assert result.returncode == 1
    assert "--outcomes" in result.stderr.splitlines()[-1]
