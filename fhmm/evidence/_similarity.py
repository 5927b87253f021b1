"""Clue: the two sides of a gap use the same words, or words of like meaning."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import similarity
from fhmm._reading import windows
from fhmm._reading.reading import Reading
from fhmm._word_models.lexicon import Lexicon
from fhmm.evidence._base import Evidence


class Similarity(Evidence):
    """Cosines between windows: of rarity-weighted words, of word vectors, and of those less the text's mean."""

    name = "similarity"
    feature_names = (
        *(f"{kind} {window}" for kind in ("words", "meaning", "centred meaning") for window in windows.NAMES),
        "known words",
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def features(self, reading: Reading) -> NDArray[np.float32]:
        terms, starts, counts = reading.content
        out = np.zeros((len(reading.gaps), len(self.feature_names)), np.float32)
        if len(terms) == 0:
            return out
        rows, _, rarity, unknown_share = self.lexicon.entries(reading)
        n = len(windows.NAMES)
        squared_weights = (4 * rarity * rarity).astype(np.int32)
        space = np.empty(2 * len(counts), np.int32)
        similarity.term_cosines(terms, starts, squared_weights, windows.windows(reading), space, out[:, :n])
        vectors = np.zeros((len(starts) - 1, self.lexicon.vectors.shape[1]), np.float32)
        if vectors.size:
            weights = np.empty(len(vectors), np.float32)
            similarity.add_rows(self.lexicon.vectors, rows, rarity / np.float32(127), terms, starts, vectors, weights)
            windows.vector_cosines(reading, vectors, out[:, n : 2 * n])
            windows.vector_cosines(reading, vectors, out[:, 2 * n : -1], centre_by=weights)
            out[:, -1] = 1 - unknown_share
        return out
