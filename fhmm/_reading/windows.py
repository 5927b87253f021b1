"""The pairs of windows, at several scales, over which the two sides of a gap are compared."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import similarity, units
from fhmm._reading.reading import Reading

# Content words before and after the gap, rounded up to whole units; so 0 is the one unit next to it.
_SIZES = np.array([(0, 0), (12, 12), (30, 30), (80, 80), (200, 200), (500, 500), (80, 0), (0, 80)], np.int64)
NAMES = tuple(f"{before}|{after}" for before, after in _SIZES)


def windows(reading: Reading) -> NDArray[np.int64]:
    """Return (n_windows, 2, n_gaps): the first unit of the window before each gap, and the end of the one after."""
    return reading.cached(_find)


def _find(reading: Reading) -> NDArray[np.int64]:
    bounds = np.empty((len(_SIZES), 2, len(reading.gaps)), np.int64)
    units.find_windows(reading.content.starts, _SIZES, bounds)
    return bounds


def vector_cosines(
    reading: Reading,
    vectors: NDArray[np.float32],
    out: NDArray[np.float32],
    *,
    centre_by: NDArray[np.float32] | None = None,
) -> None:
    """Fill ``out`` (n_gaps, n_windows) with the cosines of the units' ``vectors`` (n_units, n >= 1), summed by window.

    Given ``centre_by``, what each unit weighs, the text's own mean is first taken out of the vectors.
    """
    running = np.empty((len(vectors) + 2, vectors.shape[1]), np.float32)
    similarity.vector_cosines(vectors, centre_by, windows(reading), running, out)
