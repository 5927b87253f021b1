from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]

def fill_table(
    topics: NDArray[np.floating[Any]],
    background: _Doubles,
    weight: float,
    reachable: NDArray[np.floating[Any]],
    table: _Floats,
    log_scales: _Doubles,
    start: int,
    stop: int,
) -> None: ...
def cut_blocks(kinds: NDArray[np.uint8], usual: int, longest: int, piece: int, cuts: NDArray[np.int64]) -> int: ...
def sum_by_word(values: NDArray[np.float64], ids: NDArray[np.int32]) -> float: ...
def walk(
    exit_probs: _Doubles, kinds: NDArray[np.uint8], draws: _Doubles, topic: int, path: NDArray[np.int32]
) -> None: ...
