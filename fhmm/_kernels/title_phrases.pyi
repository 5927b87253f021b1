import numpy as np
from numpy.typing import NDArray

N_FEATURES: int

def describe(
    terms: NDArray[np.int32],
    forms: NDArray[np.int32],
    facts: NDArray[np.uint8],
    joints: NDArray[np.uint8],
    classes: NDArray[np.uint8],
    edges: NDArray[np.int64],
    rows: NDArray[np.int32],
    word_features: NDArray[np.float32],
    chances: NDArray[np.float32],
    is_tagged: bool,
    n_best: int,
    features: NDArray[np.float32],
    found: NDArray[np.int64],
) -> int: ...
