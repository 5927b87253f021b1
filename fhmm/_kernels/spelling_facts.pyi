from typing import Protocol

import numpy as np
from numpy.typing import NDArray

LONGEST_ACRONYM: int

class _Table(Protocol):
    @property
    def keys(self) -> NDArray[np.uint32]: ...
    @property
    def facts(self) -> NDArray[np.uint8]: ...

def stand_in(word: str) -> str: ...
def describe(
    spellings: list[str],
    listed: _Table,
    weak_endings: tuple[str, ...],
    lexicon: _Table | None,
    facts: NDArray[np.uint8],
) -> list[int]: ...
def find_shapes(spellings: list[str], shapes: NDArray[np.uint8]) -> None: ...
