import numpy as np
from numpy.typing import NDArray

ROW_SIZE: float
SCRATCH_ROWS: int

def cut_blocks(kinds: NDArray[np.uint8], usual: int, longest: int, piece: int, cuts: NDArray[np.int64]) -> int: ...
def sum_by_word(values: NDArray[np.float64], ids: NDArray[np.int32]) -> float: ...

class Sweep:
    def __init__(
        self,
        table: NDArray[np.float32],
        moves: NDArray[np.float32],
        ids: NDArray[np.int32],
        kinds: NDArray[np.uint8],
        exits: NDArray[np.float32] | None,
        cuts: NDArray[np.int64],
        checkpoints: NDArray[np.float32],
        lattices: NDArray[np.float32],
        scales: NDArray[np.float32],
        scratch: NDArray[np.float32],
    ) -> None: ...
    def advance(self, first_block: int, last_block: int, every_block: bool) -> float: ...
    def smooth(
        self,
        first_block: int,
        last_block: int,
        posteriors: NDArray[np.float32] | None = None,
        gaps: NDArray[np.float32] | None = None,
        edges: NDArray[np.int64] | None = None,
        sums: NDArray[np.float32] | None = None,
        counts: NDArray[np.float32] | None = None,
        departures: NDArray[np.float64] | None = None,
    ) -> float: ...
