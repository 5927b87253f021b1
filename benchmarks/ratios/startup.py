"""The cost of importing the package."""

import subprocess
import sys

from benchmarks.ratios.row import Row, uses_cpu_time


def _import_seconds(module: str) -> float:
    clock = "process_time" if uses_cpu_time() else "perf_counter"
    script = f"from time import {clock} as clock; start = clock(); import {module}; print(clock() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7))


def importing() -> Row:
    return Row(
        work="`import fhmm`",
        peer="`import numpy`",
        peer_seconds=_import_seconds("numpy"),
        our_seconds=_import_seconds("fhmm"),
        must=1 / 1.5,
        note="each name, and NumPy with it, is imported on first use",
    )


ROWS = {"import": importing}
