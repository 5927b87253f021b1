import numpy as np
from numpy.typing import NDArray

def best_path(
    reward: NDArray[np.float64],
    left: NDArray[np.float64],
    right: NDArray[np.float64],
    earliest: NDArray[np.int64],
    latest: NDArray[np.int64],
    cost: float,
    node_space: NDArray[np.int64],
    value_space: NDArray[np.float64],
    path: NDArray[np.int64],
) -> int: ...
