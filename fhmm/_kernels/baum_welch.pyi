import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]

def credit_topics(
    counts: _Floats, topics: _Floats, background: _Doubles, weight: float, credited: _Floats, totals: _Doubles
) -> None: ...
def scale_topics(topics: _Floats, factors: _Floats, floor: float) -> None: ...
def solve_exits(exits: _Doubles, stays: _Doubles, factors: _Doubles, floor: float, base: _Doubles) -> None: ...
