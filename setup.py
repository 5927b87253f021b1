"""Compile the kernels: once for any processor and, on x86-64, once more for AVX2."""

import os
import re
import runpy
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("fhmm/_kernels")
GENERATED = Path("build/cython")
SCALAR = runpy.run_path(str(KERNELS / "builds.py"))["SCALAR"]
# Cython's memoryview code is three quarters of each module's size and compile time, so all share one copy.
RUNTIME = "fhmm._kernels._runtime"
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
SANITIZE = bool(os.environ.get("FHMM_SANITIZE"))
# Free-threaded Python has no limited API, so its wheels are for one version each.
LIMITED_API = not sysconfig.get_config_var("Py_GIL_DISABLED")

if sys.platform == "win32":
    FLAGS, AVX2_FLAGS = ["/O2"], ["/arch:AVX2"]
else:
    # Reassociation lets sums vectorise. -ffast-math would also drop NaN checks and switch on
    # flush-to-zero for the whole process.
    FLAGS = ["-O3", "-g0", "-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math", "-fno-math-errno"]
    AVX2_FLAGS = ["-mavx2", "-mfma"]
if sys.platform == "darwin":  # a universal Python compiles for Arm in the same call
    AVX2_FLAGS = [part for flag in AVX2_FLAGS for part in ("-Xarch_x86_64", flag)]

LINK_FLAGS = []
if SANITIZE:
    LINK_FLAGS = ["-fsanitize=address,undefined,float-cast-overflow"]
    # Python's own -fwrapv would hide signed overflow, which is undefined for other compilers.
    FLAGS += [*LINK_FLAGS, "-O1", "-g1", "-fno-omit-frame-pointer", "-fno-sanitize-recover=all", "-fno-wrapv"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "initializedcheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
}


class BuildKernels(build_ext):
    """Runs Cython only when there is something to compile, so that metadata and the sdist cost nothing."""

    def run(self) -> None:
        self.translate()
        # An editable install builds in a new temporary folder each time, and so would compile everything again.
        given, self.build_lib = self.build_lib, "build/in-place" if self.inplace else self.build_lib
        super().run()
        self.build_lib = given

    def translate(self) -> None:
        from Cython.Build import cythonize

        for generated in GENERATED.rglob("*.c"):  # Cython does not notice a change of options
            if generated.stat().st_mtime < Path("setup.py").stat().st_mtime:
                generated.unlink()
        for build in ("baseline", "avx2"):
            modules = {
                module.name: module for module in self.extensions if module.name.endswith("_avx2") == (build == "avx2")
            }
            for translated in cythonize(
                list(modules.values()),
                build_dir=str(GENERATED / build),
                compiler_directives=DIRECTIVES,
                shared_utility_qualified_name=RUNTIME,
                nthreads=CORES,
                quiet=not self.verbose,
            ):
                modules[translated.name].sources = translated.sources

    def build_extensions(self) -> None:
        # Some Pythons pass on their own library folder, which no kernel needs and no wheel may name.
        if hasattr(self.compiler, "linker_so"):
            self.compiler.linker_so = [part for part in self.compiler.linker_so if not part.startswith("-Wl,-rpath")]
        super().build_extensions()


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in sorted(KERNELS.glob("*.h"))],
        extra_compile_args=flags,
        extra_link_args=LINK_FLAGS,
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if LIMITED_API else [],
        py_limited_api=LIMITED_API,
    )


def targets_x86_64() -> bool:
    """Return whether the compiler makes code for x86-64, whatever machine it runs on."""
    cross_setting = {"darwin": "ARCHFLAGS", "win32": "VSCMD_ARG_TGT_ARCH"}.get(sys.platform, "_PYTHON_HOST_PLATFORM")
    target = os.environ.get(cross_setting, "").strip()
    if not target and sys.maxsize > 2**32:  # a 32-bit Python on Linux reports the kernel's platform
        target = sysconfig.get_platform()
    return bool(re.search("x86_64|amd64|x64|universal|intel", target))


def extensions() -> list[Extension]:
    """Return the shared runtime, and a module named ``KERNEL_BUILD`` for each build of each kernel."""
    modules = [extension(RUNTIME, KERNELS / "_runtime.c", FLAGS)]
    for source in sorted(KERNELS.glob("*.pyx")):
        modules.append(extension(f"fhmm._kernels.{source.stem}_baseline", source, FLAGS))
        if targets_x86_64() and source.stem not in SCALAR:
            modules.append(extension(f"fhmm._kernels.{source.stem}_avx2", source, FLAGS + AVX2_FLAGS))
    return modules


if __name__ == "__main__":
    setup(
        ext_modules=extensions(),
        cmdclass={"build_ext": BuildKernels},
        options={"bdist_wheel": {"py_limited_api": "cp311"} if LIMITED_API else {}, "build_ext": {"parallel": CORES}},
    )
