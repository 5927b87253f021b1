"""Products of a sparse document with a words x topics table, for as many words at once as a vector has lanes.

The words of a group share each load of the document's own row, and their sums do not wait for one another.
"""

from libc.stdint cimport int32_t

from fhmm._kernels.chain_lanes cimport LANES, add, lanes, load, multiply, multiply_add, prefetch, spread, store
from fhmm._kernels.factor_lanes cimport leading_ones, transpose


cdef enum:
    MOST_LANES = 8


cdef struct Entries:
    const int32_t* words
    const float* values
    Py_ssize_t size


cdef struct Group:
    # Where each word's row starts in a table.
    Py_ssize_t rows[MOST_LANES]
    float weights[MOST_LANES]


cdef inline void read_group(
    Group* group, Entries entries, Py_ssize_t entry, Py_ssize_t end, Py_ssize_t width
) noexcept nogil:
    """Take the entries from ``entry`` on. Lanes past the document's ``end`` get weight 0."""
    cdef Py_ssize_t lane
    if entry + LANES <= entries.size:
        for lane in range(LANES):
            group.rows[lane] = entries.words[entry + lane] * width
        store(group.weights, multiply(load(entries.values + entry), leading_ones(end - entry)))
    else:
        for lane in range(LANES):
            group.rows[lane] = entries.words[min(entry + lane, end - 1)] * width
            group.weights[lane] = entries.values[entry + lane] if entry + lane < end else 0


cdef inline void prefetch_group(const float* table, Entries entries, Py_ssize_t entry, Py_ssize_t width) noexcept nogil:
    """Ask for the first cache lines of a later group's rows."""
    cdef Py_ssize_t lane
    cdef const float* row
    if entry + LANES <= entries.size:
        for lane in range(LANES):
            row = table + entries.words[entry + lane] * width
            prefetch(row)
            if width > 24:
                prefetch(row + 16)
                prefetch(row + 32)
                prefetch(row + 48)


cdef inline lanes dot_rows(const Group* group, const float* table, const float* row, Py_ssize_t width) noexcept nogil:
    """Return each word's row of the table times ``row``, a word in each lane."""
    cdef lanes[MOST_LANES] sums
    cdef lanes part
    cdef Py_ssize_t lane, topic
    for lane in range(LANES):
        sums[lane] = spread(0)
    topic = 0
    while topic < width:
        part = load(row + topic)
        for lane in range(LANES):
            sums[lane] = multiply_add(load(table + topic + group.rows[lane]), part, sums[lane])
        topic += LANES
    transpose(sums)
    for lane in range(1, LANES):
        sums[0] = add(sums[0], sums[lane])
    return sums[0]


cdef inline void gather_rows(const Group* group, const float* table, float* row, Py_ssize_t width) noexcept nogil:
    """Add the words' weighted rows of the table to ``row``."""
    cdef lanes[MOST_LANES] weights
    cdef lanes total
    cdef Py_ssize_t lane, topic
    for lane in range(LANES):
        weights[lane] = spread(group.weights[lane])
    topic = 0
    while topic < width:
        total = load(row + topic)
        for lane in range(LANES):
            total = multiply_add(load(table + topic + group.rows[lane]), weights[lane], total)
        store(row + topic, total)
        topic += LANES


cdef inline void scatter_rows(const Group* group, float* table, const float* row, Py_ssize_t width) noexcept nogil:
    """Add ``row``, weighted, to each word's row of the table."""
    cdef lanes[MOST_LANES] weights
    cdef lanes part
    cdef float* target
    cdef Py_ssize_t lane, topic
    for lane in range(LANES):
        weights[lane] = spread(group.weights[lane])
    topic = 0
    while topic < width:
        part = load(row + topic)
        for lane in range(LANES):
            target = table + topic + group.rows[lane]
            store(target, multiply_add(part, weights[lane], load(target)))
        topic += LANES
