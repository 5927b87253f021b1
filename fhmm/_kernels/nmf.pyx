"""Coordinate descent for Euclidean NMF. Rows of topics are padded with zeros to a multiple of 8.

A row's coordinates must be updated one after another, but rows are independent. So a tile of rows is transposed,
and each lane of a vector works on a row of its own. No BLAS is called, so its threads cannot change the bits.
"""

from libc.math cimport fabsf
from libc.stdint cimport int32_t, int64_t, uintptr_t
from libc.string cimport memcpy, memset

from fhmm._kernels.simd cimport (
    LANES, add, first, flush_denormals, lanes, larger, load, multiply_add, restore_denormals, spread, store, sum_across,
)
from fhmm._kernels.simd_math cimport transpose
from fhmm._kernels.factor_rows cimport MOST_LANES, SET, Entries, Line, entries_of, line_of, multiply_line


cdef enum:
    TILE = 64
    # Sums in flight at once: enough to hide the latency of a multiply-add.
    CHAINS = 8

TILE_ROWS = TILE
SCRATCH_ROWS = 4 * TILE + 2
# A topic whose other factor is shorter than the root of this is left as it is: its optimum would overflow.
cdef double LEAST_SQUARED_LENGTH = 1e-20


cdef struct Problem:
    # Coordinate k's optimum is max(0, target[k] inverse[k] + couplings[k] . row).
    const float* couplings
    const float* inverse
    Py_ssize_t n_topics
    Py_ssize_t width
    # Each has TILE x width floats. The first two hold rows, the last two are transposed.
    float* rows
    float* targets
    float* tile
    float* tile_targets


cdef Problem problem_of(const float[:, ::1] couplings, float[:, ::1] scratch):
    """``couplings`` is as ``couple`` left it. ``scratch`` is (SCRATCH_ROWS, width), with room to align its start."""
    cdef Py_ssize_t n_topics = couplings.shape[0] - 1, width = couplings.shape[1], size = TILE * width
    cdef float* rows = &scratch[0, 0] + (-<uintptr_t>&scratch[0, 0] & 63) // sizeof(float)
    return Problem(
        &couplings[0, 0], &couplings[n_topics, 0], n_topics, width, rows, rows + size, rows + 2 * size, rows + 3 * size
    )


def couple(const double[:, :] upper, double[:, ::1] gram, float[:, ::1] couplings):
    """Mirror the upper triangle of a Gram matrix into ``gram`` (n_topics, n_topics), and pose its least squares.

    ``couplings`` (n_topics + 1, width) gets each coordinate's couplings, and below them the inverse diagonal.
    """
    cdef Py_ssize_t topic, other, n_topics = gram.shape[0]
    cdef double inverse
    with nogil:
        for topic in range(n_topics):
            inverse = 1 / upper[topic, topic] if upper[topic, topic] > LEAST_SQUARED_LENGTH else 0
            for other in range(n_topics):
                gram[topic, other] = upper[min(topic, other), max(topic, other)]
                couplings[topic, other] = <float>(-inverse * gram[topic, other])
            couplings[topic, topic] = inverse == 0
            couplings[n_topics, topic] = <float>inverse


def sum_of_squares(const float[::1] values):
    cdef Py_ssize_t entry
    cdef double total = 0
    with nogil:
        for entry in range(values.shape[0]):
            total += <double>values[entry] * values[entry]
    return total


