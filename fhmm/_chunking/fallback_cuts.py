"""How good a place each offset is for a cut that a size limit forces."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fhmm._patterns import lazy
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

# Seams, best first. A JOINT is the start of a word with no space before it, as in an address or in Chinese.
GAP, BLOCK_EDGE, BLOCK_END, CODE_LINE, CLAUSE, WORD, HEADING_WORD, JOINT, GRAPHEME, CODE_POINT, LINE_END = range(11)
# What a cut at each costs. Cuts at gaps earn at most 1, so no topic is worth a worse seam.
PENALTIES = np.array([0, 1.5, 1.75, 2, 2.5, 3, 4.5, 4, 5, 8, 12])

_SPACE, _PAUSE, _WIDE_PAUSE = (np.uint8(1 << bit) for bit in range(3))
# Among these common characters only CRLF makes a longer grapheme, so only runs of others need Unicode's rules.
_COMMON = "\0-\u02ff\u0370-\u0482\u2010-\u2027\u4e00-\u9fff"
_UNCOMMON_RUN = lazy(f"[^{_COMMON}]+(?:[{_COMMON}]{{1,8}}[^{_COMMON}]+)*+")
_PIECE = 256
_HTML_ROW = lazy(r"<tr[\s>]", re.IGNORECASE)
_BLANK_LINES = lazy(r"\s*\n")


@lru_cache(maxsize=1 << 15)
def _traits(character: str) -> int:
    if character.isspace() or character == "\u200b":  # the zero-width space marks the words of Thai and Khmer
        return 0 if character in "\xa0\u2007\u202f" else int(_SPACE)
    return int(_PAUSE * (character in ".,;:!?…—،؛؟।") | _WIDE_PAUSE * (character in "。，、；：！？"))


def find_seams(reading: Reading, layout: Layout) -> NDArray[np.uint8]:
    """Return ``(len(text) + 1,)``: the kind of seam before each character, and at the end."""
    text = reading.text
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.zeros(int(codes.max(initial=0)) + 1, np.uint8)
    table[codes] = 1
    present = np.flatnonzero(table)
    table[present] = [_traits(chr(code)) for code in present.tolist()]
    traits = table[codes]

    seams = np.full(len(text) + 1, GRAPHEME, np.uint8)
    seams[reading.spans[:, 0]] = JOINT
    inner = seams[1:-1]
    space = (traits & _SPACE) > 0
    words = np.flatnonzero(space[:-1] & ~space[1:]) + 1
    # The last character before each run of spaces, which for a leading run is itself a space.
    lasts = np.flatnonzero(space & np.append(True, ~space[:-1]))[: len(words)].clip(1) - 1
    seams[words] = np.where(traits[lasts] & _PAUSE, CLAUSE, WORD)
    inner[((traits[:-1] & _WIDE_PAUSE) > 0) & (inner == JOINT)] = CLAUSE
    _mark_layout(seams, text, codes, layout)

    seams[_inside_graphemes(text)] = CODE_POINT
    inner[(codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))] = LINE_END
    seams[reading.offsets] = seams[0] = seams[-1] = GAP
    return seams


def _mark_layout(seams: NDArray[np.uint8], text: str, codes: NDArray[np.uint32], layout: Layout) -> None:
    for start, end in layout.headings:
        blank = _BLANK_LINES.match(text, end)
        inside = seams[start + 1 : (blank.end() if blank else end) + 1]
        inside[inside <= WORD] = HEADING_WORD
    for start, end in layout.blocks:
        seams[start + 1 + np.flatnonzero(codes[start:end] == ord("\n"))] = CODE_LINE
    for start, header_end, end in layout.tables:
        if rows := [row.start() for row in _HTML_ROW.finditer(text, start, end)] if text[start] == "<" else []:
            _demote_lines(seams[start:end])
            seams[rows] = CODE_LINE
        blank = _BLANK_LINES.match(text, header_end, end)
        _demote_lines(seams[start : (blank.end() if blank else header_end) + 1])  # the header stays with a row
    for start, end in layout.blocks:
        blank = _BLANK_LINES.match(text, end)
        # The block's very end is a seam too, for a block that fits only without the blank lines after it.
        seams[end] = BLOCK_END
        seams[[start, blank.end() if blank else end]] = BLOCK_EDGE


def _demote_lines(seams: NDArray[np.uint8]) -> None:
    seams[seams == CODE_LINE] = CLAUSE


def _inside_graphemes(text: str) -> NDArray[np.bool_]:
    """Return ``(len(text) + 1,)``: whether each offset parts two code points that a reader sees as one character."""
    inside = np.zeros(len(text) + 1, bool)
    for run in _UNCOMMON_RUN.finditer(text):
        import regex  # slow to import, and most texts do without

        start, end = max(run.start() - 1, 0), min(run.end() + 1, len(text))
        inside[start + 1 : end] = True
        # In pieces, each of which starts on a boundary, since a long run of flags takes quadratic time.
        while start < end:
            lengths = list(map(len, regex.findall(r"\X", text[start : min(start + _PIECE, end)])))
            if start + _PIECE < end and len(lengths) > 1:
                lengths.pop()
            ends = start + np.cumsum(lengths)
            inside[ends], start = False, int(ends[-1])
    return inside
