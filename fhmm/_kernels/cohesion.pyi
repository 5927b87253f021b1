import numpy as np
from numpy.typing import NDArray

def boundary_posteriors(
    terms: NDArray[np.int32],
    unit_starts: NDArray[np.int64],
    term_starts: NDArray[np.int64],
    reach: NDArray[np.int64],
    prior: NDArray[np.float32],
    prior_mass: NDArray[np.float32],
    cut_cost: NDArray[np.float32],
    seen: NDArray[np.int32],
    occurrences: NDArray[np.int32],
    token_space: NDArray[np.float32],
    unit_space: NDArray[np.float32],
    lattice: NDArray[np.float32],
    posteriors: NDArray[np.float32],
    evidence: NDArray[np.float32],
) -> None: ...
