"""Check that a wheel holds all that it should, and nothing of the machine that built it."""

import io
import re
import runpy
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from elftools.elf.elffile import ELFFile

ROOT = Path(__file__).resolve().parent.parent
KERNELS = ROOT / "fhmm" / "_kernels"
BUILD_INPUTS = {".pyx", ".pxd", ".pxi", ".h", ".c"}


def expected(wheel: Path) -> set[str]:
    """Return the names of all the package's files, with ``.so`` for any suffix of a compiled module."""
    scalar = runpy.run_path(str(KERNELS / "builds.py"))["SCALAR"]
    kernels = {source.stem for source in KERNELS.glob("*.pyx")}
    modules = {"_runtime", *(f"{kernel}_baseline" for kernel in kernels)}
    if re.search("x86_64|amd64|universal2", wheel.name):
        modules |= {f"{kernel}_avx2" for kernel in kernels - scalar}
    plain = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "fhmm").rglob("[!.]*")
        if path.is_file() and path.suffix not in {*BUILD_INPUTS, ".so", ".pyd", ".pyc"}
    }
    stubs = {f"fhmm/_kernels/{kernel}.pyi" for kernel in kernels}
    return plain | stubs | {f"fhmm/_kernels/{module}.so" for module in modules}


def faults(wheel: Path) -> Iterator[str]:
    if "-cp311-abi3-" not in wheel.name or (sys.platform == "linux" and not re.search("(many|musl)linux", wheel.name)):
        yield "its tags are not those of a portable cp311-abi3 wheel"
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    found = {re.sub(r"\.(abi3\.so|pyd)$", ".so", name) for name in files if ".dist-info/" not in name}
    yield from (f"it lacks {name}" for name in sorted(expected(wheel) - found))
    yield from (f"it should not hold {name}" for name in sorted(found - expected(wheel)))
    for notice in ("LICENSE", "fhmm/_bundled/NOTICE"):
        if not any(name.endswith(f".dist-info/licenses/{notice}") for name in files):
            yield f"its metadata lacks {notice}"
    folders = [f"{folder}/" for folder in (ROOT, sys.base_prefix) if len(Path(folder).parts) > 2]
    folders.append(f"{tempfile.gettempdir()}/build-")
    for name, content in files.items():
        yield from (f"{name} names {folder}" for folder in folders if folder.encode() in content)
        if content.startswith(b"\x7fELF"):
            tags = {tag.entry.d_tag for tag in ELFFile(io.BytesIO(content)).get_section_by_name(".dynamic").iter_tags()}
            yield from (f"{name} has a {tag}" for tag in tags & {"DT_RPATH", "DT_RUNPATH"})


if __name__ == "__main__":
    path = Path(sys.argv[1])
    if messages := list(faults(path)):
        sys.exit("\n".join(f"{path.name}: {message}" for message in messages))
    print(f"{path.name} is complete: {path.stat().st_size / 1e6:.1f} MB")
