"""Print what pyproject.toml requires, one a line, so that pip can install it without compiling fhmm again.

Each argument is an extra, or "build" or "run" for the requirements of building and of running.
"""

import re
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def requirements(groups: Iterable[str]) -> Iterator[str]:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    lists = {
        "build": settings["build-system"]["requires"],
        "run": settings["project"]["dependencies"],
        **settings["project"]["optional-dependencies"],
    }
    for group in groups:
        for requirement in lists[group]:
            own = re.fullmatch(r"fhmm\[(.*)\]", requirement)
            yield from requirements(re.split(r"\s*,\s*", own[1])) if own else [requirement]


if __name__ == "__main__":
    print("\n".join(requirements(sys.argv[1:])))
