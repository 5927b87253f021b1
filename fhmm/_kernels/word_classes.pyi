import numpy as np
from numpy.typing import NDArray

def find_joints(
    text: str, spans: NDArray[np.int64], gap_kinds: NDArray[np.uint8], joints: NDArray[np.uint8]
) -> None: ...
def tag(
    forms: NDArray[np.int32],
    facts: NDArray[np.uint8],
    joints: NDArray[np.uint8],
    step_costs: NDArray[np.uint8],
    came_from: NDArray[np.uint8],
    classes: NDArray[np.uint8],
    terms: NDArray[np.int32],
) -> None: ...
