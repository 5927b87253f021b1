"""The array types that the models share, and checks of arrays that come from outside."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_SUM_TOLERANCE = 1e-3


def probabilities(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """Return ``values`` as an array, if it has this shape and lies between 0 and 1."""
    array = np.asarray(values)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}.")
    if array.dtype.kind not in "biuf" or not (array.min(initial=0) >= 0 and array.max(initial=0) <= 1):
        raise ValueError(f"{name} must hold probabilities: numbers from 0 to 1, and no NaN.")
    return array


def distributions(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """Return ``values`` as an array, if it has this shape and each row is a distribution."""
    array = probabilities(name, values, shape)
    sums = np.atleast_1d(array.sum(axis=-1, dtype=float))
    if abs(worst := sums[np.argmax(abs(sums - 1))] - 1) > _SUM_TOLERANCE:
        subject = f"Each row of {name}" if array.ndim > 1 else name
        raise ValueError(f"{subject} must sum to 1, not {worst + 1:g}. Divide it by its sum.")
    return array
