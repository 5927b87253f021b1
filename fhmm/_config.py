"""What this installation runs on."""

import os
import platform

from fhmm import _kernels

__version__ = "0.1.0"


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def show_config() -> dict[str, str | int]:
    """Return the versions, the number of cores and the kernel build in use (``"avx2"`` or ``"baseline"``)."""
    import numpy

    return {
        "version": __version__,
        "kernels": _kernels.BUILD,
        "cores": available_cores(),
        "machine": platform.machine(),
        "python": platform.python_version(),
        "numpy": numpy.__version__,
    }
