import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int32]
_Floats = NDArray[np.float32]

def look_up(table: dict[str, int], words: list[str], out: _Ints) -> None: ...
def describe(table: dict[str, int], spellings: list[str], folded: list[str], out: _Ints) -> None: ...
def tag(
    context_rows: _Ints,
    context_weights: _Floats,
    affix_rows: _Ints,
    affix_weights: _Floats,
    forms: _Ints,
    gap_kinds: _Bytes,
    votes: _Floats,
    tags: _Bytes,
) -> None: ...
def mark_phrases(
    forms: _Ints,
    symbols: _Ints,
    tags: _Bytes,
    gap_kinds: _Bytes,
    gaps: NDArray[np.int64],
    first_rule: _Ints,
    rules: _Ints,
    elements: _Ints,
    n_classes: int,
    out: _Floats,
) -> None: ...
