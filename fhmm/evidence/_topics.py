"""Clue: the forgetful HMM changes topic at a gap."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm._word_models.text_topics import TextTopics
from fhmm.evidence._compiled import WINDOW_NAMES, CompiledClue


class Topics(TextTopics, CompiledClue):
    """The chance of a change of topic, and cosines between the topic mixtures on the two sides of the gap."""

    name = "topics"
    feature_names = ("change", "log-odds", "known words", *(f"mixtures {window}" for window in WINDOW_NAMES))

    def task(self, reading: Reading) -> clues.Task | None:
        return clues.Topics(*self.at_gaps(reading)) if reading.vocabulary_ids.max(initial=-1) >= 0 else None
