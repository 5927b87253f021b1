import numpy as np
from numpy.typing import NDArray

BLOCK_COLUMNS: int
BLOCK_ROWS: int

def log_odds(
    features: NDArray[np.float32],
    columns: NDArray[np.int64],
    relative: NDArray[np.int64],
    constants: tuple[float, ...],
    entry: NDArray[np.float32],
    layers: NDArray[np.float32],
    pooled: NDArray[np.float32],
    vectors: NDArray[np.float32],
    output_bias: float,
    inputs: NDArray[np.float32],
    hidden: NDArray[np.float32],
    space: NDArray[np.float32],
    out: NDArray[np.float32],
) -> tuple[float, float]: ...
