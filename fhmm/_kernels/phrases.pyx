"""Looking words up, tagging names, and finding cue phrases beside gaps."""

from cpython.dict cimport PyDict_GetItem
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

cdef extern from "Python.h":
    Py_ssize_t PyUnicode_GetLength(object text) except -1
    uint32_t PyUnicode_ReadChar(object text, Py_ssize_t index)

cdef enum:
    N_TAGS = 4  # none, person, place, company
    N_SLOTS = 6  # a word speaks for the words from two before it to two after it, and for itself opening a sentence
    ROW = 24  # N_SLOTS * N_TAGS
    N_BUCKETS = 4096
    LONGEST_NAME = 8
    NEAR = 5
    FAR = 20

cdef enum:
    LOWER, CAPITALISED, CAPITALS, NUMBER, INITIAL, CALL_SIGN

cdef enum:
    OPENS, AFTER, CLOSES, BEFORE


def look_up(dict table, list words, int32_t[::1] out):
    """Fill ``out`` with each word's value in ``table``, or -1."""
    cdef Py_ssize_t index
    cdef PyObject* found
    for index in range(out.shape[0]):
        found = PyDict_GetItem(table, words[index])
        out[index] = -1 if found == NULL else <object> found


cdef inline int32_t bucket(word, Py_ssize_t start, Py_ssize_t stop, uint32_t state) noexcept:
    cdef Py_ssize_t index
    for index in range(start, stop):
        state = (state ^ PyUnicode_ReadChar(word, index)) * 16777619U
    return (state ^ (state >> 15)) % N_BUCKETS


cdef int32_t shape_of(spelling, word, Py_ssize_t length) except -1:
    """A letter is a capital if folding changed it."""
    cdef uint32_t first, last
    length = min(length, PyUnicode_GetLength(spelling))
    if length == 0:
        return LOWER
    first = PyUnicode_ReadChar(spelling, 0)
    if 48 <= first <= 57:
        return NUMBER
    if first == PyUnicode_ReadChar(word, 0):
        return LOWER
    if length == 1:
        return INITIAL
    last = PyUnicode_ReadChar(spelling, length - 1)
    if last != 46 and last == PyUnicode_ReadChar(word, length - 1):  # U.S. ends in a full stop
        return CAPITALISED
    return CALL_SIGN if length == 4 and (first == 75 or first == 87) else CAPITALS  # K or W


def describe(dict table, list spellings, list folded, int32_t[:, ::1] out):
    """Fill ``out`` (5, n_spellings): the value in ``table`` or -1, the shape, and hashes of the ends of the word.

    A possessive is described as the word without its 's.
    """
    cdef Py_ssize_t index, length
    cdef PyObject* found
    for index in range(out.shape[1]):
        word = folded[index]
        length = PyUnicode_GetLength(word)
        if length > 2 and PyUnicode_ReadChar(word, length - 2) == 39 and PyUnicode_ReadChar(word, length - 1) == 115:
            length -= 2
            word = word[:length]
        found = PyDict_GetItem(table, word)
        out[0, index] = -1 if found == NULL else <object> found
        out[1, index] = shape_of(spellings[index], word, length)
        out[2, index] = bucket(word, 0, min(length, 3), 1)
        out[3, index] = bucket(word, max(length - 3, 0), length, 2)
        out[4, index] = bucket(word, max(length - 2, 0), length, 3)


cdef inline uint8_t best_of(const float* scores, uint8_t first) noexcept nogil:
    cdef uint8_t tag, best = first
    for tag in range(first + 1, N_TAGS):
        if scores[tag] > scores[best]:
            best = tag
    return best


