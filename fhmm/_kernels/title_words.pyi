import numpy as np
from numpy.typing import NDArray

N_FEATURES: int

def describe(
    tagged: tuple[object, ...],
    edges: NDArray[np.int64],
    n_terms: int,
    features: NDArray[np.float32],
    rows: NDArray[np.int32],
) -> int: ...
