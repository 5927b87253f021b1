"""Words that the text has not used before."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import windows
from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence

_WINDOWS = np.array([25, 230], dtype=np.int64)


class FirstUses(Evidence):
    """A new topic brings new words. Their share falls all through a text, so its rise at the gap is given too."""

    name = "first-uses"
    feature_names = tuple(f"{what} the next {window} words" for window in _WINDOWS for what in ("share of", "rise in"))

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.empty((len(reading.gaps), len(self.feature_names)), dtype=np.float32)
        seen = np.zeros(len(reading.vocabulary_ids), dtype=np.uint8)
        totals = np.zeros((len(reading.terms) + 1, 2), dtype=np.int32)
        windows.first_use_shares(reading.terms, reading.gaps, _WINDOWS, seen, totals, out)
        return out
