"""Clue: the two sides of a gap use the same words, or words of like meaning."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm._word_models.lexicon import Lexicon
from fhmm.evidence._compiled import WINDOW_NAMES, CompiledClue


class Similarity(CompiledClue):
    """Cosines between windows: of rarity-weighted words, of word vectors, and of those less the text's mean."""

    name = "similarity"
    feature_names = (
        *(f"{kind} {window}" for kind in ("words", "meaning", "centred meaning") for window in WINDOW_NAMES),
        "known words",
    )

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def task(self, reading: Reading) -> clues.Task:
        entries = self.lexicon.entries(reading)
        return clues.Similarity(self.lexicon.vectors, entries.rows, entries.rarity)
