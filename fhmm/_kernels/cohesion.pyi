import numpy as np
from numpy.typing import NDArray

def find_reach(unit_starts: NDArray[np.int64], max_units: int, max_tokens: int, reach: NDArray[np.int64]) -> int: ...
def boundary_posteriors(
    terms: NDArray[np.int32],
    unit_starts: NDArray[np.int64],
    term_counts: NDArray[np.int64],
    reach: NDArray[np.int64],
    prior: NDArray[np.float32],
    prior_mass: NDArray[np.float32],
    cut_cost: NDArray[np.float32],
    term_space: NDArray[np.int32],
    runs: NDArray[np.int32],
    token_space: NDArray[np.float32],
    unit_space: NDArray[np.float32],
    lattice: NDArray[np.float32],
    posteriors: NDArray[np.float32],
    evidence: NDArray[np.float32],
) -> None: ...
