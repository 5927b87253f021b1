"""Clue: the shape of the text at a gap, whatever its words mean."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import surface
from fhmm._reading.reading import Reading
from fhmm.evidence._base import Evidence

_MARKS = {"question": "?？", "colon": ":：", "full stop": ".!?。！？", "quotation": '"“”«»「」', "bracket": "()（）[]"}


def _mark_kinds() -> NDArray[np.uint8]:
    kinds = np.zeros(1 << 16, np.uint8)
    for bit, marks in enumerate(_MARKS.values()):
        kinds[list(map(ord, marks))] |= 1 << bit
    return kinds


_MARK_KINDS = _mark_kinds()


def _shapes(spellings: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes([word.istitle() + 2 * word.isdigit() for word in spellings]), np.uint8)


class Structure(Evidence):
    """Paragraph breaks, headings, speaker changes, pauses, punctuation, lengths and the place in the text."""

    name = "structure"
    feature_names = (
        "length before",
        "length after",
        "content before",
        "content after",
        "from start",
        "to end",
        "text length",
        "paragraph",
        "paragraph share",
        "inside sentence",
        "heading",
        "has headings",
        "speaker change",
        "has speakers",
        "pause",
        "capitals after",
        "numbers after",
        *_MARKS,
    )

    def features(self, reading: Reading) -> NDArray[np.float32]:
        gaps, speakers, pauses = reading.gaps, reading.speakers, reading.pauses
        out = np.zeros((len(gaps), len(self.feature_names)), np.float32)
        if len(gaps) == 0:
            return out
        shapes = reading.per_spelling(_shapes)
        surface.measure(reading.edges, reading.content.starts, reading.gap_kinds, reading.forms, shapes, speakers, out)
        surface.find_marks(reading.text, reading.spans, gaps, reading.offsets, _MARK_KINDS, out[:, 17:])
        if np.count_nonzero(reading.headings):
            out[:, 10], out[:, 11] = reading.headings, 1
        if n_pauses := np.count_nonzero(pauses):
            usual = np.median(pauses[pauses > 0]) if 2 * n_pauses > len(gaps) else 0
            out[:, 14] = np.log((pauses + 1) / (usual + 1)).clip(0, 2.5)
        return out
