"""Bayesian lexical cohesion: every way of cutting a text, summed, under eight priors at once (one in each lane)."""

from libc.math cimport logf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from fhmm._kernels.simd cimport (
    LANES, add, flush_denormals, lanes, larger, load, multiply, multiply_add, restore_denormals, spread, store,
    subtract,
)

cdef enum:
    # A row holds one number for each prior, in one vector or in several. Compilers leave such short loops scalar.
    ROW = 8


cdef union Bits:
    float number
    int32_t integer


cdef inline float exp_of_negative(float x) noexcept nogil:
    """exp(x) for -80 <= x <= 0, to about six digits. A branch or a double in here would stop it from vectorising."""
    cdef float power = x * <float>1.442695041
    cdef int32_t whole = <int32_t>(power - <float>0.5)
    cdef float rest = power - whole
    cdef Bits scale
    scale.integer = (whole + 127) << 23
    return scale.number * (
        <float>1 + rest * (<float>0.69314697 + rest * (<float>0.24022120 + rest * (
            <float>0.05550713 + rest * (<float>0.00967554 + rest * <float>0.00132765))))
    )


cdef inline float log_of_positive(float x) noexcept nogil:
    """log(x) for a normal x > 0, to about six digits, in operations that vectorise."""
    cdef Bits bits
    bits.number = x
    cdef int32_t whole = (bits.integer - 0x3F3504F3) >> 23
    bits.integer -= whole * 0x800000
    cdef float ratio = (bits.number - <float>1) / (bits.number + <float>1)
    cdef float square = ratio * ratio
    return whole * <float>0.69314718 + ratio * (
        <float>2 + square * (<float>0.66666667 + square * (<float>0.4 + square * <float>0.2857143))
    )


