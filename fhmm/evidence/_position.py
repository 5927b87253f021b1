"""Clue: where a gap lies in the text, and among its paragraphs or turns."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm.evidence._compiled import CompiledClue


class Position(CompiledClue):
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

    def task(self, reading: Reading) -> clues.Task:
        return clues.Position()
