import numpy as np
from numpy.typing import NDArray

def add_rows(
    table: NDArray[np.int8],
    rows: NDArray[np.int32],
    weights: NDArray[np.float32],
    items: NDArray[np.int32],
    unit_starts: NDArray[np.int64],
    out: NDArray[np.float32],
    unit_weights: NDArray[np.float32],
) -> None: ...
def word_units(
    anywhere: NDArray[np.int8],
    placed: NDArray[np.int8],
    rows: NDArray[np.int32],
    edges: NDArray[np.int64],
    step: float,
    out: NDArray[np.float32],
) -> None: ...
def add_word_pairs(
    paired: NDArray[np.int8],
    pair_rows: NDArray[np.int16],
    rows: NDArray[np.int32],
    edges: NDArray[np.int64],
    step: float,
    out: NDArray[np.float32],
) -> None: ...
def vector_cosines(
    vectors: NDArray[np.float32],
    weights: NDArray[np.float32] | None,
    windows: NDArray[np.int64],
    running: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None: ...
def term_cosines(
    terms: NDArray[np.int32],
    unit_starts: NDArray[np.int64],
    squared_weights: NDArray[np.int32],
    windows: NDArray[np.int64],
    counts: NDArray[np.int32],
    out: NDArray[np.float32],
) -> None: ...
