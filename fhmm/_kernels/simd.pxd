"""Vectors of floats, as wide as the build allows, and work on rows whose width 8 divides."""

from libc.stdint cimport int8_t, int32_t
from libc.string cimport memcpy


cdef extern from "simd.h" nogil:
    ctypedef struct lanes "simd_lanes":
        pass
    enum: LANES "SIMD_LANES"

    lanes load "simd_load"(const float* address)
    lanes load_bytes "simd_load_bytes"(const int8_t* address)
    void store "simd_store"(float* address, lanes x)
    lanes spread "simd_spread"(float x)
    float first "simd_first"(lanes x)
    lanes add "simd_add"(lanes x, lanes y)
    lanes subtract "simd_subtract"(lanes x, lanes y)
    lanes multiply "simd_multiply"(lanes x, lanes y)
    lanes multiply_add "simd_multiply_add"(lanes x, lanes y, lanes z)
    lanes larger "simd_larger"(lanes x, lanes y)
    # Both put their result in every lane.
    lanes sum_across "simd_sum_across"(lanes x)
    lanes largest_across "simd_largest_across"(lanes x)
    # The power of two that brings a total to between 2^60 and 2^61.
    lanes rescaler "simd_rescaler"(lanes total)

    void prefetch "simd_prefetch"(const void* address)
    unsigned flush_denormals "simd_flush_denormals"()
    void restore_denormals "simd_restore_denormals"(unsigned saved)


cdef struct Sum:
    # Terms go to two partial sums in turn, since an addition takes longer than the rest of the work on a vector.
    lanes older
    lanes newer


cdef inline Sum empty_sum() noexcept nogil:
    cdef Sum total
    total.older = total.newer = spread(0)
    return total


cdef inline Sum plus(Sum total, lanes x) noexcept nogil:
    total.older, total.newer = total.newer, add(total.older, x)
    return total


cdef inline Sum plus_product(Sum total, lanes x, lanes y) noexcept nogil:
    total.older, total.newer = total.newer, multiply_add(x, y, total.older)
    return total


cdef inline lanes total_of(Sum total) noexcept nogil:
    return sum_across(add(total.older, total.newer))


cdef inline void add_product(float* address, lanes x, lanes y) noexcept nogil:
    store(address, multiply_add(x, y, load(address)))


cdef inline int32_t exponent_of(float power_of_two) noexcept nogil:
    cdef int32_t bits = 0
    memcpy(&bits, &power_of_two, 4)
    return (bits >> 23) - 127


cdef inline lanes row_sum(const float* row, Py_ssize_t width) noexcept nogil:
    cdef Sum total = plus(empty_sum(), load(row + width - LANES))
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width - LANES by LANES:
        total = plus(total, load(row + topic))
    return total_of(total)


cdef inline void scale_row(const float* source, lanes factor, float* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        store(row + topic, multiply(load(source + topic), factor))


cdef inline void prefetch_row(const float* row, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t topic
    for topic from 0 <= topic < size by 16:
        prefetch(row + topic)
