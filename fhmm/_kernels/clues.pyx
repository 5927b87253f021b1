"""The built-in clues, all worked out in one call that does not hold the GIL.

A ``Task`` holds what one clue needs besides the ``Text``, and fills that clue's columns. The tasks are in the files
that the last lines include.
"""

from libc.float cimport FLT_MAX
from libc.math cimport fabsf, logf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc

cdef enum:
    MOST_BLOCKS = 16  # of work space, for one task


cdef class Text:
    """A reading's arrays. It has a gap, and no unit is empty. One thread at a time may use it."""

    cdef const int32_t[::1] forms, terms, vocabulary_ids, speakers
    cdef const uint8_t[::1] gap_kinds
    cdef const int64_t[::1] edges  # (n_units + 1,) each unit's first word, so gap g is before word edges[g + 1]
    cdef const int32_t[::1] tokens  # the terms of the content words
    cdef const int64_t[::1] starts  # (n_units + 1,) each unit's first token
    cdef const int64_t[::1] counts  # (n_stems,)
    # (n_windows, 2, n_gaps): gap g compares the units windows[w, 0, g] to g with the units g + 1 to
    # windows[w, 1, g] - 1. Neither bound ever descends.
    cdef const int64_t[:, :, ::1] windows
    cdef Py_ssize_t n_words, n_tokens, n_stems, n_units, n_gaps, n_windows, n_blocks
    cdef void* blocks[MOST_BLOCKS]

    def __init__(self, reading, windows):
        self.forms, self.terms, self.vocabulary_ids = reading.forms, reading.terms, reading.vocabulary_ids
        self.speakers, self.gap_kinds, self.edges = reading.speakers, reading.gap_kinds, reading.edges
        self.tokens, self.starts, self.counts = reading.content
        self.windows, self.n_windows = windows, len(windows)
        self.n_words, self.n_tokens, self.n_stems = self.forms.shape[0], self.tokens.shape[0], self.counts.shape[0]
        self.n_units, self.n_gaps = self.edges.shape[0] - 1, self.edges.shape[0] - 2

    def __dealloc__(self):
        self.free_space()

    cdef void* space(self, Py_ssize_t count, size_t size, bint is_zeros=False) except NULL nogil:
        """Return work space that lasts until the task ends."""
        cdef void* block = NULL
        if self.n_blocks < MOST_BLOCKS:
            block = calloc(max(count, 1), size) if is_zeros else malloc(max(count, 1) * size)
        if block == NULL:
            with gil:
                raise MemoryError
        self.blocks[self.n_blocks] = block
        self.n_blocks += 1
        return block

    cdef void* zeros(self, Py_ssize_t count, size_t size) except NULL nogil:
        return self.space(count, size, True)

    cdef void free_space(self) noexcept nogil:
        while self.n_blocks:
            self.n_blocks -= 1
            free(self.blocks[self.n_blocks])


cdef class Task:
    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        """Fill the zeros ``out`` (n_gaps, n_features)."""
        return 0


cdef struct Job:
    void* task
    Py_ssize_t first, end


def fill(Text text not None, list tasks not None, float[:, ::1] out):
    """Run each ``(task, first_column, end_column)`` on its columns of ``out``, which are zeros.

    Return whether all of ``out`` (n_gaps, n_features) is finite.
    """
    cdef Py_ssize_t n_tasks = len(tasks), index, gap, n_finite = 0
    cdef Job* jobs = <Job*>malloc(max(n_tasks, 1) * sizeof(Job))
    cdef Task task
    if jobs == NULL:
        raise MemoryError
    try:
        for index in range(n_tasks):
            task, jobs[index].first, jobs[index].end = tasks[index]
            jobs[index].task = <void*>task
        with nogil:
            for index in range(n_tasks):
                (<Task>jobs[index].task).fill(text, out[:, jobs[index].first:jobs[index].end])
                text.free_space()
            for gap in range(out.shape[0]):
                for index in range(out.shape[1]):
                    n_finite += fabsf(out[gap, index]) <= FLT_MAX
    finally:
        free(jobs)
    return n_finite == out.shape[0] * out.shape[1]


cdef inline float bounded_logit(float probability) noexcept nogil:
    """Log-odds that level off before rounding error takes over, scaled to about -2 to 2."""
    return logf((probability + <float>1e-4) / (<float>1.001 - probability)) / 4


include "clues_cohesion.pxi"
include "clues_cosines.pxi"
include "clues_recurrence.pxi"
include "clues_surface.pxi"
include "clues_wording.pxi"
