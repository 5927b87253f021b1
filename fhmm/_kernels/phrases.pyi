import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int32]
_Floats = NDArray[np.float32]
_Keys = NDArray[np.uint64]
_Weights = NDArray[np.int8]
_Votes = NDArray[np.int16]

def fingerprint(words: list[str] | list[str | None], out: _Keys) -> None: ...
def describe(spellings: list[str], folded: list[str], fingerprints: _Keys, traits: _Ints) -> None: ...
def store(keys: _Keys, values: _Ints, table: _Keys) -> None: ...
def look_up(table: _Keys, keys: _Keys, out: _Ints) -> None: ...
def sum_votes(
    entries: _Ints,
    traits: _Ints,
    word_weights: _Weights,
    class_weights: _Weights,
    affix_weights: _Weights,
    votes: _Votes,
) -> None: ...
def tag(votes: _Votes, forms: _Ints, gap_kinds: _Bytes, tags: _Bytes) -> None: ...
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
