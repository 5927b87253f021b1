"""Gaps where no reader would cut, whatever the topics on either side."""

import re

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import units
from fhmm._reading.reading import Reading
from fhmm._text.anchored import matches_at
from fhmm._text.layout import PARAGRAPH_GAP

LONGEST_HEADING = 12  # words
ADDRESS = re.compile(r"://[!-~]+")
_NUMBERED = re.compile(r"#{1,6} |\d{1,2}(?:\.\d{1,2})+\.? [A-Z]|(?:Chapter|CHAPTER|Part|PART) [\dIVXL]+\b")

_COLON, _STOP = 1, 2
_MARK_KINDS = np.zeros(1 << 16, np.uint8)
_MARK_KINDS[list(map(ord, ":："))] = _COLON
_MARK_KINDS[list(map(ord, ".!?…。！？।؟"))] = _STOP


def forbidden_gaps(reading: Reading, probabilities: NDArray[np.float64], headings: NDArray[np.bool_]) -> list[int]:
    """Return the gaps that follow a colon or a plain-text heading, or lie in a web address, and start no heading."""
    found = []
    if "\n" in reading.text or "\r" in reading.text:
        at_paragraph = reading.gap_kinds[reading.gaps] == PARAGRAPH_GAP
        if at_paragraph.any():
            found += _after_lead_ins(reading, probabilities, at_paragraph)
            found += _in_numbered_headings(reading, np.flatnonzero(at_paragraph))
    for address in matches_at(":", ADDRESS, reading.text, 0, len(reading.text)):
        found += range(*reading.offsets.searchsorted(address.span()))
    # A title above the first heading would be a segment of a few words.
    return [gap for gap in found if gap == 0 or not headings[gap]]


def _after_lead_ins(reading: Reading, probabilities: NDArray[np.float64], at_paragraph: NDArray[np.bool_]) -> list[int]:
    marks = np.empty(len(reading.gaps), np.uint8)
    units.find_marks(reading.text, reading.spans, reading.gaps, reading.offsets, _MARK_KINDS, marks)
    # A short line of its own may as well be a signature. It is a heading if a cut is likelier before it than after.
    heading = np.diff(reading.edges[:-1]) <= LONGEST_HEADING
    heading[0] &= len(heading) > 1
    heading[1:] &= at_paragraph[:-1] & (probabilities[:-1] > probabilities[1:])
    return np.flatnonzero(at_paragraph & ((marks == _COLON) | ((marks == 0) & heading))).tolist()


def _in_numbered_headings(reading: Reading, paragraphs: NDArray[np.intp]) -> list[int]:
    found: list[int] = []
    for index in np.flatnonzero(np.diff(reading.gaps[paragraphs]) <= LONGEST_HEADING).tolist():
        before, after = paragraphs[index : index + 2].tolist()
        start, end = reading.offsets[before], reading.offsets[after]
        if _NUMBERED.match(reading.text, start) and not _NUMBERED.match(reading.text, end):
            found += range(before + 1, after + 1)
    return found


def moved_up(probabilities: NDArray[np.float64], allowed: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the probabilities of the allowed gaps, each with those of the forbidden gaps that follow it.

    A boundary after "Here is the news:" then falls before those words, and is not lost.
    """
    starts = np.flatnonzero(allowed)
    return np.minimum(np.add.reduceat(probabilities, starts), 1) if len(starts) else probabilities[:0]
