"""Segments for a person at a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from fhmm._render.escape import for_terminal
from fhmm._render.labels import counted, facts, title, topic_label, trail
from fhmm._results import Result, Segment

_INDENT = "    "
_NARROWEST = 20
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_TABLE_RULE = re.compile(r"^[-=+|: \t]+\r?$", re.MULTILINE)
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
        notes = [
            " | ".join([topic_label(segment), *facts(segment, number)]),
            "" if segment.headings == (segment.title,) else trail(segment.headings),
            f"keywords: {', '.join(segment.keywords)}" if segment.keywords else "",
            table_note(segment.table_header),
        ]
        yield entry(number, title(segment, number), notes, segment.text, width, colour)


def table_note(header: str | None) -> str:
    """Return the note that names the columns above a piece of a table, or nothing."""
    row = _TABLE_RULE.sub("", header or "").replace("\t", " | ")
    return f"table: {' '.join(row.split())}" if header else ""


def entry(number: int, name: str, notes: list[str], text: str, width: int, colour: bool) -> str:
    """Return a blank line, and then a text under its numbered name and any notes. All are escaped."""
    heading = f"{number}. ".ljust(len(_INDENT)) + for_terminal(name)
    faint = [_INDENT + _styled(for_terminal(note), _FAINT, colour) for note in notes if note]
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
