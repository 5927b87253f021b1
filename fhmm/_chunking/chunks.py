"""Segments within size limits: the best topical cuts that fit, and worse seams only where none does."""

import math
import sys
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import whole_number
from fhmm._chunking import fallback_cuts as seam
from fhmm._chunking.chunk_cuts import Fitter, Limits, Request
from fhmm._chunking.length_cache import Length, Ruler, last_that
from fhmm._decoding.paths import NoPathError
from fhmm._errors import Option, OptionError
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

Offsets = NDArray[np.int64]

# A piece that is too long is opened at these seams, and better ones, in turn.
_FALLBACKS = (
    seam.BLOCK_EDGE,
    seam.BLOCK_END,
    seam.CODE_LINE,
    seam.HEADING_WORD,
    seam.GRAPHEME,
    seam.CODE_POINT,
    seam.LINE_END,
)
# For the cuts around a segment that needs a worse seam. A cut there would otherwise take their reward and their place.
_TOPIC_BONUS = 0.4
# Past this many new places, as in megabytes of base64, a few for each chunk are enough.
_MANY_PLACES, _PLACES_A_CHUNK = 200_000, 32


def check_limits(max_size: int | None, min_size: int | None, overlap: int, length: Length) -> Limits:
    """Return the limits, or raise an error that names the option at fault."""
    if not callable(length):
        raise TypeError(f"length must be a function from a string to its size, such as len, not {length!r}.")
    most = math.inf if max_size is None else whole_number("max_size", max_size)
    overlap = whole_number("overlap", overlap, minimum=0)
    if overlap >= most:
        raise OptionError(
            Option("overlap", overlap), " must be less than ", Option("max_size", most), ", which includes it."
        )
    if min_size is None:
        return Limits(most, None, overlap, length)
    least = int(min(whole_number("min_size", min_size, minimum=0), most, sys.maxsize))
    # A chunk reaches min_size without its overlap, unless there is no room for both.
    return Limits(most, least if least <= most - overlap else max(least - overlap, 0), overlap, length)


def limited_spans(reading: Reading, layout: Layout, request: Request, limits: Limits) -> tuple[Offsets, Offsets]:
    """Return where each chunk starts and ends. The ends are the cuts; a start reaches back by the overlap."""
    if not reading.text:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    chunker = _Chunker(reading, layout, limits, Ruler(reading.text, limits.length))
    edges = request.free_edges if chunker.within_limits(request.free_edges) else chunker.fit(request)
    return chunker.overlapping_starts(edges) if limits.overlap else edges[:-1], edges[1:]


