# What the kernels for titles and keywords know of a word. ``fhmm/_labelling/word_classes.py`` mirrors these numbers.

from libc.stdint cimport int32_t, uint8_t

# The word classes that a title can hold or follow, then the verbs. The tagger has more.
cdef enum:
    NOUN, PLURAL, NAME, ADJECTIVE, POSSESSIVE, NUMBER, OF, THE, DETERMINER, PREPOSITION
    VERB, VERB_S, VERB_ED, VERB_ING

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
    MAY_BE_NAME = 17  # the first column that the lexicon does not hold
    LENGTH = 18
    CASE = 19
    KEYWORD_CLASS = 20  # the first column that lists of words fill
    HESITATION = 21
    BEFORE_NAME = 22  # whether it can end a phrase that comes before a speaker's name
    GREETS = 23  # whether it can end a greeting or a farewell
    N_FACTS = 32  # NumPy gathers rows of this size quickly

# A spelling's letter case. The last is no word's usual one.
cdef enum:
    LOWER, CAPITALISED, CAPITALS, MIXED

# When a word is unfit for a title.
cdef enum:
    NEVER, ALONE, UNLESS_NAME, ALWAYS

# The columns of a phrase that could be a title. The first three are enough to word it.
cdef enum:
    FIRST, END, TAKES_THE, SEGMENT, N_TERMS, N_MENTIONS, N_WEAKNESSES

# The terms in a typical heading.
cdef enum:
    HEADING_TERMS = 3


cdef struct Text:
    const int32_t* terms  # (n_words,) -1 for a word that no title may be about
    const int32_t* forms  # (n_words,)
    const uint8_t* facts  # (n_spellings, N_FACTS)
    const uint8_t* joints  # (n_words + 1,)
    const uint8_t* classes  # (n_words,)
    bint is_english  # only then are the classes true parts of speech


cdef inline Text text_of(tagged) except *:
    """Point into the arrays of a ``Tagged``, which must have a word, and must outlive the result."""
    cdef const int32_t[::1] terms = tagged.terms, forms = tagged.forms
    cdef const uint8_t[:, ::1] facts = tagged.facts
    cdef const uint8_t[::1] joints = tagged.joints, classes = tagged.classes
    return Text(&terms[0], &forms[0], &facts[0, 0], &joints[0], &classes[0], tagged.language == "en")


cdef inline uint8_t fact(const Text* text, Py_ssize_t word, int column) noexcept nogil:
    return text.facts[<Py_ssize_t>text.forms[word] * N_FACTS + column]
