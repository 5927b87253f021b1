import numpy as np
from numpy.typing import NDArray

def rank(
    terms: NDArray[np.int32],
    forms: NDArray[np.int32],
    gap_kinds: NDArray[np.uint8],
    facts: NDArray[np.uint8],
    class_weights: NDArray[np.float64],
    rarity: NDArray[np.float32],
    starts: NDArray[np.int64],
    seen_inside: bytearray,
    best: NDArray[np.int64],
) -> None: ...
