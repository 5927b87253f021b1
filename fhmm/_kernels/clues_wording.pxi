# How the units on either side of a gap are worded.

from libc.math cimport sqrtf
from libc.stdint cimport int8_t, int16_t, int32_t
from libc.string cimport memset

cdef enum:
    N_PLACES = 4


cdef class Wording(Task):
    """A unit's vector is ``step`` times the sum of three things. ``rows`` (n_spellings,) is -1 for a word without one.

    - Its words' rows of ``anywhere`` (n_rows, n), over the root of their number.
    - The rows of ``placed`` (4, n_common, n) for its first, second, third and last word.
    - The row of ``paired`` (n_pairs, n) for each pair of adjacent words, where ``pair_rows`` has one and not -1. A pair
      that ends at place p, counted from 0, weighs sqrt(2 / (p + 3)): a sentence announces a topic in its first words.
    """

    cdef const int32_t[::1] rows
    cdef const int8_t[:, ::1] anywhere, paired
    cdef const int8_t[:, :, ::1] placed
    cdef const int16_t[:, ::1] pair_rows
    cdef float step

    def __init__(self, rows, anywhere, placed, paired, pair_rows, step):
        self.rows, self.anywhere, self.placed = rows, anywhere, placed
        self.paired, self.pair_rows, self.step = paired, pair_rows, step

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Py_ssize_t n_columns = self.anywhere.shape[1], n_common = self.pair_rows.shape[0], word, unit, column
        cdef int32_t* rows = <int32_t*>text.space(text.n_words, sizeof(int32_t))
        cdef int32_t* pairs = <int32_t*>text.space(text.n_words, sizeof(int32_t))
        cdef float* vector = <float*>text.space(n_columns, sizeof(float))
        cdef bint is_pair
        for word in range(text.n_words):
            rows[word] = self.rows[text.forms[word]]
        for word in range(1, text.n_words):  # without a branch, so that the cache misses overlap
            is_pair = (<size_t>rows[word - 1] < <size_t>n_common) & (<size_t>rows[word] < <size_t>n_common)
            pairs[word] = self.pair_rows[rows[word - 1] * is_pair, rows[word] * is_pair] | (is_pair - 1)
        for unit in range(text.n_units):
            memset(vector, 0, n_columns * sizeof(float))
            word = text.edges[unit]
            self.add_unit(rows + word, pairs + word, text.edges[unit + 1] - word, vector)
            for column in range(n_columns):
                if unit < text.n_gaps:
                    out[unit, column] = vector[column]
                if unit > 0:
                    out[unit - 1, n_columns + column] = vector[column]
        return 0

    cdef void add_unit(
        self, const int32_t* rows, const int32_t* pairs, Py_ssize_t n_words, float* vector
    ) noexcept nogil:
        cdef Py_ssize_t n_columns = self.anywhere.shape[1], word, place
        cdef float weight = self.step / sqrtf(n_words)
        for word in range(n_words):
            if rows[word] >= 0:
                add_row(vector, &self.anywhere[rows[word], 0], weight, n_columns)
        for place in range(N_PLACES):
            word = place if place < N_PLACES - 1 else n_words - 1
            if word < n_words and 0 <= rows[word] < self.placed.shape[1]:
                add_row(vector, &self.placed[place, rows[word], 0], self.step, n_columns)
        for word in range(1, n_words):
            if pairs[word] >= 0:
                add_row(vector, &self.paired[pairs[word], 0], self.step * sqrtf(<float>2 / (word + 3)), n_columns)
