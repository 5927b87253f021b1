"""Arrays laid out for the vector kernels."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_CACHE_LINE = 64


def aligned(shape: tuple[int, ...], dtype: DTypeLike, allocate: Callable[..., Any] = np.empty) -> NDArray[Any]:
    """Return an array that starts on a cache line, so that no vector of a padded row straddles two."""
    buffer = allocate(math.prod(shape) * np.dtype(dtype).itemsize + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % _CACHE_LINE)


def zero_rows(n_rows: int, n_topics: int) -> NDArray[np.float32]:
    """Return aligned rows of zeros, padded to a multiple of 8 topics."""
    return aligned((n_rows, -(-n_topics // 8) * 8), np.float32, np.zeros)


def padded(rows: NDArray[Any]) -> NDArray[np.float32]:
    """Return a copy of ``rows`` (n_rows, n_topics) in the layout of ``zero_rows``."""
    table = zero_rows(*rows.shape)
    table[:, : rows.shape[1]] = rows
    return table
