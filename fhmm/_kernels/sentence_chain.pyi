import numpy as np
from numpy.typing import NDArray

def smooth(
    table: NDArray[np.float32],
    entry: NDArray[np.float64],
    ids: NDArray[np.int32],
    exits: NDArray[np.float32],
    edges: NDArray[np.int64],
    rows: NDArray[np.float64],
    changes: NDArray[np.float32],
    sums: NDArray[np.float32],
) -> bool: ...
