"""Memory for large results. The system takes about as long to zero fresh pages as the kernels take to fill them."""

import mmap
from collections import deque
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._arrays import Floats
from fhmm._engine.tables import HUGE_PAGE, aligned, when_dropped

# The allocator itself reuses smaller blocks, and larger ones are too much to leave lying about.
_LEAST_BYTES, _MOST_BYTES = 4 * HUGE_PAGE, 1 << 30

# The pages of the last result that was dropped. The system may take them back whenever it needs them.
_spare: deque[mmap.mmap] = deque(maxlen=1)


def empty_posteriors(n_tokens: int, n_topics: int) -> Floats:
    """Return an uninitialised (n_tokens, n_topics) array; a large one starts on a huge page."""
    n_bytes = 4 * n_tokens * n_topics
    if n_bytes < _LEAST_BYTES:
        return np.empty((n_tokens, n_topics), np.float32)
    if n_bytes > _MOST_BYTES or not hasattr(mmap, "MADV_FREE"):
        return aligned((n_tokens, n_topics), np.float32)
    return aligned((n_tokens, n_topics), np.float32, _lend)


def _lend(n_bytes: int, dtype: DTypeLike) -> NDArray[Any]:
    try:
        pages = _pages(n_bytes)
    except OSError:
        return np.empty(n_bytes, dtype)
    # Every view keeps this array alive, so the pages go back only once nothing can read them.
    buffer = np.frombuffer(pages, dtype)
    when_dropped(buffer, partial(pages.madvise, mmap.MADV_FREE), partial(_spare.append, pages))
    return buffer


def _pages(n_bytes: int) -> mmap.mmap:
    """Raise an OSError if the system has no such pages, or could not take them back."""
    with suppress(IndexError):
        if n_bytes <= len(pages := _spare.pop()) <= 2 * n_bytes:
            return pages
    # Room for a somewhat larger batch next time costs nothing until it is used.
    pages = mmap.mmap(-1, n_bytes + n_bytes // 4, flags=mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_FREE)
    with suppress(OSError, AttributeError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages
