"""No command replaces one of its inputs, unless the file is that command's own earlier output."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import click

# How the formats that nobody else writes begin. Lines added later come after these, so older outputs match too.
_OPENINGS = re.compile(
    r".*: 0 segments\n(\n|\Z)|.*: [\d,]+ segments?\n\n1\. .*\n {4}topic \d+(: .*)? \| "
    r'|\{"source": ".*?", ("unknown_share": [\d.e-]+, "segments": \[|"sections": \[\{"start": 0, "end": )'
    r'|"source","segment","start","end","'
    r"|source,segment,start,end,start_time,end_time,topic,confidence,keywords,speakers,text[,\r]"
    r"|<!doctype html>\n<html lang=\"en\">\n(.*\n){5}<style>body \{ margin: 0 \}\n(?s:.{0,400})\.fhmm\b"
)
# The chapters of several recordings, each under the name of its file.
_NAMED_CHAPTERS = re.compile(r"# (.+)\n00:00 .*\n(?:\d.*\n)*+\n# .+\n00:00 ")
_OPENING_BYTES = 1 << 14


def is_result(path: str) -> bool:
    """Whether a file begins as only one of our commands would begin one."""
    opening = _opening(path)
    named = _NAMED_CHAPTERS.match(opening)
    return bool(_OPENINGS.match(opening)) or bool(named and os.path.isfile(named[1]))  # noqa: PTH113 (never raises)


def is_model(path: str) -> bool:
    """Whether a file is one that ``fhmm train`` saves."""
    from fhmm import _archive
    from fhmm._segmenter import storage

    with suppress(ValueError), _archive.opened(path, storage.KIND, storage.VERSION):
        return True
    return False


def refusal(path: str) -> click.UsageError:
    """Return the error for an output that would replace an input."""
    return click.UsageError(
        f"{path} is also an input, and would be overwritten. Write somewhere else, or delete it first."
    )


def is_at_risk(path: str, sources: Sequence[str], is_own: Callable[[str], bool] = is_result) -> bool:
    """Whether a folder or pattern among the sources holds ``path``, and it may be the user's own file.

    If it is given by name or is standard input, that is a mistake whatever it holds, and the refusal is raised.
    """
    from fhmm._formats.folders import find_files

    if not Path(path).is_file():
        return False
    target = Path(path).stat()

    def is_target(source: object) -> bool:
        with suppress(OSError, ValueError, AttributeError):  # it is absent, or a stream that is no file
            found = os.fstat(sys.stdin.fileno()) if source == "-" else Path(str(source)).expanduser().stat()
            return os.path.samestat(target, found)
        return False

    if any(map(is_target, ["-", *sources])):
        raise refusal(path)
    return bool(target.st_size) and any(map(is_target, find_files(sources))) and not is_own(path)


def _opening(path: str) -> str:
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(_OPENING_BYTES).decode(errors="replace")
    return ""
