"""What the HMM's kernels share: vectors of floats, and the meaning of ids and gap kinds."""

from libc.stdint cimport int32_t


cdef extern from "chain_lanes.h" nogil:
    ctypedef struct lanes "chain_lanes":
        pass
    enum: LANES "CHAIN_LANES"

    lanes load "chain_load"(const float* address)
    void store "chain_store"(float* address, lanes x)
    lanes spread "chain_spread"(float x)
    float first "chain_first"(lanes x)
    lanes add "chain_add"(lanes x, lanes y)
    lanes subtract "chain_subtract"(lanes x, lanes y)
    lanes multiply "chain_multiply"(lanes x, lanes y)
    lanes multiply_add "chain_multiply_add"(lanes x, lanes y, lanes z)
    lanes larger "chain_larger"(lanes x, lanes y)
    # Both put their result in every lane.
    lanes sum_across "chain_sum_across"(lanes x)
    lanes largest_across "chain_largest_across"(lanes x)
    # The power of two that brings a total to between 2^60 and 2^61.
    lanes rescaler "chain_rescaler"(lanes total)

    void prefetch "chain_prefetch"(const void* address)
    unsigned flush_denormals "chain_flush_denormals"()
    void restore_denormals "chain_restore_denormals"(unsigned saved)


cdef enum:
    # The kind of the gap between two documents, at which the chain always forgets.
    DOCUMENT_GAP = 3
    N_KINDS = 4
    # How many tokens ahead a word's row is fetched.
    LOOKAHEAD = 8


cdef inline Py_ssize_t row_of(int32_t word) noexcept nogil:
    """Row 0 of a table stands for every word that is no evidence."""
    return <Py_ssize_t>(word | (word >> 31)) + 1


cdef inline void prefetch_row(const float* row, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t topic
    for topic from 0 <= topic < size by 16:
        prefetch(row + topic)
