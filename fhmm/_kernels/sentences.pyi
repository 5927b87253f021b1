import numpy as np
from numpy.typing import NDArray

def find_gaps(
    characters: NDArray[np.uint32],
    classes: NDArray[np.uint8],
    keys: NDArray[np.uint64],
    roles: NDArray[np.uint8],
    dotted_ordinals: bool,
    text_offsets: NDArray[np.int64],
    word_offsets: NDArray[np.int64],
    spans: NDArray[np.int64],
    gap_kinds: NDArray[np.uint8],
    sentence_starts: NDArray[np.int64],
) -> None: ...
