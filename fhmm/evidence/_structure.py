"""Clue: the shape of the text at a gap, whatever its words mean."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fhmm._text.layout import PARAGRAPH_GAP, WORD_GAP
from fhmm.evidence._base import Evidence
from fhmm.evidence._reading import Reading

# Past these numbers of words, a greater distance or length tells nothing more.
_FAR, _LONG = 1000, 8000
_MARKS = {"question": "?？", "colon": ":：", "full stop": ".!?。！？", "quotation": '"“”«»「」', "bracket": "()（）[]"}
_MARK_ROWS = ((np.arange(1 << len(_MARKS))[:, None] >> np.arange(len(_MARKS))) & 1).astype(np.float32)


@lru_cache(maxsize=4096)
def _marks(between: str) -> int:
    return sum(1 << bit for bit, marks in enumerate(_MARKS.values()) if any(mark in between for mark in marks))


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
        gaps, edges, starts = reading.gaps, reading._edges, reading._content.starts
        out = np.zeros((len(self.feature_names), len(gaps)), np.float32)
        if len(gaps) == 0:
            return out.T
        lengths, content = edges[1:] - edges[:-1], starts[1:] - starts[:-1]
        out[0], out[1], out[2], out[3] = lengths[:-1], lengths[1:], content[:-1], content[1:]
        out[4], out[5], out[6] = np.minimum(gaps, _FAR), np.minimum(edges[-1] - gaps, _FAR), min(edges[-1], _LONG)
        np.log1p(out[:7], out=out[:7])
        kinds = reading.gap_kinds[gaps]
        paragraphs = kinds == PARAGRAPH_GAP
        out[7], out[8], out[9] = paragraphs, np.sqrt(np.count_nonzero(paragraphs) / len(gaps)), kinds == WORD_GAP
        out[10], out[11] = reading.headings, reading.headings.any()
        out[12], out[13] = reading.speakers[1:] != reading.speakers[:-1], reading.speakers[-1] >= 0
        if reading.pauses.any():
            usual = np.median(reading.pauses[reading.pauses > 0]) if (reading.pauses > 0).mean() > 0.5 else 0
            out[14] = np.log((reading.pauses + 1) / (usual + 1)).clip(0, 2.5)
        for row, test in ((15, str.istitle), (16, str.isdigit)):
            passes = np.frombuffer(bytes(map(test, reading.spellings)), np.uint8)[reading.forms]
            passes[gaps] &= row == 16  # any word has a capital at the start of a sentence
            out[row] = np.add.reduceat(passes, gaps, dtype=np.int32) / lengths[1:]
        ends = reading.spans[gaps - 1, 1]
        between = map(
            reading.text.__getitem__, map(slice, ends.tolist(), np.minimum(reading.offsets, ends + 6).tolist())
        )
        out[17:] = _MARK_ROWS[list(map(_marks, between))].T
        return out.T
