import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]

ROW_SIZE: float
SCRATCH_ROWS: int
SPARE_WORDS: int

class ForwardBackward:
    def __init__(
        self,
        emission: _Floats,
        moves: _Floats,
        ids: NDArray[np.int32],
        kinds: NDArray[np.uint8],
        exits: _Floats | None,
        cuts: NDArray[np.int64],
        checkpoints: _Floats,
        forward: _Floats,
        scales: _Floats,
        words: NDArray[np.intp],
        scratch: _Floats,
        posteriors: _Floats | None,
        gaps: _Floats | None,
        edges: NDArray[np.int64] | None,
        sums: _Floats | None,
        counts: _Floats | None,
        count_rows: NDArray[np.int32] | None,
        departures: NDArray[np.float64] | None,
    ) -> None: ...
    def filter(self, first_block: int, last_block: int, every_block: bool) -> float: ...
    def smooth(self, first_block: int, last_block: int) -> float: ...
