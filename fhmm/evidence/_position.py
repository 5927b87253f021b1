"""Clue: where a gap lies in the text, and among its paragraphs or turns."""

import numpy as np
from numpy.typing import NDArray

from fhmm._reading.reading import Reading
from fhmm._text.layout import PARAGRAPH_GAP
from fhmm.evidence._base import Evidence

_USUAL_PARAGRAPH, _LONG_PARAGRAPH = 60, 500  # words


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
        gaps, n_words = reading.gaps, len(reading.forms)
        out = np.zeros((len(self.feature_names), len(gaps)), np.float32)
        if len(gaps) == 0:
            return out.T
        share = gaps / n_words
        out[:4] = share, 4 * share * (1 - share), np.sqrt(share), np.sqrt(1 - share)
        out[4:6] = np.log1p([gaps, n_words - gaps])
        out[6], out[7] = np.log([n_words, n_words / (len(gaps) + 1)])
        is_break = (reading.gap_kinds[gaps] == PARAGRAPH_GAP) | (reading.speakers[1:] != reading.speakers[:-1])
        if is_break.any():
            breaks = np.concatenate([[0], gaps[is_break], [n_words]])
            distances = gaps - breaks[breaks.searchsorted(gaps) - 1], breaks[breaks.searchsorted(gaps, "right")] - gaps
            out[8:] = np.log(np.minimum(distances, _LONG_PARAGRAPH) / _USUAL_PARAGRAPH)
        return out.T
