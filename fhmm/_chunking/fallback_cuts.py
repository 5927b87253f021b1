"""How good a place each offset is for a cut that a size limit forces."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

# Seams, best first. A JOINT is the start of a word with no space before it, as in an address or in Chinese.
GAP, BLOCK_EDGE, BLOCK_END, CODE_LINE, CLAUSE, WORD, HEADING_WORD, JOINT, GRAPHEME, CODE_POINT, LINE_END = range(11)
# What a cut at each costs. Cuts at gaps earn at most 1, so no topic is worth a worse seam.
PENALTIES = np.array([0, 1.5, 1.75, 2, 2.5, 3, 4.5, 4, 5, 8, 12])

_SPACE, _PAUSE, _WIDE_PAUSE, _JOINS_BACK, _JOINS_ON, _FLAG_HALF = (np.uint8(1 << bit) for bit in range(6))
# Besides the combining marks, these continue a grapheme: joiners, Thai and Lao AM, Hangul vowels and finals,
# half-width voicing marks, skin tones and tags.
_CONTINUES = re.compile(
    "[\u200c\u200d\u0e33\u0eb3\u1160-\u11ff\ud7b0-\ud7ff\uff9e\uff9f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)
# Besides the viramas, these hold on to the next character: the joiner, Hangul initials and prefixed signs.
_HOLDS_ON = re.compile("[\u200d\u1100-\u115f\ua960-\ua97f\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e]")
_VIRAMA = 9
_BLANK_LINES = re.compile(r"\s*\n")


@lru_cache(maxsize=1 << 15)
def _traits(character: str) -> int:
    if character.isspace():
        return 0 if character in "\xa0\u2007\u202f" else int(_SPACE)
    return int(
        _PAUSE * (character in ".,;:!?…—،؛؟।")
        | _WIDE_PAUSE * (character in "。，、；：！？")
        | _JOINS_BACK * bool(unicodedata.category(character)[0] == "M" or _CONTINUES.match(character))
        | _JOINS_ON * bool(unicodedata.combining(character) == _VIRAMA or _HOLDS_ON.match(character))
        | _FLAG_HALF * ("\U0001f1e6" <= character <= "\U0001f1ff")
    )


def find_seams(reading: Reading, layout: Layout) -> NDArray[np.uint8]:
    """Return ``(len(text) + 1,)``: the kind of seam before each character, and at the end."""
    text = reading.text
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.zeros(int(codes.max(initial=0)) + 1, np.uint8)
    table[codes] = 1
    present = np.flatnonzero(table)
    table[present] = [_traits(chr(code)) for code in present.tolist()]
    traits = table[codes]
    before, after = traits[:-1], traits[1:]

    seams = np.full(len(text) + 1, GRAPHEME, np.uint8)
    seams[reading.spans[:, 0]] = JOINT
    inner = seams[1:-1]
    space = (traits & _SPACE) > 0
    words = np.flatnonzero(space[:-1] & ~space[1:]) + 1
    # The last character before each run of spaces, which for a leading run is itself a space.
    lasts = np.flatnonzero(space & np.append(True, ~space[:-1]))[: len(words)].clip(1) - 1
    seams[words] = np.where(traits[lasts] & _PAUSE, CLAUSE, WORD)
    inner[((before & _WIDE_PAUSE) > 0) & (inner == JOINT)] = CLAUSE
    _mark_layout(seams, text, codes, layout)

    inner[((after & _JOINS_BACK) > 0) & (codes[:-1] != ord("\n"))] = CODE_POINT
    inner[((before & _JOINS_ON) > 0) & ~space[1:]] = CODE_POINT
    seams[_second_halves(np.flatnonzero(traits & _FLAG_HALF))] = CODE_POINT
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
    for start, end in layout.blocks:
        blank = _BLANK_LINES.match(text, end)
        # The block's very end is a seam too, for a block that fits only without the blank lines after it.
        seams[end] = BLOCK_END
        seams[[start, blank.end() if blank else end]] = BLOCK_EDGE


def _second_halves(halves: NDArray[np.intp]) -> NDArray[np.intp]:
    """A flag is two regional indicators, paired from the start of their run."""
    run_starts = np.maximum.accumulate(np.where(np.diff(halves, prepend=-2) > 1, halves, 0))
    return halves[(halves - run_starts) % 2 == 1]
