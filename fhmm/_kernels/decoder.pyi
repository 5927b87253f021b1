import numpy as np
from numpy.typing import NDArray

def fill_lattice(
    probabilities: NDArray[np.float64],
    nearness: NDArray[np.float64],
    exact_weight: float,
    near_weight: float,
    tie_break: float,
    width: int,
    nodes: NDArray[np.float64],
) -> None: ...
def best_path(
    reward: NDArray[np.float64],
    left: NDArray[np.float64],
    right: NDArray[np.float64],
    earliest: NDArray[np.int64],
    latest: NDArray[np.int64],
    cost: float,
    path: NDArray[np.int64],
) -> int: ...
