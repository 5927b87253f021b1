"""What a file or a caller knows about a text beyond its characters."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

# The kind of the gap before a word. A document's first word follows a paragraph gap.
WORD_GAP, SENTENCE_GAP, PARAGRAPH_GAP = 0, 1, 2

_NOT_SPACE = re.compile(r"\S")
_DEEPEST_INDENT = 40


class Turn(NamedTuple):
    """A speaker begins to talk at this offset."""

    start: int
    speaker: str


class Cue(NamedTuple):
    """The text from this offset up to the next cue's was spoken between these times, in seconds."""

    start: int
    start_time: float
    end_time: float


@dataclass(frozen=True)
class Layout:
    """Offsets into the text, each tuple in ascending order."""

    # None: find them in the text. Given sentences are the only places to cut.
    sentence_starts: tuple[int, ...] | None = None
    # None: find them from blank and indented lines (none, where the sentences are given).
    paragraph_starts: tuple[int, ...] | None = None
    # (start, end) of each heading: a likely cut before it, and none inside or just after it.
    headings: tuple[tuple[int, int], ...] = ()
    # (start, end) of code and tables: no cut strictly inside, unless a size limit forces one.
    blocks: tuple[tuple[int, int], ...] = ()
    # Each turn also starts a sentence.
    turns: tuple[Turn, ...] = ()
    cues: tuple[Cue, ...] = ()
    # (start, end) of speakers' names that stay in the text: no evidence of a topic, and no cut inside or just after.
    labels: tuple[tuple[int, int], ...] = ()
    # The level of each heading, 1 for the outermost. Empty where the headings have no levels.
    heading_levels: tuple[int, ...] = ()
    # (start, end) of markup that a viewer would not show: front matter, comments, anchors. No two overlap.
    hidden: tuple[tuple[int, int], ...] = ()
    # (start, end) of mathematics. Like hidden markup, it is no evidence of a topic, and has no cut inside.
    formulas: tuple[tuple[int, int], ...] = ()
    # (start, end of the header row, end) of each table. A long one from HTML or Word is not among the blocks.
    tables: tuple[tuple[int, int, int], ...] = ()
    # Where each page of a PDF starts. A page without text starts where the next one does.
    page_starts: tuple[int, ...] = ()
    # The text was taken out of markup, captions or records, so its lines are not the file's.
    extracted: bool = False


NO_LAYOUT = Layout()
#: A cell or a field: plain text, but not the file.
EXTRACTED = Layout(extracted=True)


def with_line_feeds(text: str) -> str:
    """Return the text with LF for every line end, and every offset as it was."""
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def after_space(text: str, offset: int) -> int:
    """Return the offset of the next character that is not white space, or the text's length."""
    return found.start() if (found := _NOT_SPACE.search(text, offset)) else len(text)


def closes_line(text: str, start: int, end: int) -> bool:
    """Whether a span is the last thing on a line that it does not start."""
    space = text[end : after_space(text, end)]
    ends_line = "\n" in space or "\r" in space or end + len(space) == len(text)
    return ends_line and text[max(start - _DEEPEST_INDENT, 0) : start].rstrip(" \t")[-1:] not in "\r\n"


def merged(spans: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """Return the spans in order, with those that overlap made one."""
    result: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        else:
            result.append((start, end))
    return tuple(result)


def visible_text(text: str, layout: Layout, start: int, end: int) -> str:
    """Return ``text[start:end]`` without its hidden markup."""
    pieces, index = [], bisect_right(layout.hidden, start, key=itemgetter(1))
    while index < len(layout.hidden) and layout.hidden[index][0] < end:
        pieces.append(text[start : layout.hidden[index][0]])
        start, index = layout.hidden[index][1], index + 1
    return "".join([*pieces, text[start:end]])
