"""Pairs of content words that both sides of a gap use."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import windows
from fhmm._reading.links import crossings, window_names
from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence


class Bigrams(Evidence):
    """A pair of words pins down their senses: a "chemical plant" shares no topic with a "woody plant"."""

    name = "bigrams"
    feature_names = window_names("shared")

    def features(self, reading: Reading) -> NDArray[np.float32]:
        n_words = len(reading.terms)
        links = np.full(n_words, -1, np.int32)
        windows.link_bigrams(reading.terms, reading.gap_kinds, np.full(2 << n_words.bit_length(), -1, np.int32), links)
        return crossings(reading, links)
