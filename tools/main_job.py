"""Do what a new user does with an installed fhmm, and fail unless it works with the fastest kernels."""

import json
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import fhmm

DEMO = Path(__file__).resolve().parent.parent / "examples" / "demo.txt"
MAX_INSTALLED_BYTES = 40_000_000


def require(condition: bool, fault: str) -> None:
    if not condition:
        sys.exit(f"The installed fhmm {fault}.")


def command(*arguments: str | Path) -> str:
    script = Path(sysconfig.get_path("scripts")) / "fhmm"
    return subprocess.run([script, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main() -> None:
    package, config = Path(fhmm.__file__).parent, fhmm.show_config()
    require(package.samefile(Path(sysconfig.get_path("platlib")) / "fhmm"), f"is hidden by {package}")
    size = sum(path.stat().st_size for path in package.rglob("*") if path.is_file())
    require(size < MAX_INSTALLED_BYTES, f"takes {size:,} bytes")
    if sys.platform == "linux" and platform.machine() == "x86_64":
        flags = set(re.findall(r"\w+", Path("/proc/cpuinfo").read_text()))
        wanted = "avx2" if {"avx2", "fma"} <= flags else "baseline"
        require(config["kernels"] == wanted, f"uses the {config['kernels']} kernels on a processor for {wanted}")

    text = fhmm.read(DEMO).text
    result = fhmm.segment(text)
    require(len(result) > 1 and "".join(segment.text for segment in result) == text, "does not segment the demo")
    require(all(segment.keywords for segment in result), "finds no keywords")
    require("<style>" in result.to_html(), "makes a page without its style")
    printed = json.loads(command("segment", DEMO, "--format", "json"))["segments"]
    require([part["start"] for part in printed] == [part.start for part in result], "cuts elsewhere as a command")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "demo.fhmm"
        command("train", DEMO, "--topics", "5", "--method", "topic", "-o", model)
        require(len(fhmm.load(model).segment(text, n_segments=5)) == 5, "cannot use a model that it trained")
    print(f"{len(result)} segments; {size / 1e6:.1f} MB installed; {config}")


if __name__ == "__main__":
    main()
