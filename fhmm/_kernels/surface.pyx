"""What a text shows at its gaps whatever its words mean: its structure, its style, and each gap's position.

``edges`` (n_gaps + 2,) is the first word of each unit, and then n_words. No unit is empty.
"""

from libc.math cimport log1pf, logf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

cdef extern from "Python.h":
    Py_UCS4 PyUnicode_ReadChar(object text, Py_ssize_t index) except? <Py_UCS4>-1

cdef enum:
    WORD_GAP = 0
    PARAGRAPH_GAP = 2
    # Past these numbers of words, a greater distance or length tells nothing more.
    FAR = 1000
    LONG = 8000
    USUAL_PARAGRAPH = 60
    LONG_PARAGRAPH = 500
    OPENING = 5  # words
    # Punctuation counts within this many characters of a unit's last word.
    MARK_REACH = 6
    N_MARKS = 5
    MOST_COLUMNS = 64


def measure(
    const int64_t[::1] edges,
    const int64_t[::1] content_starts,
    const uint8_t[::1] gap_kinds,
    const int32_t[::1] forms,
    const uint8_t[::1] shapes,
    const int32_t[::1] speakers,
    float[:, ::1] out,
):
    """Fill the columns 0 to 9, 12, 13, 15 and 16 of the structure clue's ``out`` (n_gaps, n), for n_gaps >= 1.

    ``shapes`` (n_spellings,) is 1 for a capitalised spelling and 2 for a number.
    """
    cdef Py_ssize_t n_gaps = out.shape[0], gap, word, first, end, n_paragraphs = 0, n_capitals, n_numbers
    cdef int64_t n_words = edges[n_gaps + 1]
    cdef float length = log1pf(edges[1]), content = log1pf(content_starts[1]), whole = log1pf(min(n_words, LONG))
    with nogil:
        for gap in range(n_gaps):
            n_paragraphs += gap_kinds[edges[gap + 1]] == PARAGRAPH_GAP
        for gap in range(n_gaps):
            first, end = edges[gap + 1], edges[gap + 2]
            out[gap, 0], out[gap, 2] = length, content
            length, content = log1pf(end - first), log1pf(content_starts[gap + 2] - content_starts[gap + 1])
            out[gap, 1], out[gap, 3] = length, content
            out[gap, 4], out[gap, 5], out[gap, 6] = log1pf(min(first, FAR)), log1pf(min(n_words - first, FAR)), whole
            out[gap, 7] = gap_kinds[first] == PARAGRAPH_GAP
            out[gap, 8] = sqrtf(<float>n_paragraphs / n_gaps)
            out[gap, 9] = gap_kinds[first] == WORD_GAP
            out[gap, 12], out[gap, 13] = speakers[gap] != speakers[gap + 1], speakers[n_gaps] >= 0
            # Any word has a capital at the start of a sentence.
            n_capitals, n_numbers = 0, shapes[forms[first]] >> 1
            for word in range(first + 1, end):
                n_capitals += shapes[forms[word]] & 1
                n_numbers += shapes[forms[word]] >> 1
            out[gap, 15], out[gap, 16] = <float>n_capitals / (end - first), <float>n_numbers / (end - first)


def find_marks(
    text,
    const int64_t[:, :] spans,
    const int64_t[::1] gaps,
    const int64_t[::1] offsets,
    const uint8_t[::1] kinds,
    float[:, :] out,
):
    """Set ``out[gap, kind]`` (n_gaps, 5) to 1 for each mark soon after the word before a gap, and before its offset.

    ``kinds`` has a bit for each kind that a code point belongs to; those past its end belong to none.
    """
    cdef Py_ssize_t gap, start, offset, kind
    cdef uint32_t character, found
    for gap in range(out.shape[0]):
        found, start = 0, spans[gaps[gap] - 1, 1]
        for offset in range(start, min(offsets[gap], start + MARK_REACH)):
            character = PyUnicode_ReadChar(text, offset)
            if character < kinds.shape[0]:
                found |= kinds[character]
        for kind in range(N_MARKS):
            out[gap, kind] = found >> kind & 1


