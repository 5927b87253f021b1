# What the title kernels know of a word. ``fhmm/_labelling/word_classes.py`` mirrors these numbers.

# The word classes that a title can hold or follow. The tagger has more.
cdef enum:
    NOUN, PLURAL, NAME, ADJECTIVE, POSSESSIVE, NUMBER, OF, THE, DETERMINER, PREPOSITION

# What joins a word to the one before it.
cdef enum:
    SPACE, HYPHEN, PAUSE, BROKEN_OFF, STOP, QUESTION

# The columns of the facts about a spelling, one byte each.
cdef enum:
    N_CHOICES = 3
    CLASSES = 0  # the classes that it can have, likeliest first
    COSTS = 3  # for each, 8 * -log(P(class | word) / P(class)), plus a constant
    NOUN_SHARE = 6
    RARITY = 7
    HEADING_RATE = 8
    CUE = 9
    SPOKEN = 10
    BURSTINESS = 11
    CAPITAL_SHARE = 12
    USUAL_CASE = 13
    GIVEN_NAME = 14
    UNFIT = 15
    COUNTABLE = 16
    MAY_BE_NAME = 17
    LENGTH = 18

# When a word is unfit for a title.
cdef enum:
    NEVER, ALONE, UNLESS_NAME, ALWAYS