def tag(
    const int32_t[:, ::1] context_rows,
    const float[:, ::1] context_weights,
    const int32_t[:, ::1] affix_rows,
    const float[:, ::1] affix_weights,
    const int32_t[::1] forms,
    const uint8_t[::1] gap_kinds,
    float[:, ::1] votes,
    uint8_t[::1] tags,
):
    """Fill ``tags``. Names that touch are one name, with the tag that scores best over all its words.

    Each spelling has two rows of ``context_weights`` (n, 24) and three of ``affix_weights`` (n, 4), which add up to
    its ``votes`` (n_spellings, 24). Slot ``2 + d`` is the vote for the word ``d`` places on, within the sentence.
    """
    cdef Py_ssize_t form, word, other, column, name_start = 0, n_words = forms.shape[0]
    cdef float scores[N_TAGS]
    cdef float name_scores[N_TAGS]
    cdef bint is_name
    scores[:] = [0, 0, 0, 0]
    name_scores[:] = [0, 0, 0, 0]
    with nogil:
        for form in range(votes.shape[0]):
            for column in range(ROW):
                votes[form, column] = (
                    context_weights[context_rows[0, form], column] + context_weights[context_rows[1, form], column]
                )
            for other in range(3):
                for column in range(N_TAGS):
                    votes[form, 2 * N_TAGS + column] += affix_weights[affix_rows[other, form], column]
        for word in range(n_words + 1):
            is_name = False
            if word < n_words:
                for column in range(N_TAGS):
                    scores[column] = votes[forms[word], 2 * N_TAGS + column]
                if word == 0 or gap_kinds[word]:
                    add(scores, &votes[forms[word], 5 * N_TAGS])
                else:
                    add(scores, &votes[forms[word - 1], 3 * N_TAGS])
                    if word > 1 and not gap_kinds[word - 1]:
                        add(scores, &votes[forms[word - 2], 4 * N_TAGS])
                if word + 1 < n_words and not gap_kinds[word + 1]:
                    add(scores, &votes[forms[word + 1], N_TAGS])
                    if word + 2 < n_words and not gap_kinds[word + 2]:
                        add(scores, &votes[forms[word + 2], 0])
                is_name = max(scores[1], scores[2], scores[3]) > scores[0]
            if name_start < word and (not is_name or gap_kinds[word]):
                for other in range(name_start, word):
                    tags[other] = best_of(name_scores, 1)
                name_start = word
            if is_name:
                for column in range(N_TAGS):
                    name_scores[column] = scores[column] + (name_scores[column] if name_start < word else 0)
            elif word < n_words:
                tags[word] = 0
                name_start = word + 1


cdef inline void add(float* scores, const float* votes) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(N_TAGS):
        scores[column] += votes[column]


def mark_phrases(
    const int32_t[::1] forms,
    const int32_t[::1] symbols,
    const uint8_t[::1] tags,
    const uint8_t[::1] gap_kinds,
    const int64_t[::1] gaps,
    const int32_t[::1] first_rule,
    const int32_t[:, ::1] rules,
    const int32_t[::1] elements,
    Py_ssize_t n_classes,
    float[:, ::1] out,
):
    """Set ``out[gap, column]`` to 1 wherever a rule's phrase stands in the rule's place beside a gap.

    A rule is (start, stop, place, column), and its phrase ``elements[start:stop]``. An element below ``n_classes``
    matches a run of words with that tag, any other a word whose form has that symbol. The rules that begin with
    element ``e`` run from ``first_rule[e]`` to ``first_rule[e + 1]``.
    """
    cdef Py_ssize_t word, end, limit, rule, entry, gap, way, n_passed = 0
    cdef Py_ssize_t n_words = forms.shape[0], n_gaps = gaps.shape[0]
    cdef int32_t opening, element, place
    with nogil:
        for word in range(n_words):
            if n_passed < n_gaps and gaps[n_passed] == word:
                n_passed += 1
            for way in range(2):
                opening = tags[word] if way else symbols[forms[word]]
                if opening <= 0 or (way and word and tags[word - 1] == opening and not gap_kinds[word]):
                    continue
                for rule in range(first_rule[opening], first_rule[opening + 1]):
                    end = word
                    for entry in range(rules[rule, 0], rules[rule, 1]):
                        element = elements[entry]
                        if end == n_words or element != (tags[end] if element < n_classes else symbols[forms[end]]):
                            end = -1
                            break
                        limit = min(end + (LONGEST_NAME if element < n_classes else 1), n_words)
                        end += 1
                        while end < limit and tags[end] == element and not gap_kinds[end]:
                            end += 1
                    if end < 0:
                        continue
                    place = rules[rule, 2]
                    if place == OPENS or place == AFTER:
                        gap = n_passed - 1
                        limit = FAR if place == AFTER else 1
                        while gap >= 0 and word - gaps[gap] < limit:
                            out[gap, rules[rule, 3]] = 1
                            gap -= 1
                            limit = min(limit, NEAR)
                    else:
                        gap = n_passed
                        while gap < n_gaps and gaps[gap] < end:
                            gap += 1
                        limit = FAR if place == BEFORE else 1
                        while gap < n_gaps and gaps[gap] - end < limit:
                            out[gap, rules[rule, 3]] = 1
                            gap += 1
                            limit = min(limit, NEAR)
