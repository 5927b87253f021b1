"""Sizes of stretches of a text under the user's ``length``, which may be slow, and need not add up or even grow."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real

import numpy as np
from numpy.typing import NDArray

Length = Callable[[str], float]
# Stretches this short are words or characters, which recur: they are remembered by their text.
_SHORT = 24
# Pieces that each measure nothing may still add up to something.
_LEAST_A_CHARACTER = 1e-6
_MOST_JOINED = 16
_NUMBER = int | Real


class Ruler:
    """Measures each stretch at most once."""

    def __init__(self, text: str, length: Length) -> None:
        self.text = text
        self.counts_characters = length is len
        self._length = length
        self._known: dict[object, float] = {}

    def size(self, start: int, end: int) -> float:
        """Return the size of ``text[start:end]``."""
        if self.counts_characters:
            return end - start
        key = self.text[start:end] if end - start <= _SHORT else (start, end)
        if (known := self._known.get(key)) is None:
            size = self._length(self.text[start:end])
            if not isinstance(size, _NUMBER) or not 0 <= (known := float(size)) < math.inf:
                raise ValueError(
                    f"length must return a finite number that is not negative, not {size!r:.40}. "
                    "For a tokenizer, pass lambda text: len(tokenizer.encode(text))."
                )
            self._known[key] = known
        return known

    def sizes(self, edges: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return the size of the stretch between each offset and the next."""
        if self.counts_characters:
            return np.diff(edges).astype(np.float64)
        offsets = edges.tolist()
        return np.array(list(map(self.size, offsets[:-1], offsets[1:])), np.float64)

    def estimate(self, edges: NDArray[np.int64], room: float) -> tuple[NDArray[np.float64], float]:
        """Return a position for each edge, and an overhead: a stretch measures about their difference plus that.

        The overhead is what two pieces save by being measured as one, such as a tokenizer's special tokens. Besides
        the pieces, only the first few are measured together.
        """
        sizes = self.sizes(edges)
        n_joined = min(max(int(sizes.cumsum().searchsorted(room)), 2), len(sizes), _MOST_JOINED)
        overhead = (sizes[:n_joined].sum() - self.size(int(edges[0]), int(edges[n_joined]))) / max(n_joined - 1, 1)
        weights = np.maximum(sizes - overhead, _LEAST_A_CHARACTER * np.diff(edges))
        return np.append(0, weights.cumsum()), float(overhead)

    def pack(self, edges: NDArray[np.int64], first_room: float, room: float) -> tuple[NDArray[np.int64], np.ndarray]:
        """Fill chunks greedily with the pieces between ``edges``, and return two things.

        The first is the edges at which it cut, as indexes: each chunk is measured to fit, or is a single piece.
        The second is a position for each edge, such that differences estimate sizes, exactly so for those chunks.
        """
        offsets = edges.tolist()
        weights = self.sizes(edges) + _LEAST_A_CHARACTER * np.diff(edges)
        running = np.append(0, weights.cumsum())

        def fits(first: int, limit: float, end: int) -> bool:
            return self.size(offsets[first], offsets[end]) <= limit

        path, scales, step = [0], [1.0], 8
        while (first := path[-1]) < len(weights):
            limit = room if first else first_room
            guess = int(running.searchsorted(running[first] + limit / scales[-1], "right")) - 1
            # However wrong the estimate, no call is much longer than the last chunk.
            end = last_that(partial(fits, first, limit), first + 1, len(weights), min(guess, first + 4 * step))
            size = max(self.size(offsets[first], offsets[end]), _LEAST_A_CHARACTER)
            scales.append(size / weights[first:end].sum())
            path.append(end)
            step = end - first
        return np.array(path), np.append(0, (weights * np.repeat(scales[1:], np.diff(path))).cumsum())


def last_that(holds: Callable[[int], bool], low: int, high: int, guess: int) -> int:
    """Return the last number up to ``high`` for which ``holds``, searching outward from ``guess``; or else ``low``.

    Even where ``holds`` comes and goes, any result but ``low`` is one for which it was seen to hold.
    """
    guess, step = min(max(guess, low + 1), high), 1
    while low < high:
        if holds(guess):
            low, guess = guess, guess + step
        else:
            high, guess = guess - 1, guess - step
        step *= 2
        if not low < guess <= high:
            guess, step = (low + high + 1) // 2, high + 1
    return low
