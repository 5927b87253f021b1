"""Counting what recurs across a gap. A clue links each word to an earlier one, or to -1; this counts the links."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import windows
from fhmm._reading.reading import Reading

# In words, stop words included: a few sentences, and Reynar's region.
WINDOWS = np.array([60, 230], dtype=np.int64)


def crossings(reading: Reading, links: NDArray[np.int32]) -> NDArray[np.float32]:
    """Return ``(n_gaps, len(WINDOWS))``: log(1 + the links from the window after a gap to the one before it).

    Near the ends of the text, where a window is cut short, the count is scaled up to whole windows.
    """
    out = np.empty((len(reading.gaps), len(WINDOWS)), dtype=np.float32)
    windows.count_crossings(links, reading.gaps, WINDOWS, np.zeros((len(WINDOWS), len(links) + 1), np.int32), out)
    return out


def window_names(what: str) -> tuple[str, ...]:
    """Return a name for each column of ``crossings``."""
    return tuple(f"{what} within {window} words" for window in WINDOWS)
