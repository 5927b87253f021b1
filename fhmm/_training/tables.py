"""Arrays laid out for the vector kernels."""

import math
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._training.threads import spare_buffers

_CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: DTypeLike, allocate: Callable[..., Any] = np.empty) -> NDArray[Any]:
    """Return an array that starts on a cache line, so that no vector of a padded row straddles two."""
    buffer = allocate(math.prod(shape) * np.dtype(dtype).itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % _CACHE_LINE)


def statistics_table(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Return aligned zeros, whose memory goes back to the fit's threads when the last view of it dies.

    Left to the allocator, a table goes back to the system after each shard, and its page faults can take a fifth of
    an iteration.
    """
    return aligned(shape, np.float32, _lend_zeros)


def _lend_zeros(n_bytes: int, dtype: DTypeLike) -> NDArray[Any]:
    spares = spare_buffers(n_bytes)
    try:
        buffer = spares.pop()
        buffer.fill(0)
    except IndexError:
        buffer = np.zeros(n_bytes, np.uint8)
    # Through a memoryview, so that every later view keeps this array alive, and not only the buffer under it.
    lent = np.frombuffer(buffer.data, dtype)
    weakref.finalize(lent, spares.append, buffer)
    return lent


def zero_rows(n_rows: int, n_topics: int) -> NDArray[np.float32]:
    """Return aligned rows of zeros, padded to a multiple of 8 topics."""
    return aligned((n_rows, -(-n_topics // 8) * 8), np.float32, np.zeros)


def padded(rows: NDArray[Any]) -> NDArray[np.float32]:
    """Return a copy of ``rows`` (n_rows, n_topics) in the layout of ``zero_rows``."""
    table = zero_rows(*rows.shape)
    table[:, : rows.shape[1]] = rows
    return table
