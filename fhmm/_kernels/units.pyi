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
def keep_evidence(
    terms: NDArray[np.int32],
    term_ids: NDArray[np.int32],
    first_words: NDArray[np.int64],
    exits: NDArray[np.float32],
    ids: NDArray[np.int32],
    edges: NDArray[np.int64],
) -> None: ...
def weigh_stems(
    known: NDArray[np.float32],
    rows: NDArray[np.int32],
    counts: NDArray[np.int64],
    unseen: float,
    repeat_weight: float,
    probabilities: NDArray[np.float32],
    rarity: NDArray[np.float32],
) -> int: ...
def find_reach(unit_starts: NDArray[np.int64], max_units: int, max_tokens: int, reach: NDArray[np.int64]) -> int: ...
def find_marks(
    text: str,
    spans: NDArray[np.int64],
    gaps: NDArray[np.int64],
    offsets: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    out: NDArray[np.uint8],
) -> None: ...
