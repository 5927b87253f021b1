import numpy as np
from numpy.typing import NDArray

def possible_names(
    tagged: tuple[object, ...], spans: NDArray[np.int64], opening_end: int
) -> tuple[list[int], list[tuple[int, int, int]]]: ...