def count_function_words(
    const int32_t[::1] terms,
    const int32_t[::1] forms,
    const int64_t[::1] edges,
    int32_t[:, ::1] space,
    float[:, ::1] out,
):
    """Count in each unit the commonest spellings of stop words, each use as (2 + its uses in all) ** -0.5.

    Only spellings used twice count, and the first numbered wins a tie. ``out`` (n_units, n) is zeros, with n below
    MOST_COLUMNS, and so is ``space`` (2, n_spellings).
    """
    cdef Py_ssize_t n_columns = out.shape[1], n_chosen = 0, unit, word, form, place
    cdef int32_t chosen[MOST_COLUMNS]
    cdef float weights[MOST_COLUMNS]
    with nogil:
        for word in range(forms.shape[0]):
            space[0, forms[word]] += terms[word] < 0
        for form in range(space.shape[1]):
            if space[0, form] > 1:
                place = n_chosen
                while place > 0 and space[0, chosen[place - 1]] < space[0, form]:
                    chosen[place] = chosen[place - 1]
                    place -= 1
                chosen[place] = <int32_t>form
                n_chosen += n_chosen < n_columns
        # The other spellings add nothing to the first column, which saves a branch.
        weights[0] = 0
        for place in range(n_chosen):
            space[1, chosen[place]] = <int32_t>place + 1
            weights[place + 1] = 1 / sqrtf(space[0, chosen[place]] + <float>2)
        for unit in range(out.shape[0]):
            for word in range(edges[unit], edges[unit + 1]):
                place = space[1, forms[word]]
                out[unit, place - (place > 0)] += weights[place]


def measure_pace(const int64_t[::1] edges, const int64_t[:, :, ::1] windows, float[:, :] out):
    """Fill ``out`` (n_gaps, 2 n_windows): the log of the words a unit in each window before a gap, then in each after.

    ``windows`` is (n_windows, 2, n_gaps), from ``units.find_windows``.
    """
    cdef Py_ssize_t gap, side, window, bound, n_windows = windows.shape[0]
    with nogil:
        for gap in range(out.shape[0]):
            for side in range(2):
                for window in range(n_windows):
                    bound = windows[window, side, gap]
                    out[gap, side * n_windows + window] = logf(<float>(edges[bound] - edges[gap + 1]) / (bound - gap - 1))


cdef inline float paragraphs_in(Py_ssize_t n_words) noexcept nogil:
    return logf(<float>min(n_words, <Py_ssize_t>LONG_PARAGRAPH) / <float>USUAL_PARAGRAPH)


def place_gaps(const int64_t[::1] edges, const uint8_t[::1] gap_kinds, const int32_t[::1] speakers, float[:, ::1] out):
    """Fill the position clue's ``out`` (n_gaps, 10), which is zeros.

    Its last two columns are the distances to other *breaks*, new paragraphs or speakers, if the text has any.
    """
    cdef Py_ssize_t n_gaps = out.shape[0], gap, other, word, n_words = edges[n_gaps + 1], last = -1
    cdef float share, whole = logf(n_words), unit = logf(<float>n_words / (n_gaps + 1))
    cdef bint is_break
    with nogil:
        for gap in range(n_gaps):
            word = edges[gap + 1]
            share = <float>word / n_words
            out[gap, 0], out[gap, 1] = share, 4 * share * (n_words - word) / n_words
            out[gap, 2], out[gap, 3] = sqrtf(share), sqrtf(<float>(n_words - word) / n_words)
            out[gap, 4], out[gap, 5], out[gap, 6], out[gap, 7] = log1pf(word), log1pf(n_words - word), whole, unit
        for gap in range(n_gaps + 1):  # the end of the text closes the last paragraph
            if gap < n_gaps:
                is_break = gap_kinds[edges[gap + 1]] == PARAGRAPH_GAP or speakers[gap] != speakers[gap + 1]
            else:
                is_break = last >= 0
            if is_break:
                for other in range(last + 1, min(gap + 1, n_gaps)):
                    out[other, 8] = paragraphs_in(edges[other + 1] - edges[last + 1])
                for other in range(max(last, 0), gap):
                    out[other, 9] = paragraphs_in(edges[gap + 1] - edges[other + 1])
                last = gap


def find_in_openings(const int32_t[::1] rows, const int32_t[::1] forms, const int64_t[::1] gaps, float[:, ::1] out):
    """Fill the zeros ``out`` (n_gaps, 2): whether a spelling with a row is among the first words, and the very first."""
    cdef Py_ssize_t gap, word
    for gap in range(gaps.shape[0]):
        out[gap, 1] = rows[forms[gaps[gap]]] >= 0
        for word in range(gaps[gap], min(gaps[gap] + OPENING, forms.shape[0])):
            if rows[forms[word]] >= 0:
                out[gap, 0] = 1
