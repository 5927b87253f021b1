import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Ints = NDArray[np.int32]

def filter_exactly(
    log_table: _Floats, entry: _Doubles, stay: _Doubles, leave: _Doubles, ids: _Ints, kinds: _Ints, lattice: _Doubles
) -> float: ...
def smooth_exactly(
    stay: _Doubles,
    leave: _Doubles,
    kinds: _Ints,
    lattice: _Doubles,
    posteriors: _Doubles,
    exits: _Doubles,
    change: _Doubles,
) -> None: ...
