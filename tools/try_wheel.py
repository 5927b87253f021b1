"""Install the wheel in dist/ into a new environment outside the checkout, and use it there with no compiler.

The environment is made from the Python that runs this script.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from requirements import ROOT, requirements

BESIDE_THE_TESTS = ("tests", "examples", "docs", "evaluation", "training", "benchmarks", "fuzz")


def oldest(requirement: str) -> str:
    """Pin a requirement to its lower bound, if it has one."""
    return requirement.replace(">=", "==")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oldest", action="store_true", help="install the oldest versions that pyproject.toml allows")
    parser.add_argument("--tests", action="store_true", help="also run the test suite against the wheel")
    options = parser.parse_args()
    (wheel,) = (ROOT / "dist").glob("*.whl")
    wanted = list(requirements(["run", "test"] if options.tests else ["run"]))
    environment = {name: value for name, value in os.environ.items() if name not in {"PYTHONPATH", "FHMM_KERNELS"}}
    environment.setdefault("FHMM_DATA", str(ROOT.parent / "shared" / "data"))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "environment", with_pip=True, symlinks=True)
        scripts = folder / "environment" / "bin"

        def run(*arguments: str | Path, path: str = f"{scripts}{os.pathsep}{environment['PATH']}") -> None:
            command = [scripts / "python", *arguments]
            if status := subprocess.run(command, cwd=folder, env=environment | {"PATH": path}).returncode:
                sys.exit(status)

        run(
            "-m", "pip", "install", "--quiet", "--prefer-binary", wheel, *map(oldest if options.oldest else str, wanted)
        )
        run(ROOT / "tools" / "main_job.py", path=str(scripts))
        if options.tests:
            for part in BESIDE_THE_TESTS:
                shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__", "_build"))
            for part in ("pyproject.toml", "README.md", "CITATION.cff"):
                shutil.copy(ROOT / part, folder)
            run("-m", "pytest", "-q")


if __name__ == "__main__":
    main()
