"""Vectors of a typed memoryview: ``at(view, row, topic)`` is ``view[row, topic : topic + LANES]``."""

from fhmm._kernels.simd cimport lanes, load, store


cdef extern from * nogil:
    """
    #if defined(__GNUC__)
    #define fhmm_one_address(row) ((float *)__builtin_assume_aligned(row, sizeof(float)))
    #else
    #define fhmm_one_address(row) ((float *)(row))
    #endif
    """
    # Keeps a row's address in one register. gcc would add the view's start and the row's offset at each access,
    # which takes Intel's processors an extra operation.
    float* one_address "fhmm_one_address"(const float* row)


cdef inline float* row_at(const float[:, ::1] view, Py_ssize_t row) noexcept nogil:
    return one_address(&view[row, 0])


cdef inline lanes at(const float[:, ::1] view, Py_ssize_t row, Py_ssize_t topic) noexcept nogil:
    return load(row_at(view, row) + topic)


cdef inline void put(float[:, ::1] view, Py_ssize_t row, Py_ssize_t topic, lanes x) noexcept nogil:
    store(row_at(view, row) + topic, x)
