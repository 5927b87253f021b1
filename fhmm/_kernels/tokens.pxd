"""How the HMM's kernels read a run of tokens, and fetch what later tokens will need."""

from libc.stdint cimport int32_t, uint8_t, uintptr_t

from fhmm._kernels.simd cimport prefetch


cdef enum:
    # The kind of the gap between two documents, at which the chain always forgets.
    DOCUMENT_GAP = 3
    LONGEST_LOOKAHEAD = 8


cdef inline Py_ssize_t lookahead(Py_ssize_t width) noexcept nogil:
    """How many tokens ahead a row is fetched. Long rows that came sooner would crowd the level 1 cache."""
    return LONGEST_LOOKAHEAD if width <= 64 else 3


cdef inline Py_ssize_t row_of(int32_t word) noexcept nogil:
    """Row 0 of a table stands for every word that is no evidence."""
    return <Py_ssize_t>(word | (word >> 31)) + 1


cdef inline void prefetch_start(const float* row, Py_ssize_t width) noexcept nogil:
    """Fetch the start of a row, which need not exist. The rest of a long one follows by itself."""
    cdef Py_ssize_t topic
    for topic from 0 <= topic < min(width, <Py_ssize_t>256) by 16:
        prefetch(<void*>(<uintptr_t>row + topic * sizeof(float)))


cdef inline void prefetch_word(
    const float[:, ::1] table, const int32_t[::1] ids, Py_ssize_t token, Py_ssize_t width
) noexcept nogil:
    """Fetch the table's row for a later token."""
    if token + lookahead(width) < ids.shape[0]:
        prefetch_start(&table[row_of(ids[token + lookahead(width)]), 0], width)


cdef inline void prefetch_earlier(const float* row, Py_ssize_t width) noexcept nogil:
    """Fetch a row further back. The address is worked out as an integer, since it may lie before the array."""
    cdef Py_ssize_t topic
    for topic from width > topic >= 0 by 16:
        prefetch(<void*>(<uintptr_t>(row + topic) - lookahead(width) * width * sizeof(float)))


cdef inline void prefetch_tokens(
    const int32_t[::1] ids, const uint8_t[::1] kinds, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Blocks are taken last first and read first token first, which the processor does not foresee."""
    cdef Py_ssize_t token
    for token from start <= token < min(stop, start + 512) by 16:
        prefetch(&ids[token])
        prefetch(&kinds[token])
