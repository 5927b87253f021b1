from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

class Spellings:
    def __len__(self) -> int: ...
    def add(self, spellings: list[str], forms: NDArray[np.int32]) -> None: ...
    def merge(self, other: Spellings, forms: NDArray[np.int32]) -> None: ...
    def chosen(self, forms: NDArray[np.intp]) -> list[str]: ...

def read_characters(
    text: str, characters: NDArray[np.uint32], classes: NDArray[np.uint8], classify: Callable[[int], int]
) -> None: ...
def find_words(
    characters: NDArray[np.uint32],
    classes: NDArray[np.uint8],
    at: int,
    spellings: Spellings,
    spans: NDArray[np.int64],
    forms: NDArray[np.int32],
) -> tuple[int, int, int]: ...
