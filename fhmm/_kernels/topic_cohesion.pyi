import numpy as np
from numpy.typing import NDArray

def forward(
    terms: NDArray[np.int32],
    unit_starts: NDArray[np.int64],
    reach: NDArray[np.int64],
    prior: NDArray[np.float32],
    log_denominators: NDArray[np.float64],
    entry_prob: NDArray[np.float32],
    exit_prob: NDArray[np.float32],
    term_space: NDArray[np.int32],
    weights: NDArray[np.float32],
    topics: NDArray[np.float32],
    unit_space: NDArray[np.float64],
    start_prob: NDArray[np.float32],
) -> float: ...
def backward(start_prob: NDArray[np.float32], reach: NDArray[np.int64], posteriors: NDArray[np.float64]) -> None: ...
