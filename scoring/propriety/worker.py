"""The process behind `check_isolated`: a JSON request in, a line of JSON out for each finding."""

import contextlib
import json
import math
import sys
from fractions import Fraction

from scoring.formula import FormulaError
from scoring.losses import LossFunction
from scoring.propriety.decide import decide
from scoring.propriety.isolated import OUT_OF_MEMORY

MEMORY_BYTES = 1 << 30
# Below Python's 1,000, so that what is accepted here can also be scored from deep inside a request.
_STACK_FRAMES = 700


def limit_resources(seconds: float) -> None:
    """Cap memory, and processor time too in case the parent dies first, where the system allows."""
    sys.setrecursionlimit(_STACK_FRAMES)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(seconds) + 1,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def main() -> None:
    request = json.load(sys.stdin)
    limit_resources(request["seconds"])
    loss = LossFunction(request["formula"], request["binary"], Fraction(*request["floor"]))
    try:
        for count in request["counts"]:
            print(json.dumps(decide(loss, count).as_json()), flush=True)
    except FormulaError as error:
        print(json.dumps({"error": str(error), "place": [error.start, error.end]}))
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    main()
