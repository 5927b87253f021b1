from typing import Any

import numpy as np
from numpy.typing import NDArray

_Bytes = NDArray[np.uint8]
_Steps = NDArray[np.int8]
_Ints = NDArray[np.int32]
_Longs = NDArray[np.int64]
_Floats = NDArray[np.float32]

class Text:
    def __init__(self, reading: Any, windows: _Longs) -> None: ...

class Task: ...

def fill(text: Text, tasks: list[tuple[Task, int, int]], out: _Floats) -> bool: ...

class Cohesion(Task):
    def __init__(
        self, mass: _Floats, shares: _Floats, language: _Floats, cut_cost: float, reach: _Longs, space: _Floats
    ) -> None: ...
    def posteriors(self, text: Text, out: _Floats, evidence: _Floats) -> None: ...

class Topics(Task):
    def __init__(self, changes: _Floats, sums: _Floats) -> None: ...

class Similarity(Task):
    def __init__(self, vectors: _Steps, rows: _Ints, rarity: _Floats) -> None: ...

class Style(Task): ...

class WordFrequency(Task):
    def __init__(self, ratios: _Floats, window: int) -> None: ...
    def profile(self, text: Text, out: NDArray[np.float64]) -> None: ...

class Crossings(Task):
    def __init__(self, links: _Ints, windows: _Longs) -> None: ...

class Bigrams(Task):
    def __init__(self, windows: _Longs) -> None: ...

class FirstUses(Task):
    def __init__(self, windows: _Longs) -> None: ...

class Structure(Task):
    def __init__(self, shapes: _Bytes, marks: _Bytes, headings: _Bytes, pauses: _Floats) -> None: ...

class Position(Task): ...

class Openings(Task):
    def __init__(self, rows: _Ints) -> None: ...

class Wording(Task):
    def __init__(
        self, rows: _Ints, anywhere: _Steps, placed: _Steps, paired: _Steps, pair_rows: NDArray[np.int16], step: float
    ) -> None: ...
