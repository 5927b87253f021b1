"""Clue: the manner changes at a gap, such as the tense, the pronouns, the pace or who does the talking."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm.evidence._compiled import WINDOW_NAMES, CompiledClue


class Style(CompiledClue):
    """Cosines between windows, of the commonest stop words and of the speakers' shares; and the units' lengths."""

    name = "style"
    feature_names = (
        *(f"{kind} {window}" for kind in ("function words", "speakers") for window in WINDOW_NAMES),
        *(f"pace {side} {window}" for side in ("before", "after") for window in WINDOW_NAMES[2:5]),
    )

    def task(self, reading: Reading) -> clues.Task:
        return clues.Style()
