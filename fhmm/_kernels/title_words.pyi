import numpy as np
from numpy.typing import NDArray

N_FEATURES: int
SPREAD: int

def describe(
    terms: NDArray[np.int32],
    forms: NDArray[np.int32],
    facts: NDArray[np.uint8],
    joints: NDArray[np.uint8],
    classes: NDArray[np.uint8],
    edges: NDArray[np.int64],
    n_terms: int,
    features: NDArray[np.float32],
    rows: NDArray[np.int32],
) -> int: ...
