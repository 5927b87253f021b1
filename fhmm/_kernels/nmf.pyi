import numpy as np
from numpy.typing import NDArray

TILE_ROWS: int
SCRATCH_ROWS: int

def couple(upper: NDArray[np.float64], gram: NDArray[np.float64], couplings: NDArray[np.float32]) -> None: ...
def sum_of_squares(values: NDArray[np.float32]) -> float: ...
def update_documents(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    values: NDArray[np.float32],
    topics: NDArray[np.float32],
    couplings: NDArray[np.float32],
    loads: NDArray[np.float32],
    gram: NDArray[np.float64],
    scratch: NDArray[np.float32],
) -> None: ...
def update_topics(
    topics: NDArray[np.float32],
    couplings: NDArray[np.float32],
    statistics: NDArray[np.float32],
    gram: NDArray[np.float64],
    scratch: NDArray[np.float32],
) -> float: ...
def add_gram(rows: NDArray[np.float32], gram: NDArray[np.float64]) -> None: ...
def solve(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    values: NDArray[np.float32],
    topics: NDArray[np.float32],
    couplings: NDArray[np.float32],
    loads: NDArray[np.float32],
    n_sweeps: int,
    tol: float,
    scratch: NDArray[np.float32],
) -> None: ...
