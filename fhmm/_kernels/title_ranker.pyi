import numpy as np
from numpy.typing import NDArray

N_UNITS: int
N_PHRASES: int

def predict(
    features: NDArray[np.float32],
    hidden_weights: NDArray[np.float32],
    hidden_biases: NDArray[np.float32],
    output_weights: NDArray[np.float32],
    output_biases: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None: ...
def rank(
    tagged: tuple[object, ...],
    folded: list[str],
    found: NDArray[np.int64],
    scores: NDArray[np.float32],
    out: NDArray[np.int64],
) -> None: ...
