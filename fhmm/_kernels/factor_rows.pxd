"""Products of a sparse line (a document or a word) with a table that has a row for each of its entries.

The line's own row stays in registers, a panel of up to eight vectors at a time. Every function here is inlined, so a
constant argument takes its tests out of the loops.
"""

from libc.stdint cimport int32_t

from fhmm._kernels.simd cimport LANES, lanes, load, multiply_add, prefetch_row, spread, store
from fhmm._kernels.simd_math cimport sums_of


cdef enum:
    MOST_LANES = 8
    PANEL = 8
    LEAD = 16


cdef enum Product:
    SET  # row = values . table
    ADD  # row += values . table
    SCATTER  # table += values x row


cdef struct Entries:
    # Each entry's row of the table.
    const int32_t* keys
    const float* values
    Py_ssize_t size


cdef struct Line:
    Py_ssize_t size
    # How many entries ahead a row is fetched. That many past the end can be read.
    Py_ssize_t lead
    const int32_t* keys
    const float* values


cdef inline Entries entries_of(const int32_t[::1] keys, const float[::1] values) noexcept:
    return Entries(&keys[0], &values[0], keys.shape[0]) if keys.shape[0] else Entries(NULL, NULL, 0)


cdef inline Line line_of(Entries entries, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t lead = min(entries.size - end, <Py_ssize_t>LEAD)
    return Line(end - start, lead, entries.keys + start, entries.values + start)


cdef inline void multiply_panel(
    Product product, Line line, float* table, Py_ssize_t width, float* row, Py_ssize_t n_vectors, bint cold
) noexcept nogil:
    cdef lanes[PANEL] own
    cdef lanes value
    cdef float* other
    cdef Py_ssize_t entry, vector
    for vector in range(n_vectors):
        own[vector] = spread(0) if product == SET else load(row + vector * LANES)
    for entry in range(line.size):
        if cold:
            prefetch_row(table + line.keys[entry + line.lead] * width, n_vectors * LANES)
        value = spread(line.values[entry])
        other = table + line.keys[entry] * width
        for vector in range(n_vectors):
            if product == SCATTER:
                store(other + vector * LANES, multiply_add(value, own[vector], load(other + vector * LANES)))
            else:
                own[vector] = multiply_add(value, load(other + vector * LANES), own[vector])
    if product != SCATTER:
        for vector in range(n_vectors):
            store(row + vector * LANES, own[vector])


cdef inline void multiply_line(
    Product product, Line line, const float* table, Py_ssize_t width, const float* row, bint cold
) noexcept nogil:
    """Each sum takes its terms in the order of the entries, so gathering and scattering give the same bits."""
    cdef Py_ssize_t n_vectors, left = width // LANES
    cdef float* rows = <float*>table
    cdef float* own = <float*>row
    while left:
        n_vectors = left if left <= PANEL else min(left // 2, <Py_ssize_t>PANEL)
        if n_vectors == 8:
            multiply_panel(product, line, rows, width, own, 8, cold)
        elif n_vectors == 7:
            multiply_panel(product, line, rows, width, own, 7, cold)
        elif n_vectors == 6:
            multiply_panel(product, line, rows, width, own, 6, cold)
        elif n_vectors == 5:
            multiply_panel(product, line, rows, width, own, 5, cold)
        elif n_vectors == 4:
            multiply_panel(product, line, rows, width, own, 4, cold)
        elif n_vectors == 3:
            multiply_panel(product, line, rows, width, own, 3, cold)
        elif n_vectors == 2:
            multiply_panel(product, line, rows, width, own, 2, cold)
        else:
            multiply_panel(product, line, rows, width, own, 1, cold)
        rows += n_vectors * LANES
        own += n_vectors * LANES
        left -= n_vectors


cdef inline lanes dot_rows(
    const int32_t* keys, const float* table, Py_ssize_t width, const float* row
) noexcept nogil:
    """Return the rows of as many keys as there are lanes, each times ``row``. They share each load of it."""
    cdef lanes[MOST_LANES] sums
    cdef lanes part
    cdef Py_ssize_t lane, topic
    for lane in range(LANES):
        sums[lane] = spread(0)
    for topic from 0 <= topic < width by LANES:
        part = load(row + topic)
        for lane in range(LANES):
            sums[lane] = multiply_add(load(table + keys[lane] * width + topic), part, sums[lane])
    return sums_of(sums)
