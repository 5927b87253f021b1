"""Clue: the manner changes at a gap, such as the tense, the pronouns, the pace or who does the talking."""

import numpy as np
from numpy.typing import NDArray

from fhmm.evidence import _windows
from fhmm.evidence._base import Evidence
from fhmm.evidence._reading import Reading

_N_FUNCTION_WORDS, _N_SPEAKERS = 48, 16
_PACE_WINDOWS = slice(2, 5)


class Style(Evidence):
    """Cosines between windows, of the text's commonest stop words and of its speakers' shares; and the units' lengths."""

    name = "style"
    feature_names = (
        *(f"{kind} {window}" for kind in ("function words", "speakers") for window in _windows.NAMES),
        *(f"pace {side} {window}" for side in ("before", "after") for window in _windows.NAMES[_PACE_WINDOWS]),
    )

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.zeros((len(reading.gaps), len(self.feature_names)), np.float32)
        if len(out) == 0:
            return out
        edges, n = reading._edges, len(_windows.NAMES)
        lengths = edges[1:] - edges[:-1]
        _windows.vector_cosines(reading, _windows.centred(_function_words(reading, lengths), lengths), out[:, :n])
        if reading.speakers[-1] >= 0:
            spoken = np.zeros((len(lengths), _N_SPEAKERS), np.float32)
            spoken[np.arange(len(lengths)), reading.speakers % _N_SPEAKERS] = lengths
            _windows.vector_cosines(reading, spoken, out[:, n : 2 * n])
        bounds = _windows.windows(reading)[_PACE_WINDOWS].transpose(1, 0, 2).reshape(-1, len(out))
        out[:, 2 * n :] = np.log((edges[bounds] - reading.gaps) / (bounds - np.arange(1, len(out) + 1))).T
        return out


def _function_words(reading: Reading, lengths: NDArray[np.int64]) -> NDArray[np.float32]:
    """Return (n_units, 48): counts of the commonest stop words, scaled to vary about alike."""
    counts = np.bincount(reading.forms[reading.terms < 0], minlength=len(reading.spellings))
    commonest = np.argsort(-counts, kind="stable")[:_N_FUNCTION_WORDS]
    commonest = commonest[counts[commonest] > 1]
    columns = np.full(len(counts), _N_FUNCTION_WORDS)
    columns[commonest] = np.arange(len(commonest))
    width = _N_FUNCTION_WORDS + 1
    cells = np.arange(0, len(lengths) * width, width).repeat(lengths) + columns[reading.forms]
    table = np.bincount(cells, minlength=len(lengths) * width).reshape(-1, width)[:, : len(commonest)]
    return np.multiply(table, (counts[commonest] + 2.0) ** -0.5, dtype=np.float32)
