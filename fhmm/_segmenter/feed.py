"""Text that arrives piece by piece, cut as it comes.

The latest text is segmented again at fixed offsets, so the result does not depend on the pieces. A cut becomes final
once half the delay has followed it. Each gap is judged twice before the whole delay has passed, so a cut that wavers
between two neighbours is not lost.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import whole_number
from fhmm._decoding.decoder import decode
from fhmm._document import Document
from fhmm._errors import InputWarning, LimitError, Option
from fhmm._labelling.citation import count_line_ends
from fhmm._labelling.titles import Titling, UsedTitles
from fhmm._results import Segment
from fhmm._segmenter import pipeline
from fhmm._segmenter.model import Model
from fhmm._segmenter.options import Options
from fhmm._text.fences import Fences
from fhmm._text.layout import Layout

DELAY, MAX_SIZE = 4000, 100_000
LEAST_DELAY, MOST_HELD = 100, 10_000_000
# With less than this after a gap, a sentence or two, the clues cannot tell that a new topic has begun.
USEFUL_DELAY = 400
# How many characters before the undecided ones the clues see.
CONTEXT = 6000


class Feed:
    """One feed's state. All offsets count from its first character."""

    def __init__(self, model: Model, options: Options, delay: int, max_size: int) -> None:
        self.model, self.options = model, options
        self.delay = whole_number("delay", delay, minimum=LEAST_DELAY)
        self.max_size = whole_number("max_size", max_size)
        if max(self.delay, self.max_size) > MOST_HELD:
            raise LimitError(f"A feed's delay and its largest size are limited to {MOST_HELD:,} characters each.")
        if self.delay < USEFUL_DELAY:
            why = f" shows too little of each new topic, so many cuts will be missed. Allow {USEFUL_DELAY} or more."
            warnings.warn(InputWarning(Option("delay", self.delay), why), stacklevel=3)
        self.text, self.origin = "", 0  # what is still needed, and where it starts
        self.window_start, self.fences = 0, Fences()
        self.cuts = [0]  # the final ones in the window, and always the last
        self.confidence, self.line = 1.0, 1  # of the last
        self.titles = UsedTitles()

    def segments(self, pieces: Iterable[str]) -> Iterator[Segment]:
        """Yield each segment as soon as its end is final."""
        step, waiting, n_waiting = self.delay // 4, [], 0
        for piece in pieces:
            if not isinstance(piece, str):
                raise TypeError(f"Each piece of a feed must be a str, not {type(piece).__name__}.")
            taken = 0
            while taken < len(piece):
                waiting.append(piece[taken : taken + step - n_waiting])
                taken, n_waiting = taken + len(waiting[-1]), n_waiting + len(waiting[-1])
                if n_waiting == step:
                    yield from self._advance("".join(waiting), is_last=False)
                    waiting, n_waiting = [], 0
        yield from self._advance("".join(waiting), is_last=True)

    def _advance(self, more: str, *, is_last: bool) -> Iterator[Segment]:
        self.text += more
        self.fences.add(more)
        now = self.origin + len(self.text)
        overdue, ripe = now - self.delay, now if is_last else now - self.delay // 2
        if ripe <= 0:
            return
        scored = self._score(self.window_start)
        offsets, probabilities = scored.offsets + self.window_start, scored.probabilities
        # The decoder is told of the final cuts, so that it does not make one of them again at the next gap.
        known = np.where(np.isin(offsets, self.cuts), 1.0, probabilities)
        found = offsets[decode(known, granularity=self.options.granularity, near_misses=scored.near_misses)]
        found = found[(found > self.cuts[-1]) & (found >= overdue) & (found <= ripe)].tolist()

        edges = self.cuts[-1:]
        for index, end in enumerate([*found, ripe]):
            while end - edges[-1] > self.max_size:
                earliest = max(overdue, edges[-1] + (self.max_size + 1) // 2)
                edges.append(self._forced_cut(earliest, edges[-1] + self.max_size, offsets, probabilities))
            if index < len(found) or is_last:
                edges.append(end)
        if len(edges) > 1:
            yield from self._labelled(edges, scored)
        self.cuts += edges[1:]
        self._forget(overdue - CONTEXT, offsets)

    def _score(self, start: int) -> pipeline.Scored:
        """Score the text from this offset on. A window does not show where a clock started, so no times are read."""
        document = Document._with_layout(self.text[start - self.origin :], Layout(blocks=self.fences.blocks(start)))
        return pipeline.score(self.model, document, self.options, find_times=False)

    def _forced_cut(
        self, earliest: int, latest: int, offsets: NDArray[np.int64], probabilities: NDArray[np.float64]
    ) -> int:
        """Return the likeliest gap in the range; failing that, its last start of a word, or its end."""
        inside = slice(offsets.searchsorted(earliest), offsets.searchsorted(latest, "right"))
        if inside.start < inside.stop:
            return int(offsets[inside][probabilities[inside].argmax()])
        after_space = (cut for cut in range(latest, earliest - 1, -1) if self.text[cut - 1 - self.origin].isspace())
        return next((cut for cut in after_space if self.text[cut - 1 - self.origin] != "\r"), latest)

    def _labelled(self, edges: list[int], scored: pipeline.Scored) -> Iterator[Segment]:
        """The text around the new segments is labelled with them, so that their keywords set them apart from it."""
        start = min(edges[0], self.window_start)
        if start < self.window_start:
            scored = self._score(start)
        cuts = np.array([edge - start for edge in edges if 0 < edge - start < len(scored.reading.text)], np.int64)
        n_above = int(edges[0] > start)
        titling = Titling(self.titles, {index: edge - start for index, edge in enumerate(edges[:-1], n_above)})
        labelled = pipeline.label(self.model, scored, cuts, titling=titling)[n_above:]
        ends = scored.confidences(np.array(edges[1:]) - start)
        for segment, first, end, confidence in zip(labelled, edges, edges[1:], ends, strict=False):
            yield replace(segment, start=first, end=end, confidence=self.confidence, line=self.line)
            self.confidence = confidence
            self.line += count_line_ends(self.text, first - self.origin, end - self.origin)

    def _forget(self, earliest: int, offsets: NDArray[np.int64]) -> None:
        """Move the window up to ``earliest``, or to a sentence soon after it."""
        if earliest > self.window_start:
            near = offsets[(offsets >= earliest) & (offsets <= earliest + CONTEXT // 2)]
            self.window_start = int(near[0]) if len(near) else earliest
        self.cuts = [cut for cut in self.cuts[:-1] if cut > self.window_start] + self.cuts[-1:]
        needed = min(self.window_start, self.cuts[-1])
        self.text, self.origin = self.text[needed - self.origin :], needed
        self.fences.forget(needed)
        self.titles.forget_oldest()
