"""Clue: the forgetful HMM changes topic at a gap."""

import numpy as np
from numpy.typing import NDArray

from fhmm._reading import windows
from fhmm._reading.reading import Reading
from fhmm._word_models.text_topics import TextTopics
from fhmm.evidence._base import Evidence, bounded_logit


class Topics(TextTopics, Evidence):
    """The chance of a change of topic, and cosines between the topic mixtures on the two sides of the gap."""

    name = "topics"
    feature_names = ("change", "log-odds", "known words", *(f"mixtures {window}" for window in windows.NAMES))

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.zeros((len(reading.gaps), len(self.feature_names)), np.float32)
        if len(out) and reading.vocabulary_ids.max(initial=-1) >= 0:
            changes, sums = self.at_gaps(reading)
            terms, _, counts = reading.content
            unknown_share = int(counts.dot(reading.vocabulary_ids < 0)) / max(1, len(terms))
            out[:, 0], out[:, 1], out[:, 2] = changes, bounded_logit(changes), 1 - unknown_share
            windows.vector_cosines(reading, np.sqrt(sums), out[:, 3:])
        return out
