"""Arrays laid out for the vector kernels."""

import math
import weakref
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._engine.threads import spare_buffers, tapered

_CACHE_LINE = 64
HUGE_PAGE = 1 << 21
_ENTRIES_PER_TASK = 1 << 17

_watched: dict[object, weakref.ref[Any]] = {}


def aligned(shape: tuple[int, ...], dtype: DTypeLike, allocate: Callable[..., Any] = np.empty) -> NDArray[Any]:
    """Return an array that starts on a cache line, so that no vector of a padded row straddles two.

    A large one lies on whole huge pages, which NumPy asks the system for, and which take far fewer faults.
    """
    n_bytes = math.prod(shape) * np.dtype(dtype).itemsize
    unit = _CACHE_LINE if n_bytes < HUGE_PAGE else HUGE_PAGE
    buffer = allocate(n_bytes + -n_bytes % unit + unit, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % unit)


def spare_table(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Return an aligned, unset table, whose memory goes back to the fit's threads when the last view of it dies.

    Left to the allocator, a table goes back to the system after each use, and its page faults can take a fifth of
    an iteration.
    """
    return aligned(shape, np.float32, _lend)


def statistics_table(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Return a spare table of zeros."""
    table = spare_table(shape)
    table.view(np.uint8).fill(0)
    return table


def word_ranges(table: NDArray[Any], step: int = 1, least: int = 1) -> list[slice]:
    """Cut a table's rows into tasks, in multiples of ``step``, and on average ``least`` or more."""
    size = max(least, _ENTRIES_PER_TASK // table.shape[1])
    return tapered(len(table), -(-len(table) // size), step)


def _lend(n_bytes: int, dtype: DTypeLike) -> NDArray[Any]:
    spares = spare_buffers(n_bytes)
    try:
        buffer = spares.pop()
    except IndexError:
        buffer = np.empty(n_bytes, np.uint8)
    # Through a memoryview, so that every later view keeps this array alive, and not only the buffer under it.
    lent = np.frombuffer(buffer.data, dtype)
    when_dropped(lent, partial(spares.append, buffer))
    return lent


def when_dropped(array: NDArray[Any], *steps: Callable[[], None]) -> None:
    """Take the steps once the array has died. Each must be built in, or a ``partial`` of something that is.

    Python code would hear a Ctrl-C there, as ``weakref.finalize`` does, and could only drop it. So the callback is
    ``next``, which runs through the steps, and takes the dead reference as its default.
    """
    key = object()
    pending = filter(None, map(methodcaller("__call__"), [*steps, partial(_watched.pop, key)]))
    _watched[key] = weakref.ref(array, partial(next, pending))


def padded_width(n_topics: int) -> int:
    """Return the length of a row in the kernels: a multiple of 8, which every build's vectors divide."""
    return -(-n_topics // 8) * 8


def zero_rows(n_rows: int, n_topics: int) -> NDArray[np.float32]:
    """Return aligned rows of zeros, padded to a multiple of 8 topics."""
    return aligned((n_rows, padded_width(n_topics)), np.float32, np.zeros)


def padded(rows: NDArray[Any]) -> NDArray[np.float32]:
    """Return a copy of ``rows`` (n_rows, n_topics) in the layout of ``zero_rows``."""
    table = zero_rows(*rows.shape)
    table[:, : rows.shape[1]] = rows
    return table
