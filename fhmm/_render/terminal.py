"""Segments for a person at a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from fhmm._render.escape import for_terminal
from fhmm._render.labels import counted, facts, title, topic_label
from fhmm._results import Result, Segment

_INDENT = "    "
_NARROWEST = 20
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_BOLD, _FAINT = "1", "2"


def readable_text(results: Iterable[Result], width: int, colour: bool) -> Iterator[str]:
    """Yield each document's name, and then each segment under its title."""
    for index, result in enumerate(results):
        name = "" if result.source is None else f"{for_terminal(result.source)}: "
        yield ("\n" if index else "") + _styled(name + counted(len(result), "segment"), _BOLD, colour) + "\n"
        yield from readable_segments(result, width, colour)


def readable_segments(segments: Iterable[Segment], width: int, colour: bool) -> Iterator[str]:
    """Yield each segment under its title."""
    for number, segment in enumerate(segments, 1):
        details = [topic_label(segment), *facts(segment, number)]
        yield entry(number, title(segment, number), details, segment.text, width, colour, segment.keywords)


def entry(
    number: int, name: str, details: list[str], text: str, width: int, colour: bool, keywords: Sequence[str] = ()
) -> str:
    """Return a blank line, and then a text under its numbered name, its details and any keywords. All are escaped."""
    heading = f"{number}. ".ljust(len(_INDENT)) + for_terminal(name)
    notes = [" | ".join(details), *([f"keywords: {', '.join(keywords)}"] if keywords else [])]
    faint = [_INDENT + _styled(for_terminal(note), _FAINT, colour) for note in notes]
    lines = ["", _styled(heading, _BOLD, colour), *faint, ""]
    for line in _LINE_END.split(text.strip()):
        lines += _wrapped(for_terminal(line.expandtabs(4)), max(width - len(_INDENT), _NARROWEST))
    return "\n".join(lines) + "\n"


def _styled(line: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{line}\x1b[0m" if colour else line


def _wrapped(line: str, width: int) -> list[str]:
    """Break a line at spaces, or anywhere if it has none; textwrap would take longer than segmenting did."""
    if not line.isascii() and sum(unicodedata.east_asian_width(character) in "WF" for character in line[:40]) > 10:
        width //= 2
    pieces = re.findall(rf"(.{{1,{width}}})(?: +|$)|(.{{{width}}})", line)
    return [(_INDENT + at_space + anywhere).rstrip() for at_space, anywhere in pieces] or [""]
