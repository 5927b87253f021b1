"""Pronouns just after a gap."""

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import surface
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, folded_keys
from fhmm.evidence._base import Evidence

# Only the third person points back into the text; "I" and "you" open a topic as easily as they continue one.
_SUBJECTS = ("he", "she", "it", "they")
_OTHERS = ("him", "his", "himself", "her", "hers", "herself", "its", "itself", "them", "their", "theirs", "themselves")
_CLITICS = ("", "'s", "'d", "'ll", "'re", "'ve")
_PRONOUNS = WordTable([*_OTHERS, *(subject + clitic for subject in _SUBJECTS for clitic in _CLITICS)])


class Pronouns(Evidence):
    """A pronoun needs something earlier to stand for, so it seldom opens a topic. English only."""

    name = "pronouns"
    feature_names = ("in the first five words", "the first word")

    def features(self, reading: Reading) -> NDArray[np.float32]:
        out = np.zeros((len(reading.gaps), 2), np.float32)
        if reading.language == "en":
            surface.find_in_openings(_PRONOUNS.look_up(reading.cached(folded_keys)), reading.forms, reading.gaps, out)
        return out
