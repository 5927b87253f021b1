import numpy as np
from numpy.typing import NDArray

def multiply_emissions(
    table: NDArray[np.float32],
    entry: NDArray[np.float64],
    terms: NDArray[np.int32],
    term_ids: NDArray[np.int32],
    edges: NDArray[np.int64],
    ids: NDArray[np.int32],
    likelihoods: NDArray[np.float64],
    sizes: NDArray[np.int32],
) -> bool: ...
def smooth(
    likelihoods: NDArray[np.float64],
    sizes: NDArray[np.int32],
    entry: NDArray[np.float64],
    exits: NDArray[np.float32],
    firsts: NDArray[np.int64],
    rows: NDArray[np.float64],
    changes: NDArray[np.float32],
    sums: NDArray[np.float32],
) -> bool: ...