cdef inline void add_difference(float* total, const float* plus, const float* minus) noexcept nogil:
    cdef Py_ssize_t part, at
    for part in range(ROW // LANES):
        at = part * LANES
        store(total + at, add(load(total + at), subtract(load(plus + at), load(minus + at))))


cdef inline void fill_ramp(float* rows, Py_ssize_t n_rows, const float* slopes) noexcept nogil:
    """Row n becomes 1 + n slopes."""
    cdef Py_ssize_t part, row
    for part in range(ROW // LANES):
        for row in range(n_rows):
            store(rows + row * ROW + part * LANES, multiply_add(spread(row), load(slopes + part * LANES), spread(1)))


cdef inline void log_sum(float* terms, Py_ssize_t n_terms, float* result) noexcept nogil:
    """The log of the sum of exp(terms) for each prior; the terms become their shares of that sum."""
    cdef float totals[ROW]
    cdef lanes value
    cdef Py_ssize_t term, part, lane
    cdef float* column
    for part in range(ROW // LANES):
        column = terms + part * LANES
        value = load(column)
        for term in range(n_terms):
            value = larger(value, load(column + term * ROW))
        for term in range(n_terms):
            store(column + term * ROW, larger(subtract(load(column + term * ROW), value), spread(-60)))
        store(result + part * LANES, value)
    for term in range(n_terms * ROW):
        terms[term] = exp_of_negative(terms[term])
    for part in range(ROW // LANES):
        column, value = terms + part * LANES, spread(0)
        for term in range(n_terms):
            value = add(value, load(column + term * ROW))
        store(totals + part * LANES, value)
    for lane in range(ROW):
        result[lane] += logf(totals[lane])
        totals[lane] = 1 / totals[lane]
    for part in range(ROW // LANES):
        column, value = terms + part * LANES, load(totals + part * LANES)
        for term in range(n_terms):
            store(column + term * ROW, multiply(load(column + term * ROW), value))


def find_reach(const int64_t[::1] unit_starts, Py_ssize_t max_units, Py_ssize_t max_tokens, int64_t[::1] reach):
    """Fill ``reach`` (n_units,) with the first unit that may share a segment with each; return the segments' number."""
    cdef Py_ssize_t unit, first = 0, n_segments = 0
    with nogil:
        for unit in range(reach.shape[0]):
            while first < unit and (
                unit - first >= max_units or unit_starts[unit + 1] - unit_starts[first] > max_tokens
            ):
                first += 1
            reach[unit] = first
            n_segments += unit - first + 1
    return n_segments


def boundary_posteriors(
    const int32_t[::1] terms,
    const int64_t[::1] unit_starts,
    const int64_t[::1] term_counts,
    const int64_t[::1] reach,
    const float[:, ::1] prior,
    const float[::1] prior_mass,
    const float[::1] cut_cost,
    int32_t[:, ::1] term_space,
    int32_t[:, ::1] runs,
    float[:, ::1] token_space,
    float[:, ::1] unit_space,
    float[:, ::1] lattice,
    float[:, ::1] posteriors,
    float[::1] evidence,
):
    """Fill ``posteriors`` (n_units + 1, 8), the chance that a segment starts at each unit, and ``evidence`` (8,).

    ``evidence`` is the log marginal likelihood, less that of drawing each word from its share of the prior.
    terms (n_tokens,) with n_tokens >= 1; unit_starts (n_units + 1,); term_counts (n_terms,); reach (n_units,), from
    ``find_reach``; prior (n_terms, 8); prior_mass and cut_cost (8,). Work space: term_space (3, n_terms) and unit_space
    (3 n_units + 1, 8), both zero; runs (2, n_tokens); token_space (2 n_tokens + 1, 8); lattice (n_segments, 8).
    """
    cdef Py_ssize_t n_units = reach.shape[0], n_tokens = terms.shape[0]
    cdef Py_ssize_t unit, start, first, token, term, run, slot = 0, lane, count, width, part, at
    cdef lanes total, value
    # Each term has one slot for each of its tokens. A run is its tokens in one unit, so that a word repeated all
    # through a huge unit costs no more than any other.
    cdef int32_t* first_slot = &term_space[0, 0]
    cdef int32_t* seen = &term_space[1, 0]
    cdef int32_t* n_runs = &term_space[2, 0]
    cdef int32_t* run_unit = &runs[0, 0]
    cdef int32_t* before_run = &runs[1, 0]
    # A word seen `count` times in a segment is (count + prior) / prior times as likely as at first;
    # repeat[first_slot[term] + count] is the log of that.
    cdef float* repeat = &token_space[0, 0]
    cdef float* dilution = &token_space[n_tokens, 0]  # by the length of a segment
    cdef float* cohesion = &unit_space[0, 0]  # of the segment from each start to the current unit
    cdef float* gained = &unit_space[n_units, 0]  # by the current unit, from the words of each earlier one
    cdef float* forward = &unit_space[2 * n_units, 0]
    cdef float* shares = &lattice[0, 0]
    cdef float* result = &posteriors[0, 0]
    cdef float* row
    cdef float* fewer
    cdef float running[ROW]
    cdef float mass[ROW]
    cdef float cost[ROW]
    cdef unsigned saved = flush_denormals()
    with nogil:
        for lane in range(ROW):
            mass[lane] = 1 / prior_mass[lane]
            cost[lane] = cut_cost[lane]
            dilution[lane] = 0
        for term in range(term_counts.shape[0]):
            first_slot[term] = <int32_t>slot
            for lane in range(ROW):
                running[lane] = 1 / prior[term, lane]
            fill_ramp(repeat + slot * ROW, term_counts[term], running)
            slot += term_counts[term]
        fill_ramp(dilution + ROW, n_tokens, mass)
        for slot in range(n_tokens * ROW):
            repeat[slot] = log_of_positive(repeat[slot])
        for slot in range(ROW, (n_tokens + 1) * ROW):
            dilution[slot] = log_of_positive(dilution[slot])
        for token in range(n_tokens):
            add_difference(dilution + (token + 1) * ROW, dilution + token * ROW, dilution)  # its first row is 0

        for unit in range(n_units):
            first = reach[unit]
            width = unit - first + 1
            memset(gained + first * ROW, 0, width * sizeof(running))
            for token in range(unit_starts[unit], unit_starts[unit + 1]):
                term = terms[token]
                slot = first_slot[term]
                count = seen[term]
                fewer = repeat + slot * ROW
                run = slot + n_runs[term] - 1
                while run >= slot and run_unit[run] >= first:
                    row = repeat + (slot + count - before_run[run]) * ROW
                    add_difference(gained + run_unit[run] * ROW, row, fewer)
                    fewer = row
                    run -= 1
                run = slot + n_runs[term]
                if run == slot or run_unit[run - 1] != unit:
                    run_unit[run], before_run[run] = <int32_t>unit, <int32_t>count
                    n_runs[term] += 1
                seen[term] += 1
            for part in range(ROW // LANES):
                total = spread(0)
                for start in range(unit, first - 1, -1):
                    at = start * ROW + part * LANES
                    total = add(total, load(gained + at))
                    value = add(load(cohesion + at), total)
                    store(cohesion + at, value)
                    row = dilution + (unit_starts[unit + 1] - unit_starts[start]) * ROW + part * LANES
                    value = subtract(value, add(load(row), load(cost + part * LANES)))
                    store(shares + (at - first * ROW), add(value, load(forward + at)))
            log_sum(shares, width, forward + (unit + 1) * ROW)
            shares += width * ROW

        # Each end of a segment hands its posterior back to the starts, by the shares kept above.
        memset(result, 0, n_units * sizeof(running))
        for lane in range(ROW):
            result[n_units * ROW + lane] = 1
            evidence[lane] = forward[n_units * ROW + lane]
        for unit in range(n_units - 1, -1, -1):
            first = reach[unit]
            shares -= (unit - first + 1) * ROW
            for part in range(ROW // LANES):
                total = load(result + (unit + 1) * ROW + part * LANES)
                for start in range(first, unit + 1):
                    at = start * ROW + part * LANES
                    store(result + at, multiply_add(total, load(shares + (at - first * ROW)), load(result + at)))
    restore_denormals(saved)
