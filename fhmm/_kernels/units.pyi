import numpy as np
from numpy.typing import NDArray

def renumber(
    ids: NDArray[np.int32], slots: NDArray[np.int32], used: NDArray[np.int32], numbers: NDArray[np.int32]
) -> int: ...
def keep_content(
    terms: NDArray[np.int32],
    edges: NDArray[np.int64],
    kept: NDArray[np.int32],
    starts: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None: ...
def find_windows(starts: NDArray[np.int64], sizes: NDArray[np.int64], bounds: NDArray[np.int64]) -> None: ...
def measure(
    edges: NDArray[np.int64],
    content_starts: NDArray[np.int64],
    gap_kinds: NDArray[np.uint8],
    forms: NDArray[np.int32],
    shapes: NDArray[np.uint8],
    out: NDArray[np.float32],
) -> None: ...
def find_marks(
    text: str, starts: NDArray[np.int64], ends: NDArray[np.int64], kinds: NDArray[np.uint8], out: NDArray[np.float32]
) -> None: ...
def keep_evidence(
    terms: NDArray[np.int32],
    term_ids: NDArray[np.int32],
    first_words: NDArray[np.int64],
    exits: NDArray[np.float32],
    ids: NDArray[np.int32],
    edges: NDArray[np.int64],
) -> None: ...
def count_function_words(
    terms: NDArray[np.int32],
    forms: NDArray[np.int32],
    edges: NDArray[np.int64],
    space: NDArray[np.int32],
    out: NDArray[np.float32],
) -> None: ...
