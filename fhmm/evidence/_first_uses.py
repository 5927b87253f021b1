"""Words that the text has not used before."""

import numpy as np

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm.evidence._compiled import CompiledClue

_WINDOWS = np.array([25, 230], dtype=np.int64)


class FirstUses(CompiledClue):
    """A new topic brings new words. Their share falls all through a text, so its rise at the gap is given too."""

    name = "first-uses"
    feature_names = tuple(f"{what} the next {window} words" for window in _WINDOWS for what in ("share of", "rise in"))

    def task(self, reading: Reading) -> clues.Task:
        return clues.FirstUses(_WINDOWS)
