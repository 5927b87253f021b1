"""Folders and patterns to files, in the order that people expect."""

import errno
import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fhmm._text.sources import Source

# What file managers, editors and fhmm itself leave among documents.
_CLUTTER = re.compile(r"\..*|~\$.*|.*~|.*\.fhmm|thumbs\.db|desktop\.ini|__macosx|__pycache__", re.IGNORECASE)


def find_files(sources: Iterable[Source]) -> Iterator[Source | OSError]:
    """Yield each file that the sources stand for, and an error in the place of a source that stands for none."""
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            yield source
            continue
        path = os.fspath(source)
        if not os.path.lexists(path):
            path = os.path.expanduser(path)  # noqa: PTH111 (names keep the user's spelling)
        if not os.path.lexists(path) and re.match(r"https?://", path):
            yield FileNotFoundError(errno.ENOENT, "Web addresses are not fetched. Save the page or its captions", path)
        elif not os.path.lexists(path) and re.search(r"[*?[]", path):
            matches = sorted(glob.glob(path, recursive=True), key=natural_key)  # noqa: PTH207
            seen: set[Path] = set()
            # `**` matches a folder and also what is in it.
            found = list(dict.fromkeys(file for match in matches for file in _walk(match, seen)))
            yield from found or [FileNotFoundError(errno.ENOENT, "No file matches this pattern", path)]
        else:
            yield from list(_walk(path, set())) or [
                FileNotFoundError(errno.ENOENT, "No documents in this folder", path)
            ]


def natural_key(path: str) -> tuple[list[list[str | int]], str]:
    """Sort ``part2`` before ``Part10``."""
    parts = [re.split(r"([0-9]+)", part.casefold()) for part in Path(path).parts]
    return [[int(run) if index % 2 else run for index, run in enumerate(runs)] for runs in parts], path


def _walk(path: str, seen: set[Path]) -> Iterator[str | OSError]:
    try:
        if not Path(path).is_dir():
            yield path
            return
        if (folder := Path(path).resolve()) in seen:  # links can form a loop
            return
        seen.add(folder)
        with os.scandir(path) as listing:
            entries = [entry for entry in listing if not _CLUTTER.fullmatch(entry.name)]
        for entry in sorted(entries, key=lambda entry: natural_key(entry.name)):
            if entry.is_dir():
                yield from _walk(entry.path, seen)
            elif entry.is_file() or not Path(entry).exists():  # a broken link is reported; a pipe would block
                yield entry.path
    except OSError as error:
        yield error
