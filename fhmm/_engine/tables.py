"""Arrays laid out for the vector kernels."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fhmm._engine.threads import tapered

_CACHE_LINE = 64
_HUGE_PAGE = 1 << 21
_ENTRIES_PER_TASK = 1 << 17


def aligned(shape: tuple[int, ...], dtype: DTypeLike, allocate: Callable[..., Any] = np.empty) -> NDArray[Any]:
    """Return an array that starts on a cache line, so that no vector of a padded row straddles two.

    A large one lies on whole huge pages, which NumPy asks the system for, and which take far fewer faults.
    """
    n_bytes = math.prod(shape) * np.dtype(dtype).itemsize
    unit = _CACHE_LINE if n_bytes < _HUGE_PAGE else _HUGE_PAGE
    buffer = allocate(n_bytes + -n_bytes % unit + unit, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % unit)


def word_ranges(table: NDArray[Any], step: int = 1, least: int = 1) -> list[slice]:
    """Cut a table's rows into tasks, in multiples of ``step``, and on average ``least`` or more."""
    size = max(least, _ENTRIES_PER_TASK // table.shape[1])
    return tapered(len(table), -(-len(table) // size), step)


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
