import subprocess
import sys

import pytest

from scoring import FormulaError, check_propriety
from scoring.propriety import check_isolated
from scoring.propriety.isolated import CheckerFailed


def test_one_process_gives_a_finding_for_each_number_of_outcomes():
    findings = check_isolated("(1-q[y])**2", [3, 2], floor="0.01")
    assert [finding.verdict for finding in findings] == ["improper", "strictly_proper"]
    assert findings == [check_propriety("(1-q[y])**2", count, floor="0.01") for count in (3, 2)]


def test_running_out_of_time_is_undecided():
    findings = check_isolated("sum((q-o)**2)", [2, 3], seconds=0.001)
    assert [(f.outcomes, f.verdict, f.usable, f.timed_out) for f in findings] == [
        (2, "undecided", False, True),
        (3, "undecided", False, True),
    ]


def test_a_broken_worker_is_not_said_to_have_run_out_of_time(monkeypatch, tmp_path):
    (tmp_path / "flint.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CheckerFailed, match=r"stopped unexpectedly \(exit status 1\)"):
        check_isolated("sum((q-o)**2)", [2])


def test_an_error_found_in_the_worker_keeps_its_place():
    with pytest.raises(FormulaError, match="from 0 to 1") as caught:
        check_isolated("1-q[2]", [3, 2])
    assert caught.value.marked() == "1-q[2]\n    ^"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_the_worker_cannot_take_more_than_its_share_of_memory():
    script = "from scoring.propriety import worker as w; w.limit_resources(20); bytes(w.MEMORY_BYTES)"
    assert b"MemoryError" in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr
