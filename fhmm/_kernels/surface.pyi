import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int32]
_Longs = NDArray[np.int64]
_Floats = NDArray[np.float32]

def measure(
    edges: _Longs,
    content_starts: _Longs,
    gap_kinds: _Bytes,
    forms: _Ints,
    shapes: _Bytes,
    speakers: _Ints,
    out: _Floats,
) -> None: ...
def find_marks(text: str, spans: _Longs, gaps: _Longs, offsets: _Longs, kinds: _Bytes, out: _Floats) -> None: ...
def count_function_words(terms: _Ints, forms: _Ints, edges: _Longs, space: _Ints, out: _Floats) -> None: ...
def measure_pace(edges: _Longs, windows: _Longs, out: _Floats) -> None: ...
def place_gaps(edges: _Longs, gap_kinds: _Bytes, speakers: _Ints, out: _Floats) -> None: ...
def find_in_openings(rows: _Ints, forms: _Ints, gaps: _Longs, out: _Floats) -> None: ...
