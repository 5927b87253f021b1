# cython: wraparound=True
"""Fill in the facts about spellings that are met for the first time.

In each function ``words`` are the ``spellings`` in lower case, and ``facts`` is (n_spellings, N_FACTS).
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from fhmm._kernels.fingerprints cimport encoded, fingerprint_of
from fhmm._kernels.word_facts cimport (
    ADJECTIVE, ALWAYS, BEFORE_NAME, CLASSES, HAS_CAPITAL, KEYWORD_CLASS, LENGTH, MAY_BE_NAME, N_CHOICES, NAME,
    NOUN_SHARE, UNFIT, USUAL_CASE, VERB, VERB_ING,
)

cdef enum:
    LONGEST_WORD = 30
    LONGEST_MEASURED = 20
    SHORTEST_ROOT = 3

# The classes of keywords, as in ``fhmm/_labelling/keyword_classes.py``.
cdef enum:
    NO_KEYWORD, WEAK, ORDINARY, WITH_CAPITAL

cdef enum:
    LOWER, CAPITALISED, CAPITALS

cdef str THAI = "\u0e00"  # the first of the scripts without spaces

LONGEST_ACRONYM = 3  # a longer ordinary word in capitals is only shouted

# A word that the lexicon lacks takes the row of "*" and its ending. Numbers have the row "*0".
cdef dict STAND_INS = {
    ending: f"*{ending}" for ending in ("'s", "ing", "ous", "ive", "ble", "ful", "ly", "ed", "al", "ic", "ss", "s")
}


cdef bint has_only(str word, Py_UCS4 lowest, Py_UCS4 highest) except -1:
    cdef Py_UCS4 character
    for character in word:
        if not lowest <= character <= highest:
            return False
    return True


cdef bint has_weak_ending(str word, tuple endings) except -1:
    """Short words, and those like "speed", only seem to have one."""
    if not word.endswith(endings):
        return False
    if word.endswith("ed"):
        return len(word) > SHORTEST_ROOT + 2 and not word.endswith("eed")
    return word.endswith(endings, SHORTEST_ROOT)


cdef uint8_t keyword_class(str spelling, str word, dict listed, tuple weak_endings, unusual) except 255:
    if len(spelling) > LONGEST_WORD:
        return NO_KEYWORD
    kind = listed.get(word)
    if kind is None and not has_only(word, "a", "z"):
        kind = NO_KEYWORD if has_only(word, ",", "9") else unusual(word)  # most are plain numbers
    if kind is not None:
        return kind
    if len(word) < 2:
        return NO_KEYWORD
    if word != spelling:
        return WITH_CAPITAL
    if len(word) == 2 and word.isascii():
        return WEAK
    return WEAK if has_weak_ending(word, weak_endings) else ORDINARY


def classify(list spellings, list words, dict listed, tuple weak_endings, unusual, uint8_t[:, ::1] facts):
    """Write each spelling's class as a keyword.

    ``listed`` has the classes of some words. ``unusual(word)`` may give that of one which is more than ASCII letters.
    """
    cdef Py_ssize_t form
    for form in range(facts.shape[0]):
        facts[form, KEYWORD_CLASS] = keyword_class(spellings[form], words[form], listed, weak_endings, unusual)


def mark(list spellings, list words, frozenset before_names, frozenset hesitations, is_unspaced, uint8_t[:, ::1] facts):
    """Write what else each spelling says of itself, and rule out of titles those that are no words.

    The scripts for which ``is_unspaced(spelling)`` is true are read as pairs of characters.
    """
    cdef Py_ssize_t form
    cdef str spelling
    for form in range(facts.shape[0]):
        spelling = spellings[form]
        facts[form, LENGTH] = min(len(spelling), LONGEST_MEASURED)
        facts[form, BEFORE_NAME], facts[form, HAS_CAPITAL] = words[form] in before_names, spelling != words[form]
        if len(spelling) > LONGEST_WORD or spelling in hesitations or (spelling >= THAI and is_unspaced(spelling)):
            facts[form, UNFIT] = ALWAYS


cpdef str stand_in(str word):
    """Return the lexicon's entry for a folded word that has none of its own."""
    if word[:1].isdigit():
        return "*0"
    return STAND_INS.get(word[-3:]) or STAND_INS.get(word[-2:]) or STAND_INS.get(word[-1:], "*")


cdef Py_ssize_t row_of(str word, const uint32_t* keys, int64_t n_keys) except -2:
    """Return the word's place among the ascending keys, or -1. Hashes spread evenly, so two guesses come close."""
    cdef list keep_alive = []
    cdef int64_t key = fingerprint_of(encoded(word, keep_alive)) >> 32
    cdef int64_t row = key * n_keys >> 32
    row = min(max(row + (key - keys[row]) * n_keys // (<int64_t>1 << 32), 0), n_keys - 1)
    while row > 0 and keys[row] > key:
        row -= 1
    while row < n_keys - 1 and keys[row] < key:
        row += 1
    return row if keys[row] == key else -1


cdef Py_ssize_t stand_in_row(str word, const uint32_t* keys, int64_t n_keys) except -1:
    return max(row_of(stand_in(word), keys, n_keys), 0)


cdef int mark_name(str spelling, str word, bint is_known, uint8_t* facts) except -1:
    """Add what a spelling's capitals say to the facts of the word in lower case."""
    cdef uint8_t likeliest = facts[CLASSES], usual_case = facts[USUAL_CASE]
    cdef bint is_name
    if not (likeliest <= ADJECTIVE or VERB <= likeliest <= VERB_ING) or spelling == word:
        return 0
    if spelling[1:] == word[1:]:
        facts[MAY_BE_NAME] = not (likeliest == ADJECTIVE and usual_case == CAPITALISED)
        is_name = not is_known
    else:  # unless it is only shouted
        is_name = not (is_known and usual_case != CAPITALS and len(spelling) > LONGEST_ACRONYM and spelling.isupper())
    if is_name:
        facts[NOUN_SHARE] = 255
        memset(facts + CLASSES, NAME, N_CHOICES)
    return 0


def look_up(list spellings, list words, const uint32_t[::1] keys, const uint8_t[:, ::1] lexicon, uint8_t[:, ::1] facts):
    """Write the facts that an English lexicon has. keys: (n_keys,), ascending. lexicon: (n_keys, MAY_BE_NAME)."""
    cdef Py_ssize_t form, row, n_keys = keys.shape[0]
    cdef bint is_known
    cdef str word
    for form in range(facts.shape[0]):
        word = words[form]
        if "’" in word:
            word = word.replace("’", "'")
        row = row_of(word, &keys[0], n_keys)
        is_known = row >= 0
        if not is_known:
            row = stand_in_row(word, &keys[0], n_keys)
        memcpy(&facts[form, 0], &lexicon[row, 0], MAY_BE_NAME)
        if not is_known and word.endswith("'s"):  # it has the classes of its ending, and the other facts of its owner
            row = row_of(word[:-2], &keys[0], n_keys)
            if row < 0:
                row = stand_in_row(word[:-2], &keys[0], n_keys)
            memcpy(&facts[form, NOUN_SHARE], &lexicon[row, NOUN_SHARE], MAY_BE_NAME - NOUN_SHARE)
        mark_name(spellings[form], words[form], is_known, &facts[form, 0])
