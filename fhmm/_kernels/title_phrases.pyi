import numpy as np
from numpy.typing import NDArray

N_FEATURES: int

def describe(
    tagged: tuple[object, ...],
    edges: NDArray[np.int64],
    rows: NDArray[np.int32],
    word_features: NDArray[np.float32],
    chances: NDArray[np.float32],
    n_best: int,
    features: NDArray[np.float32],
    found: NDArray[np.int64],
) -> int: ...
