"""The pairs of windows, at several scales, over which the two sides of a gap are compared."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import similarity, units
from fhmm.evidence._reading import Reading

# Content words before and after the gap, rounded up to whole units; so 0 is the one unit next to it.
_SIZES = np.array([(0, 0), (12, 12), (30, 30), (80, 80), (200, 200), (500, 500), (80, 0), (0, 80)], np.int64)
NAMES = tuple(f"{before}|{after}" for before, after in _SIZES)


def windows(reading: Reading) -> NDArray[np.int64]:
    """Return (n_windows, 2, n_gaps): the first unit of the window before each gap, and the end of the one after."""
    return reading._shared(_SIZES, _find)


def _find(reading: Reading) -> NDArray[np.int64]:
    bounds = np.empty((len(_SIZES), 2, len(reading.gaps)), np.int64)
    units.find_windows(reading._content.starts, _SIZES, bounds)
    return bounds


def vector_cosines(reading: Reading, vectors: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    """Fill ``out`` (n_gaps, n_windows) with the cosines of the units' ``vectors`` (n_units, n), summed by window."""
    if vectors.shape[1] == 0:
        out[:] = 0
    else:
        running = np.empty((len(vectors) + 1, vectors.shape[1]), np.float32)
        similarity.vector_cosines(vectors, windows(reading), running, out)


def centred(vectors: NDArray[np.float32], weights: NDArray[np.number]) -> NDArray[np.float32]:
    """Take the text's own mean out of its units' summed vectors, given what each unit weighs."""
    shares = weights.astype(np.float32) / max(float(weights.sum()), 1e-9)
    return vectors - shares[:, None] * vectors.sum(0)
