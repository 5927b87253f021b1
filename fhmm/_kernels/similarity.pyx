"""How alike the text on the two sides of each gap is.

``windows`` is (n_windows, 2, n_gaps): gap g compares the units windows[w, 0, g] to g with the units g + 1 to
windows[w, 1, g] - 1. Neither bound ever descends. ``out`` is (n_gaps, n_windows).
"""

from libc.math cimport sqrt, sqrtf
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t
from libc.string cimport memset

from fhmm._kernels.simd cimport prefetch

cdef enum:
    CACHE_LINE = 64
    # How many items ahead a row is fetched.
    LOOKAHEAD = 12
    N_PLACES = 4


cdef inline void add_row(float* total, const int8_t* row, float weight, Py_ssize_t n_columns) noexcept nogil:
    """In groups of eight, since a compiler's own loop starts at 32 columns, and the wording has 24."""
    cdef Py_ssize_t first, column
    cdef float group[8]
    for first from 0 <= first < n_columns - 7 by 8:
        for column in range(8):
            group[column] = row[first + column]
        for column in range(8):
            total[first + column] += weight * group[column]
    for column in range(n_columns // 8 * 8, n_columns):
        total[column] += weight * row[column]


def add_rows(
    const int8_t[:, ::1] table,
    const int32_t[::1] rows,
    const float[::1] weights,
    const int32_t[::1] items,
    const int64_t[::1] unit_starts,
    float[:, ::1] out,
    float[::1] unit_weights,
):
    """Add to ``out[unit]`` the row ``table[rows[item]] * weights[item]`` of each of its items, and sum their weights.

    A negative row is none. The table has at least one column.
    """
    cdef Py_ssize_t unit, position, line, n_columns = table.shape[1]
    cdef int32_t item, ahead
    with nogil:
        for unit in range(out.shape[0]):
            unit_weights[unit] = 0
            for position in range(unit_starts[unit], unit_starts[unit + 1]):
                ahead = rows[items[min(position + LOOKAHEAD, items.shape[0] - 1)]]
                if ahead >= 0:
                    for line in range((n_columns - 1) // CACHE_LINE + 2):
                        prefetch(&table[ahead, min(line * CACHE_LINE, n_columns - 1)])
                item = items[position]
                if rows[item] >= 0:
                    add_row(&out[unit, 0], &table[rows[item], 0], weights[item], n_columns)
                    unit_weights[unit] += weights[item]


def word_units(
    const int8_t[:, ::1] anywhere,
    const int8_t[:, :, ::1] placed,
    const int32_t[::1] rows,
    const int64_t[::1] edges,
    float step,
    float[:, ::1] out,
):
    """Fill ``out`` (n_units, n), which is zeros, with each unit's vector of wording; no unit is empty.

    That is ``step`` times: its words' rows of ``anywhere`` (n_rows, n), over the root of their number, and the rows of
    ``placed`` (4, n_common, n) for its first, second, third and last word. ``rows`` (n_words,) is -1 for no row.
    """
    cdef Py_ssize_t unit, word, place, n_columns = anywhere.shape[1]
    cdef float weight
    with nogil:
        for unit in range(out.shape[0]):
            weight = step / sqrtf(edges[unit + 1] - edges[unit])
            for word in range(edges[unit], edges[unit + 1]):
                if rows[word] >= 0:
                    add_row(&out[unit, 0], &anywhere[rows[word], 0], weight, n_columns)
            for place in range(N_PLACES):
                word = edges[unit] + place if place < N_PLACES - 1 else edges[unit + 1] - 1
                if word < edges[unit + 1] and 0 <= rows[word] < placed.shape[1]:
                    add_row(&out[unit, 0], &placed[place, rows[word], 0], step, n_columns)


def add_word_pairs(
    const int8_t[:, ::1] paired,
    const int16_t[:, ::1] pair_rows,
    const int32_t[::1] rows,
    const int64_t[::1] edges,
    float step,
    float[:, ::1] out,
):
    """Add to ``out`` (n_units, n) ``step`` times the row of ``paired`` (n_pairs, n) for each pair of adjacent words.

    ``pair_rows`` (n_common, n_common) has -1 for no row. A pair that ends at place p of its unit, counted from 0,
    weighs sqrt(2 / (p + 3)), since a sentence announces a topic in its first words.
    """
    cdef Py_ssize_t unit, word, row, n_common = pair_rows.shape[0]
    with nogil:
        for unit in range(out.shape[0]):
            for word in range(edges[unit] + 1, edges[unit + 1]):
                if 0 <= rows[word - 1] < n_common and 0 <= rows[word] < n_common:
                    row = pair_rows[rows[word - 1], rows[word]]
                    if row >= 0:
                        add_row(
                            &out[unit, 0],
                            &paired[row, 0],
                            step * sqrtf(<float>2 / (word - edges[unit] + 3)),
                            paired.shape[1],
                        )


def vector_cosines(
    const float[:, ::1] vectors,
    const float[::1] weights,
    const int64_t[:, :, ::1] windows,
    float[:, ::1] running,
    float[:, :] out,
):
    """The cosine between the summed ``vectors`` (n_units, n) of two windows. ``running`` is (n_units + 2, n) space.

    Unless ``weights`` (n_units,) is None, each unit first loses its share, by weight, of the sum of all the vectors.
    """
    cdef Py_ssize_t n_units = vectors.shape[0], n_columns = vectors.shape[1], unit, window, gap, column
    cdef bint is_centred = weights is not None
    cdef float* total = &running[n_units + 1, 0]
    cdef float total_weight = 0, share = 0
    cdef const float* first
    cdef const float* middle
    cdef const float* last
    cdef float before, after, product, before_square, after_square
    with nogil:
        memset(&running[0, 0], 0, n_columns * sizeof(float))
        memset(total, 0, n_columns * sizeof(float))
        for unit in range(n_units if is_centred else 0):
            total_weight += weights[unit]
            for column in range(n_columns):
                total[column] += vectors[unit, column]
        for unit in range(n_units):
            if total_weight > 0:
                share = weights[unit] / total_weight
            for column in range(n_columns):
                running[unit + 1, column] = vectors[unit, column] - share * total[column]
        # A loop of its own, so that a large running sum cannot be reassociated into the difference above.
        for unit in range(n_units):
            for column in range(n_columns):
                running[unit + 1, column] += running[unit, column]
        for gap in range(windows.shape[2]):
            for window in range(windows.shape[0]):
                first = &running[windows[window, 0, gap], 0]
                middle = &running[gap + 1, 0]
                last = &running[windows[window, 1, gap], 0]
                product = before_square = after_square = 0
                for column in range(n_columns):
                    before = middle[column] - first[column]
                    after = last[column] - middle[column]
                    product += before * after
                    before_square += before * before
                    after_square += after * after
                out[gap, window] = product / (sqrtf(before_square) * sqrtf(after_square) + <float>1e-6)


cdef struct Sides:
    int32_t* counts  # two for each term: before the gap, and after it
    const int32_t* weights
    int64_t product
    int64_t square[2]


cdef inline void move(Sides* sides, int32_t term, int side, int change) noexcept nogil:
    """Add one occurrence to a side, or take one away. Whole numbers keep the running sums exact."""
    cdef int32_t* counts = sides.counts + 2 * <Py_ssize_t>term
    cdef int64_t weight = sides.weights[term]
    sides.product += weight * change * counts[1 - side]
    sides.square[side] += weight * (2 * <int64_t>change * counts[side] + 1)
    counts[side] += change


def term_cosines(
    const int32_t[::1] terms,
    const int64_t[::1] unit_starts,
    const int32_t[::1] squared_weights,
    const int64_t[:, :, ::1] windows,
    int32_t[::1] counts,
    float[:, :] out,
):
    """The cosine between the weighted term counts of two windows. ``counts`` is (2 n_terms,) space, n_terms >= 1."""
    cdef Py_ssize_t window, gap, first, middle, last
    cdef Sides sides
    sides.counts = &counts[0]
    sides.weights = &squared_weights[0]
    with nogil:
        for window in range(windows.shape[0]):
            memset(sides.counts, 0, counts.shape[0] * sizeof(int32_t))
            sides.product = sides.square[0] = sides.square[1] = 0
            first = middle = last = 0
            for gap in range(windows.shape[2]):
                while last < unit_starts[windows[window, 1, gap]]:
                    move(&sides, terms[last], 1, 1)
                    last += 1
                while middle < unit_starts[gap + 1]:
                    move(&sides, terms[middle], 1, -1)
                    move(&sides, terms[middle], 0, 1)
                    middle += 1
                while first < unit_starts[windows[window, 0, gap]]:
                    move(&sides, terms[first], 0, -1)
                    first += 1
                out[gap, window] = <float>(sides.product / (sqrt(<double>sides.square[0] * sides.square[1]) + 1e-9))
