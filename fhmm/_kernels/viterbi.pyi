import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Ints = NDArray[np.int32]

def best_scores(
    log_table: _Floats, stay: _Floats, leave: _Floats, ids: _Ints, kinds: _Ints, lattice: _Floats, leaving: _Floats
) -> None: ...
def trace_back(
    stay: _Floats,
    leave: _Floats,
    kinds: _Ints,
    lattice: _Floats,
    leaving: _Floats,
    n_topics: int,
    following: int,
    path: _Ints,
) -> None: ...
