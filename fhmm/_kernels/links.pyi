import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]

def link_repeats(items: _Ints, last: _Ints, links: _Ints) -> None: ...
def link_synonyms(terms: _Ints, rows: _Ints, starts: _Ints, senses: _Ints, last: _Ints, links: _Ints) -> None: ...