class _Chunker:
    """Works on *edges*: ascending offsets that begin with 0 and end with the text's length."""

    def __init__(self, reading: Reading, layout: Layout, limits: Limits, ruler: Ruler) -> None:
        self.reading, self.layout, self.limits, self.ruler = reading, layout, limits, ruler

    @cached_property
    def seams(self) -> NDArray[np.uint8]:
        return seam.find_seams(self.reading, self.layout)

    def within_limits(self, edges: Offsets) -> bool:
        limits = self.limits
        if limits.most == math.inf and not limits.least:
            return True
        least = limits.least if limits.least and len(edges) > 2 else 0
        return all(
            least <= self.ruler.size(start, end) <= (limits.room if start else limits.most)
            for start, end in pairwise(edges.tolist())
        )

    def fit(self, request: Request) -> Offsets:
        """Cut between sentences if that meets the count and ``min_size``, and between words if only that does."""
        places = self._fitting_pieces()
        may_split = self.layout.sentence_starts is None and self.limits.most < math.inf
        try:
            edges = self._best(request, places)
        except NoPathError:
            if not may_split:
                raise
            return self._best(request, self._with_words(places))
        if may_split and len(edges) > 2 and (shortfall := self._shortfall(edges)):
            finer = self._best(request, self._with_words(places))
            if self._shortfall(finer) < shortfall:
                return finer
        return edges

    def _best(self, request: Request, edges: Offsets) -> Offsets:
        only_gaps = len(edges) == len(self.reading.offsets) + 2
        penalties = np.zeros(len(edges) - 2) if only_gaps else self._penalties(edges, request.free_edges)
        return Fitter(request, self.limits, self.ruler, edges, penalties).best()

    def _penalties(self, edges: Offsets, free_edges: Offsets) -> NDArray[np.float64]:
        places, kinds = edges[1:-1], self.seams[edges[1:-1]]
        # A block that is split anyway is not parted from its heading or lead-in as well.
        kinds[(kinds == seam.BLOCK_EDGE) & (self.seams[edges[2:]] == seam.CODE_LINE)] = seam.CLAUSE
        penalties = seam.PENALTIES[kinds]
        ends = free_edges.searchsorted(places[penalties > 0])
        penalties[np.isin(places, free_edges[np.append(ends - 1, ends)])] = -_TOPIC_BONUS
        return penalties

    def _shortfall(self, edges: Offsets) -> float:
        return float((self.limits.least - self.ruler.sizes(edges)).clip(0).sum()) if self.limits.least else 0

    def _fitting_pieces(self) -> Offsets:
        """Return the gaps, and as many worse seams as it takes for each piece to fit by itself."""
        edges = np.concatenate([[0], self.reading.offsets, [len(self.reading.text)]])
        too_long = self.ruler.sizes(edges) > self.limits.most
        for worst in _FALLBACKS:
            while too_long.any():
                places = np.flatnonzero(np.repeat(too_long, np.diff(edges)) & (self.seams[:-1] <= worst))
                places = np.setdiff1d(places, edges, assume_unique=True)
                if not len(places):
                    break
                if len(places) > _MANY_PLACES and worst >= seam.GRAPHEME:
                    places = places[:: max(int(self.limits.room) // _PLACES_A_CHUNK, 1)]
                edges = np.insert(edges, edges.searchsorted(places), places)
                too_long = self.ruler.sizes(edges) > self.limits.most
        if too_long.any():
            start = int(edges[too_long.argmax()])
            raise OptionError(
                Option("max_size", self.limits.most),
                f" cannot be met: the single character {self.reading.text[start]!r} at offset {start} has a length of "
                f"{self.ruler.size(start, start + 1):g}. Raise it.",
            )
        return edges

    def _with_words(self, edges: Offsets) -> Offsets:
        """Add every word outside code, tables and headings."""
        wanted = self.seams <= seam.WORD
        for start, end in self.layout.blocks:
            wanted[start : end + 1] = False
        wanted[edges] = True
        return np.flatnonzero(wanted)

    def overlapping_starts(self, edges: Offsets) -> Offsets:
        """Reach back from each cut, never past the cut before it."""
        offsets = edges.tolist()
        starts = [0]
        for previous, cut, end in zip(offsets, offsets[1:], offsets[2:], strict=False):
            lowest = max(previous, starts[-1] + 1)
            if self.ruler.counts_characters:
                lowest = max(lowest, cut - self.limits.overlap)
            start = self._reach_back(lowest, cut, end, seam.GAP)
            if start == cut or 2 * self.ruler.size(start, cut) < self.limits.overlap:
                start = min(start, self._reach_back(lowest, cut, end, seam.HEADING_WORD))
            starts.append(start if start < cut else self._reach_back(lowest, cut, end, seam.GRAPHEME))
        return np.array(starts, np.int64)

    def _reach_back(self, lowest: int, cut: int, end: int, worst: int) -> int:
        """Return the first seam from which both the overlap and the whole chunk fit, or else ``cut``."""
        size, limits = self.ruler.size, self.limits
        starts = [cut, *(lowest + np.flatnonzero(self.seams[lowest:cut] <= worst))[::-1].tolist()]

        def overlap_fits(index: int) -> bool:
            return size(starts[index], cut) <= limits.overlap

        def both_fit(index: int) -> bool:
            return overlap_fits(index) and (limits.most == math.inf or size(starts[index], end) <= limits.most)

        # The overlap is the shorter string to measure, and nearly always the one that binds.
        index = last_that(overlap_fits, 0, len(starts) - 1, len(starts) if self.ruler.counts_characters else 1)
        return starts[last_that(both_fit, 0, index, index)]
