"""Clue: where a gap lies in the text, and among its paragraphs or turns."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import surface
from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence


class Position(Evidence):
    """A paper's sections start at much the same shares of its length, and a talk's first chapter is short."""

    name = "position"
    feature_names = (
        "share before",
        "middle",
        "root of share before",
        "root of share after",
        "words before",
        "words after",
        "words in all",
        "words a unit",
        "since a break",
        "until a break",
    )

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.zeros((len(reading.gaps), len(self.feature_names)), np.float32)
        surface.place_gaps(reading.edges, reading.gap_kinds, reading.speakers, out)
        return out
