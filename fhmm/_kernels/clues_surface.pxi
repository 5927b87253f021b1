# What a text shows at its gaps, whatever its content words mean.

from libc.math cimport log1pf, logf, sqrtf
from libc.stdint cimport int32_t, uint8_t

cdef enum:
    WORD_GAP = 0
    PARAGRAPH_GAP = 2
    N_MARKS = 5
    # The rest are numbers of words. Past the first two, a greater distance or length tells nothing more.
    FAR = 1000
    LONG = 8000
    USUAL_PARAGRAPH = 60
    LONG_PARAGRAPH = 500
    OPENING = 5


cdef class Structure(Task):
    """``shapes`` (n_spellings,) is 1 for a capitalised spelling and 2 for a number. The others are (n_gaps,): a bit for
    each kind of mark before the gap, whether a heading follows it, and the feature for its pause.
    """

    cdef const uint8_t[::1] shapes, marks, headings
    cdef const float[::1] pauses

    def __init__(self, shapes, marks, headings, pauses):
        self.shapes, self.marks, self.headings, self.pauses = shapes, marks, headings, pauses

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Py_ssize_t gap, word, first, end, kind, n_paragraphs = 0, n_headings = 0, n_capitals, n_numbers
        cdef float length = log1pf(text.edges[1]), content = log1pf(text.starts[1])
        cdef float whole = log1pf(min(text.n_words, <Py_ssize_t>LONG))
        for gap in range(text.n_gaps):
            n_paragraphs += text.gap_kinds[text.edges[gap + 1]] == PARAGRAPH_GAP
            n_headings += self.headings[gap]
        for gap in range(text.n_gaps):
            first, end = text.edges[gap + 1], text.edges[gap + 2]
            out[gap, 0], out[gap, 2] = length, content
            length, content = log1pf(end - first), log1pf(text.starts[gap + 2] - text.starts[gap + 1])
            out[gap, 1], out[gap, 3], out[gap, 6] = length, content, whole
            out[gap, 4], out[gap, 5] = log1pf(min(first, FAR)), log1pf(min(text.n_words - first, FAR))
            out[gap, 7] = text.gap_kinds[first] == PARAGRAPH_GAP
            out[gap, 8] = sqrtf(<float>n_paragraphs / text.n_gaps)
            out[gap, 9] = text.gap_kinds[first] == WORD_GAP
            out[gap, 10], out[gap, 11] = self.headings[gap], n_headings > 0
            out[gap, 12], out[gap, 13] = text.speakers[gap] != text.speakers[gap + 1], text.speakers[text.n_gaps] >= 0
            out[gap, 14] = self.pauses[gap]
            # Any word has a capital at the start of a sentence.
            n_capitals, n_numbers = 0, self.shapes[text.forms[first]] >> 1
            for word in range(first + 1, end):
                n_capitals += self.shapes[text.forms[word]] & 1
                n_numbers += self.shapes[text.forms[word]] >> 1
            out[gap, 15], out[gap, 16] = <float>n_capitals / (end - first), <float>n_numbers / (end - first)
            for kind in range(N_MARKS):
                out[gap, 17 + kind] = self.marks[gap] >> kind & 1
        return 0


cdef inline float paragraphs_in(Py_ssize_t n_words) noexcept nogil:
    return logf(<float>min(n_words, <Py_ssize_t>LONG_PARAGRAPH) / <float>USUAL_PARAGRAPH)


cdef class Position(Task):
    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        """The last two columns are the distances to other *breaks*, new paragraphs or speakers, if there are any."""
        cdef Py_ssize_t n_gaps = text.n_gaps, n_words = text.n_words, gap, other, word, last = -1
        cdef float before, after, whole = logf(n_words), unit = logf(<float>n_words / text.n_units)
        cdef bint is_break
        for gap in range(n_gaps):
            word = text.edges[gap + 1]
            before, after = <float>word / n_words, <float>(n_words - word) / n_words
            out[gap, 0], out[gap, 1], out[gap, 2], out[gap, 3] = before, 4 * before * after, sqrtf(before), sqrtf(after)
            out[gap, 4], out[gap, 5], out[gap, 6], out[gap, 7] = log1pf(word), log1pf(n_words - word), whole, unit
        for gap in range(n_gaps + 1):
            word = text.edges[gap + 1]
            if gap < n_gaps:
                is_break = text.gap_kinds[word] == PARAGRAPH_GAP or text.speakers[gap] != text.speakers[gap + 1]
            else:  # the end of the text closes the last paragraph
                is_break = last >= 0
            if is_break:
                for other in range(last + 1, min(gap + 1, n_gaps)):
                    out[other, 8] = paragraphs_in(text.edges[other + 1] - text.edges[last + 1])
                for other in range(max(last, 0), gap):
                    out[other, 9] = paragraphs_in(word - text.edges[other + 1])
                last = gap
        return 0


cdef class Openings(Task):
    """Whether a listed word is among the first after each gap, and the very first. Others have negative ``rows``."""

    cdef const int32_t[::1] rows

    def __init__(self, rows):
        self.rows = rows

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Py_ssize_t gap, first, word
        for gap in range(text.n_gaps):
            first = text.edges[gap + 1]
            out[gap, 1] = self.rows[text.forms[first]] >= 0
            for word in range(first, min(first + OPENING, text.n_words)):
                if self.rows[text.forms[word]] >= 0:
                    out[gap, 0] = 1
        return 0
