"""Parts of speech, and the other facts about a spelling that titles need. See ``_kernels/word_facts.pxd``."""

from enum import IntEnum

#: The tagger's classes. The first ten are the kernels'; those from ``OF`` to ``FILLER`` but the verbs are listed words.
WordClass = IntEnum(
    "WordClass",
    """NOUN PLURAL NAME ADJECTIVE POSSESSIVE NUMBER OF THE DETERMINER PREPOSITION VERB VERB_S VERB_ED VERB_ING ADVERB
    MY THIS THESE THAT TO AND IF WHICH WE IT THEM MODAL BE HAVE NOT FILLER OTHER""",
    start=0,
)
Joint = IntEnum("Joint", "SPACE HYPHEN PAUSE BROKEN_OFF STOP QUESTION", start=0)
Case = IntEnum("Case", "LOWER CAPITALISED CAPITALS", start=0)

N_CHOICES = 3
CLASSES, COSTS = slice(0, 3), slice(3, 6)
NOUN_SHARE, RARITY, HEADING_RATE, CUE, SPOKEN, BURSTINESS, CAPITAL_SHARE, USUAL_CASE, GIVEN_NAME, UNFIT = range(6, 16)
COUNTABLE, MAY_BE_NAME, LENGTH, CASE, KEYWORD_CLASS, HESITATION, BEFORE_NAME, GREETS = range(16, 24)
N_FACTS = 32
NO_CUE = 128
# When a word is unfit for a title: "question" by itself, "way" but for the Milky Way, and "www".
ALONE, UNLESS_NAME, ALWAYS = 1, 2, 3
