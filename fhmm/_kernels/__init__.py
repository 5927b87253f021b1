"""Compiled loops. ``from fhmm._kernels import NAME`` gives the build of ``NAME.pyx`` that suits this processor.

Kernels trust their arguments: the Python above them checks every shape and index first.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from fhmm._kernels.builds import SCALAR


def _choose_build() -> str:
    try:
        cpu = import_module(f"{__name__}.cpu_baseline")
    except ModuleNotFoundError:
        raise ImportError(
            f"fhmm's kernels are not compiled in {os.path.dirname(__file__)}. "  # noqa: PTH120
            "Run `make build` or `pip install -e .` in the source folder, "
            "or leave that folder to use an installed copy."
        ) from None
    supported = ("avx2", "baseline") if cpu.has_avx2() and find_spec(f"{__name__}.gap_avx2") else ("baseline",)
    build = os.environ.get("FHMM_KERNELS", "").lower() or supported[0]
    if build not in supported:
        raise ImportError(f"FHMM_KERNELS is {build!r}, but this installation can run only {' or '.join(supported)}.")
    return build


BUILD = _choose_build()


def __getattr__(name: str) -> ModuleType:
    if name.startswith("_") or name.endswith(("_baseline", "_avx2")):
        raise AttributeError(name)
    build = "baseline" if name in SCALAR else BUILD
    try:
        module = import_module(f"{__name__}.{name}_{build}")
    except ModuleNotFoundError:
        raise AttributeError(f"the {build} build of the {name!r} kernel is missing; run `make build`") from None
    globals()[name] = module
    return module
