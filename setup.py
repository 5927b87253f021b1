"""Compile the kernels: once for any processor and, on x86-64, once more for AVX2."""

import os
import platform
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("fhmm/_kernels")
SCALAR = runpy.run_path(str(KERNELS / "builds.py"))["SCALAR"]
MSVC = sys.platform == "win32"
X86_64 = platform.machine().lower() in {"x86_64", "amd64"}

# Reassociation lets sums vectorise. -ffast-math would also drop NaN checks and switch on
# flush-to-zero for the whole process.
FLAGS = (
    ["/O2"]
    if MSVC
    else ["-O3", "-g0", "-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math", "-fno-math-errno"]
)
AVX2_FLAGS = ["/arch:AVX2"] if MSVC else ["-mavx2", "-mfma"]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}


def extensions(build: str, sources: list[Path], flags: list[str]) -> list[Extension]:
    """Return one module named ``KERNEL_BUILD`` for each source."""
    modules = [
        Extension(
            f"fhmm._kernels.{source.stem}_{build}",
            [source.as_posix()],
            include_dirs=[str(KERNELS)],
            depends=[header.as_posix() for header in KERNELS.glob("*.h") if header.name in included_by(source)],
            extra_compile_args=flags,
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            py_limited_api=True,
        )
        for source in sources
    ]
    return cythonize(modules, build_dir=f"build/cython/{build}", compiler_directives=DIRECTIVES)


def included_by(source: Path) -> str:
    """Return the text in which a kernel could name a header: its own and the shared declarations."""
    return "".join(path.read_text(encoding="utf-8") for path in [source, *KERNELS.glob("*.pxd")])


SOURCES = sorted(KERNELS.glob("*.pyx"))
modules = extensions("baseline", SOURCES, FLAGS)
if X86_64:
    modules += extensions("avx2", [source for source in SOURCES if source.stem not in SCALAR], FLAGS + AVX2_FLAGS)

setup(
    ext_modules=modules,
    options={"bdist_wheel": {"py_limited_api": "cp311"}, "build_ext": {"parallel": os.cpu_count()}},
)
