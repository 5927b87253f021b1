import numpy as np
from numpy.typing import NDArray

BLOCK_COLUMNS: int

class Layers:
    width: int
    def __init__(
        self,
        relative: NDArray[np.int64],
        entry: NDArray[np.float32],
        layers: NDArray[np.float32],
        pooled: NDArray[np.float32],
        vectors: NDArray[np.float32],
        output_bias: float,
    ) -> None: ...
    def run(
        self,
        features: NDArray[np.float32],
        columns: NDArray[np.int64] | None,
        constants: tuple[float, ...],
        state: NDArray[np.float32],
        out: NDArray[np.float32],
    ) -> tuple[float, float]: ...
