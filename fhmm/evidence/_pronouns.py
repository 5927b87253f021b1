"""Pronouns just after a gap."""

from fhmm._kernels import clues
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, folded_keys
from fhmm.evidence._compiled import CompiledClue

# Only the third person points back into the text; "I" and "you" open a topic as easily as they continue one.
_SUBJECTS = ("he", "she", "it", "they")
_OTHERS = ("him", "his", "himself", "her", "hers", "herself", "its", "itself", "them", "their", "theirs", "themselves")
_CLITICS = ("", "'s", "'d", "'ll", "'re", "'ve")
_PRONOUNS = WordTable([*_OTHERS, *(subject + clitic for subject in _SUBJECTS for clitic in _CLITICS)])


class Pronouns(CompiledClue):
    """A pronoun needs something earlier to stand for, so it seldom opens a topic. English only."""

    name = "pronouns"
    feature_names = ("in the first five words", "the first word")

    def task(self, reading: Reading) -> clues.Task | None:
        return clues.Openings(_PRONOUNS.look_up(reading.cached(folded_keys))) if reading.language == "en" else None
