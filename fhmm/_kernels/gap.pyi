import numpy as np
from numpy.typing import NDArray

SCRATCH_ROWS: int
SPARE_RATIOS: int

def fill_prior(shape: NDArray[np.float64], scale: NDArray[np.float64], prior: NDArray[np.float32]) -> None: ...
def expect(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    counts: NDArray[np.float32],
    topics: NDArray[np.float32],
    prior: NDArray[np.float32] | None,
    loads: NDArray[np.float32],
    n_passes: int,
    tol: float,
    scratch: NDArray[np.float32],
    ratios: NDArray[np.float32],
    weights: NDArray[np.float32] | None = None,
    totals: NDArray[np.float64] | None = None,
) -> float: ...
def maximise(
    topics: NDArray[np.float32],
    statistics: NDArray[np.float32],
    terms: NDArray[np.float32],
    log_sums: NDArray[np.float32],
) -> None: ...
def log_rates(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    counts: NDArray[np.float32],
    topics: NDArray[np.float32],
    mixtures: NDArray[np.float32],
) -> float: ...
