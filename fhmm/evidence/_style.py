"""Clue: the manner changes at a gap, such as the tense, the pronouns, the pace or who does the talking."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import surface
from fhmm._reading import windows
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import folded_keys
from fhmm.evidence._base import Evidence

_N_FUNCTION_WORDS, _N_SPEAKERS = 48, 16
_PACE_WINDOWS = slice(2, 5)


class Style(Evidence):
    """Cosines between windows, of the commonest stop words and of the speakers' shares; and the units' lengths."""

    name = "style"
    feature_names = (
        *(f"{kind} {window}" for kind in ("function words", "speakers") for window in windows.NAMES),
        *(f"pace {side} {window}" for side in ("before", "after") for window in windows.NAMES[_PACE_WINDOWS]),
    )

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.zeros((len(reading.gaps), len(self.feature_names)), np.float32)
        if len(out) == 0:
            return out
        edges, n = reading.edges, len(windows.NAMES)
        lengths = (edges[1:] - edges[:-1]).astype(np.float32)
        counts = np.zeros((len(lengths), _N_FUNCTION_WORDS), np.float32)
        space = np.zeros((2, len(reading.cached(folded_keys))), np.int32)
        surface.count_function_words(reading.terms, reading.forms, edges, space, counts)
        windows.vector_cosines(reading, counts, out[:, :n], centre_by=lengths)
        if reading.speakers[-1] >= 0:
            spoken = np.zeros((len(lengths), _N_SPEAKERS), np.float32)
            spoken[np.arange(len(lengths)), reading.speakers % _N_SPEAKERS] = lengths
            windows.vector_cosines(reading, spoken, out[:, n : 2 * n])
        surface.measure_pace(edges, windows.windows(reading)[_PACE_WINDOWS], out[:, 2 * n :])
        return out
