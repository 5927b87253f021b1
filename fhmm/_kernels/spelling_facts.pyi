from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

LONGEST_ACRONYM: int

def classify(
    spellings: list[str],
    words: list[str],
    listed: dict[str, int],
    weak_endings: tuple[str, ...],
    unusual: Callable[[str], int | None],
    facts: NDArray[np.uint8],
) -> None: ...
def mark(
    spellings: list[str],
    words: list[str],
    before_names: frozenset[str],
    hesitations: frozenset[str],
    is_unspaced: Callable[[str], object],
    facts: NDArray[np.uint8],
) -> None: ...
def stand_in(word: str) -> str: ...
def look_up(
    spellings: list[str],
    words: list[str],
    keys: NDArray[np.uint32],
    lexicon: NDArray[np.uint8],
    facts: NDArray[np.uint8],
) -> None: ...