cdef void transposed(const float* source, float* target, Py_ssize_t n_rows, Py_ssize_t n_columns) noexcept nogil:
    cdef lanes[MOST_LANES] square
    cdef Py_ssize_t row, column, lane
    for row in range(n_rows // LANES):
        for column in range(n_columns // LANES):
            for lane in range(LANES):
                square[lane] = load(source + (row * LANES + lane) * n_columns + column * LANES)
            transpose(square)
            for lane in range(LANES):
                store(target + (column * LANES + lane) * n_rows + row * LANES, square[lane])


cdef void sweep(Problem problem) noexcept nogil:
    """Set each coordinate of the tile's rows in turn to its optimum."""
    cdef lanes[CHAINS] sums
    cdef lanes coupling
    cdef Py_ssize_t topic, other, chain, part, row
    for part in range(TILE // (CHAINS * LANES)):
        row = part * CHAINS * LANES
        for topic in range(problem.n_topics):
            coupling = spread(problem.inverse[topic])
            for chain in range(CHAINS):
                sums[chain] = multiply_add(
                    load(problem.tile_targets + topic * TILE + row + chain * LANES), coupling, spread(0)
                )
            for other in range(problem.n_topics):
                coupling = spread(problem.couplings[topic * problem.width + other])
                for chain in range(CHAINS):
                    sums[chain] = multiply_add(
                        load(problem.tile + other * TILE + row + chain * LANES), coupling, sums[chain]
                    )
            for chain in range(CHAINS):
                store(problem.tile + topic * TILE + row + chain * LANES, larger(sums[chain], spread(0)))


cdef inline const float* whole_tile(
    const float* rows, Py_ssize_t n_rows, float* spare, Py_ssize_t width
) noexcept nogil:
    """Return the rows, in a copy filled up with zeros if they are fewer than a tile."""
    if n_rows == TILE:
        return rows
    if rows != spare:
        memcpy(spare, rows, n_rows * width * sizeof(float))
    memset(spare + n_rows * width, 0, (TILE - n_rows) * width * sizeof(float))
    return spare


cdef void improve(
    Problem problem, const float* rows, const float* targets, float* improved, Py_ssize_t n_rows
) noexcept nogil:
    """Sweep once over at most a tile of rows. ``improved`` may be ``rows`` or ``targets``."""
    transposed(whole_tile(rows, n_rows, problem.rows, problem.width), problem.tile, TILE, problem.width)
    transposed(whole_tile(targets, n_rows, problem.targets, problem.width), problem.tile_targets, TILE, problem.width)
    sweep(problem)
    transposed(problem.tile, improved if n_rows == TILE else problem.rows, problem.width, TILE)
    if n_rows < TILE:
        memcpy(improved, problem.rows, n_rows * problem.width * sizeof(float))


cdef void add_products(const float* rows, Py_ssize_t n_rows, Py_ssize_t width, double* gram) noexcept nogil:
    """Add the rows' outer products to the upper triangle of ``gram``, and to some entries below it."""
    cdef lanes[CHAINS] sums
    cdef float[CHAINS * MOST_LANES] block
    cdef lanes part
    cdef Py_ssize_t band, topic, other, row, chain, lane
    for band in range(width // CHAINS):
        topic = other = band * CHAINS
        while other < width:
            for chain in range(CHAINS):
                sums[chain] = spread(0)
            for row in range(n_rows):
                part = load(rows + row * width + other)
                for chain in range(CHAINS):
                    sums[chain] = multiply_add(spread(rows[row * width + topic + chain]), part, sums[chain])
            for chain in range(CHAINS):
                store(block + chain * LANES, sums[chain])
            for chain in range(CHAINS):
                for lane in range(LANES):
                    gram[(topic + chain) * width + other + lane] += block[chain * LANES + lane]
            other += LANES


cdef void project(
    Problem problem, Entries entries, const int64_t* offsets, Py_ssize_t n_rows, const float* topics
) noexcept nogil:
    """Set the targets to the documents times the topics, and those of a tile's other rows to zeros."""
    cdef Line line
    cdef Py_ssize_t row, width = problem.width
    for row in range(n_rows):
        line = line_of(entries, offsets[row], offsets[row + 1])
        multiply_line(SET, line, topics, width, problem.targets + row * width, True)
    whole_tile(problem.targets, n_rows, problem.targets, width)


def update_documents(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] values,
    const float[:, ::1] topics,
    const float[:, ::1] couplings,
    float[:, ::1] loads,
    double[:, ::1] gram,
    float[:, ::1] scratch,
):
    """Sweep once over W, ``loads`` (n_documents, width). Add W'W to ``gram``.

    ``gram`` has one more row, for the column sums of W.
    """
    cdef Problem problem = problem_of(couplings, scratch)
    cdef Entries entries = entries_of(words, values)
    cdef Py_ssize_t start = 0, n_rows, topic, part
    cdef lanes total
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        while start < loads.shape[0]:
            n_rows = min(loads.shape[0] - start, <Py_ssize_t>TILE)
            project(problem, entries, &offsets[start], n_rows, &topics[0, 0])
            improve(problem, &loads[start, 0], problem.targets, &loads[start, 0], n_rows)
            add_products(&loads[start, 0], n_rows, problem.width, &gram[0, 0])
            for topic in range(problem.n_topics):
                total = spread(0)
                for part in range(TILE // LANES):
                    total = add(total, load(problem.tile + topic * TILE + part * LANES))
                gram[problem.width, topic] += first(sum_across(total))
            start += n_rows
        restore_denormals(saved)


def update_topics(
    const float[:, ::1] topics,
    const float[:, ::1] couplings,
    float[:, ::1] statistics,
    double[:, ::1] gram,
    float[:, ::1] scratch,
):
    """Sweep once over H', ``topics``, into ``statistics``, which held X'W. Add HH' to ``gram``; return <H', X'W>."""
    cdef Problem problem = problem_of(couplings, scratch)
    cdef Py_ssize_t start = 0, n_rows, topic, part, place
    cdef double overlap = 0
    cdef lanes total
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        while start < topics.shape[0]:
            n_rows = min(topics.shape[0] - start, <Py_ssize_t>TILE)
            improve(problem, &topics[start, 0], &statistics[start, 0], &statistics[start, 0], n_rows)
            add_products(&statistics[start, 0], n_rows, problem.width, &gram[0, 0])
            for topic in range(problem.n_topics):
                total = spread(0)
                for part in range(TILE // LANES):
                    place = topic * TILE + part * LANES
                    total = multiply_add(load(problem.tile + place), load(problem.tile_targets + place), total)
                overlap += first(sum_across(total))
            start += n_rows
        restore_denormals(saved)
    return overlap


def add_gram(const float[:, ::1] rows, double[:, ::1] gram):
    """Add the rows' outer products to the upper triangle of ``gram``, and to some entries below it."""
    cdef Py_ssize_t start = 0
    with nogil:
        while start < rows.shape[0]:
            add_products(&rows[start, 0], min(rows.shape[0] - start, <Py_ssize_t>TILE), rows.shape[1], &gram[0, 0])
            start += TILE


cdef Py_ssize_t collect_settled(Problem problem, float* loads, bint* pending, float tol) noexcept nogil:
    """Copy out the pending rows, strike off those that hardly moved, and return how many are left."""
    cdef Py_ssize_t row, topic, n_pending = 0
    cdef float moved, total, value
    transposed(problem.tile, problem.rows, problem.width, TILE)
    for row in range(TILE):
        if pending[row]:
            moved = total = 0
            for topic in range(row * problem.width, (row + 1) * problem.width):
                value = problem.rows[topic]
                moved += fabsf(value - loads[topic])
                total += value
                loads[topic] = value
            pending[row] = moved > tol * total
            n_pending += pending[row]
    return n_pending


def solve(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] values,
    const float[:, ::1] topics,
    const float[:, ::1] couplings,
    float[:, ::1] loads,
    int n_sweeps,
    float tol,
    float[:, ::1] scratch,
):
    """Sweep over each row of ``loads`` until it moves by ``tol`` of its sum or less, whatever the other rows do."""
    cdef Problem problem = problem_of(couplings, scratch)
    cdef Entries entries = entries_of(words, values)
    cdef Py_ssize_t start = 0, n_rows, row, _turn
    cdef bint[TILE] pending
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        while start < loads.shape[0]:
            n_rows = min(loads.shape[0] - start, <Py_ssize_t>TILE)
            project(problem, entries, &offsets[start], n_rows, &topics[0, 0])
            transposed(problem.targets, problem.tile_targets, TILE, problem.width)
            transposed(
                whole_tile(&loads[start, 0], n_rows, problem.rows, problem.width), problem.tile, TILE, problem.width
            )
            for row in range(TILE):
                pending[row] = row < n_rows
            for _turn in range(n_sweeps):
                sweep(problem)
                if not collect_settled(problem, &loads[start, 0], pending, tol):
                    break
            start += n_rows
        restore_denormals(saved)
