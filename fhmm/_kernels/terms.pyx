"""From spellings to terms. Plain ASCII words are settled here, and the rest go back to the analyzer's own rules."""

from cpython.unicode cimport PyUnicode_DecodeLatin1, PyUnicode_GetLength
from libc.stdint cimport uint8_t

from fhmm._kernels.fingerprints cimport Word, encoded

cdef enum:
    LONGEST = 64  # characters of a word that is lowered here
    SHORTEST = 3  # letters of a word that is surely no function form


def folded(list spellings not None, fold):
    """Return each spelling in lower case if it is ASCII, and ``fold(spelling)`` if not."""
    cdef list words = [], keep_alive = []
    cdef char lowered[LONGEST]
    cdef Py_ssize_t index, n_capitals
    cdef bint is_capital
    cdef Word word
    for spelling in spellings:
        word, n_capitals = encoded(spelling, keep_alive), 0
        if word.size != PyUnicode_GetLength(spelling) or word.size > LONGEST:
            words.append(fold(spelling))
            continue
        for index in range(word.size):
            is_capital = <uint8_t>(word.bytes[index] - c"A") < 26
            lowered[index] = word.bytes[index] + 32 * is_capital
            n_capitals += is_capital
        words.append(PyUnicode_DecodeLatin1(lowered, word.size, NULL) if n_capitals else spelling)
    return words


cdef bint is_all_letters(text, list keep_alive) except -1:
    cdef Word word = encoded(text, keep_alive)
    cdef Py_ssize_t index
    for index in range(word.size):
        if <uint8_t>(word.bytes[index] - c"a") >= 26:
            return text.isalpha()
    return True


def of_words(list words not None, frozenset stop_words not None, Py_ssize_t longest, counted_part, to_terms):
    """Return the term of each folded word, or None.

    A word of letters alone, from three up to ``longest``, counts unless it is a stop word. Of any other,
    ``counted_part(word)`` counts, unless it is None. ``to_terms`` gets the list of those that count.
    """
    cdef list terms = [], counted = [], keep_alive = []
    cdef Py_ssize_t index, n_placed = 0
    for word in words:
        if word in stop_words:
            word = None
        elif not (SHORTEST <= PyUnicode_GetLength(word) <= longest and is_all_letters(word, keep_alive)):
            word = counted_part(word)
        terms.append(word)
        if word is not None:
            counted.append(word)
    counted = to_terms(counted)
    for index in range(len(terms)):
        if terms[index] is not None:
            terms[index] = counted[n_placed]
            n_placed += 1
    return terms
