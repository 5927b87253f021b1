"""Clue: the shape of the text at a gap, whatever its words mean."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import clues, spelling_facts, units
from fhmm._reading.reading import Reading
from fhmm.evidence._compiled import CompiledClue

_MARKS = {"question": "?？", "colon": ":：", "full stop": ".!?。！？", "quotation": '"“”«»「」', "bracket": "()（）[]"}


def _mark_kinds() -> NDArray[np.uint8]:
    kinds = np.zeros(1 << 16, np.uint8)
    for bit, marks in enumerate(_MARKS.values()):
        kinds[list(map(ord, marks))] |= 1 << bit
    return kinds


_MARK_KINDS = _mark_kinds()


def _shapes(spellings: list[str]) -> NDArray[np.uint8]:
    shapes = np.empty(len(spellings), np.uint8)
    spelling_facts.find_shapes(spellings, shapes)
    return shapes


class Structure(CompiledClue):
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

    def task(self, reading: Reading) -> clues.Task:
        marks, pauses = np.empty(len(reading.gaps), np.uint8), reading.pauses
        units.find_marks(reading.text, reading.spans, reading.gaps, reading.offsets, _MARK_KINDS, marks)
        if n_pauses := np.count_nonzero(pauses):
            usual = np.median(pauses[pauses > 0]) if 2 * n_pauses > len(pauses) else 0
            pauses = np.log((pauses + 1) / (usual + 1)).clip(0, 2.5)
        return clues.Structure(reading.per_spelling(_shapes), marks, reading.headings.view(np.uint8), pauses)
