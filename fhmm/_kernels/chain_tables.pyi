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
def credit_topics(
    counts: _Floats,
    more_counts: _Floats | None,
    topics: _Floats,
    background: _Doubles,
    weight: float,
    credited: _Floats,
    totals: _Doubles,
    start: int,
    stop: int,
) -> None: ...
def scale_topics(topics: _Floats, factors: _Floats, floor: float, start: int, stop: int) -> None: ...
def solve_exits(exits: _Doubles, stays: _Doubles, factors: _Doubles, floor: float, base: _Doubles) -> None: ...
def walk(
    exit_probs: _Doubles, kinds: NDArray[np.uint8], draws: _Doubles, topic: int, path: NDArray[np.int32]
) -> None: ...
