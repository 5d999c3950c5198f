"""Runs a program and prints its output, times and peak memory as JSON.

A process inherits its parent's peak, so the parent must be this small one and not the benchmark.
"""

import json
import resource
import subprocess
import sys
from time import perf_counter

start = perf_counter()
printed = subprocess.check_output(sys.argv[1:], text=True)
seconds = perf_counter() - start
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([printed, seconds, usage.ru_utime + usage.ru_stime, peak]))
