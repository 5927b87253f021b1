import numpy as np
from numpy.typing import NDArray

TILE_ROWS: int

def scatter(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    values: NDArray[np.float32],
    rows: NDArray[np.float32],
    table: NDArray[np.float32],
) -> None: ...
def transpose(
    offsets: NDArray[np.int64],
    words: NDArray[np.int32],
    first_document: int,
    first_entry: int,
    starts: NDArray[np.int32],
    documents: NDArray[np.int32],
    places: NDArray[np.int32],
) -> None: ...
def put(values: NDArray[np.float32], places: NDArray[np.int32], listed: NDArray[np.float32]) -> None: ...
def gather(
    starts: NDArray[np.int32],
    documents: NDArray[np.int32],
    values: NDArray[np.float32],
    rows: NDArray[np.float32],
    table: NDArray[np.float32],
    first_word: int,
    last_word: int,
    scratch: NDArray[np.float32],
) -> None: ...
