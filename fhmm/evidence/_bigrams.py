"""Pairs of content words that both sides of a gap use."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm.evidence._compiled import REPEAT_NAMES, REPEAT_WINDOWS, CompiledClue


class Bigrams(CompiledClue):
    """A pair of words pins down their senses: a "chemical plant" shares no topic with a "woody plant"."""

    name = "bigrams"
    feature_names = REPEAT_NAMES

    def task(self, reading: Reading) -> clues.Task:
        return clues.Bigrams(REPEAT_WINDOWS)
