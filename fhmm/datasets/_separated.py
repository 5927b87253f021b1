"""Choi's and Wiki-727K's formats: a sentence a line, and a line of equals signs before each segment."""

import re
from collections.abc import Iterable

from fhmm._errors import FormatError
from fhmm.datasets._gold import Section

CHOI_SEPARATOR = re.compile(r"={10}")
WIKI_SEPARATOR = re.compile(r"={8},(\d{1,3}),(.*?)\.?")
# Where Wiki-727K removed a list, a formula or code, it left a marker, which is no part of the article.
_WIKI_MARKER = re.compile(r"\*\*\*(?:LIST|formula|codice)\*\*\*")


def choi_sections(lines: Iterable[str], name: str) -> list[Section]:
    """Return the segments of one of Choi's files."""
    sections = [Section()]
    for number, line in enumerate(map(str.strip, lines), 1):
        if CHOI_SEPARATOR.fullmatch(line):
            sections.append(Section())
        elif line.startswith("====="):
            raise FormatError(f"{name}, line {number}: a separator must be ten equals signs, alone on their line.")
        else:
            sections[-1].units.append(line)
    return sections


def wiki_sections(lines: Iterable[str], name: str) -> list[Section]:
    """Return the segments of one Wiki-727K article: the preface, then the sections of every level."""
    sections = [Section()]
    for number, line in enumerate(map(str.strip, lines), 1):
        if separator := WIKI_SEPARATOR.fullmatch(line):
            sections.append(Section(label=separator[2], level=int(separator[1])))
        elif line.startswith("====="):
            raise FormatError(f"{name}, line {number}: a separator must look like ========,2,History.")
        elif (sentence := _WIKI_MARKER.sub("", line).strip()) != ".":
            sections[-1].units.append(sentence)
    return sections
