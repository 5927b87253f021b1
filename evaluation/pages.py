"""Measured tables, written into the manual between ``<!-- begin NAME -->`` and ``<!-- end NAME -->`` lines."""

import re
from collections.abc import Mapping
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def fill(page: str, parts: Mapping[str, str]) -> str:
    """Return the page with each part between the markers of its name."""
    for name, text in parts.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        place = re.search(f"{re.escape(begin)}.*?{re.escape(end)}", page, re.DOTALL)
        if place is None:
            raise ValueError(f"The page has no place for {name!r}. Add the lines {begin} and {end} to it.")
        page = f"{page[: place.start()]}{begin}\n\n{text}\n\n{end}{page[place.end() :]}"
    return page


def rewrite(path: Path, parts: Mapping[str, str]) -> None:
    """Replace those parts of the page at ``path``."""
    path.write_text(fill(path.read_text(encoding="utf-8"), parts), encoding="utf-8", newline="\n")


def publish(page: str, name: str, text: str) -> None:
    """Print a table, and write it into its place in a page of the manual."""
    print(text)
    rewrite(DOCS / page, {name: text})
