"""Bayesian lexical cohesion: every way of cutting a text, summed, under eight priors at once (one in each lane)."""

from libc.math cimport logf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from fhmm._kernels.chain_lanes cimport flush_denormals, restore_denormals

cdef enum:
    LANES = 8


cdef union Bits:
    float number
    int32_t integer


cdef inline float exp_of_negative(float x) noexcept nogil:
    """exp(x) for x <= 0, to about six digits, in operations that vectorise."""
    cdef float power = (x if x > <float>-60 else <float>-60) * <float>1.442695041
    cdef int32_t whole = <int32_t>(power - <float>0.5)
    cdef float rest = power - whole
    cdef Bits scale
    scale.integer = (whole + 127) << 23
    return scale.number * (
        1 + rest * (<float>0.69314697 + rest * (<float>0.24022120 + rest * (
            <float>0.05550713 + rest * (<float>0.00967554 + rest * <float>0.00132765))))
    )


cdef inline float log_of_positive(float x) noexcept nogil:
    """log(x) for a normal x > 0, to about six digits, in operations that vectorise."""
    cdef Bits bits
    bits.number = x
    cdef int32_t whole = (bits.integer - 0x3F3504F3) >> 23
    bits.integer -= whole * 0x800000
    cdef float ratio = (bits.number - 1) / (bits.number + 1)
    cdef float square = ratio * ratio
    return whole * <float>0.69314718 + ratio * (
        2 + square * (<float>0.66666667 + square * (<float>0.4 + square * <float>0.2857143))
    )


cdef inline void add(float* total, const float* more, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(length):
        total[index] += more[index]


cdef inline void log_sum(float* terms, Py_ssize_t n_terms, float* result) noexcept nogil:
    """The log of the sum of exp(terms) in each lane; the terms become their shares of that sum."""
    cdef float largest[LANES]
    cdef float total[LANES]
    cdef Py_ssize_t term, lane
    for lane in range(LANES):
        largest[lane] = terms[lane]
        total[lane] = 0
    for term in range(n_terms):
        for lane in range(LANES):
            largest[lane] = max(terms[term * LANES + lane], largest[lane])
    for term in range(n_terms):
        for lane in range(LANES):
            terms[term * LANES + lane] -= largest[lane]
    for term in range(n_terms * LANES):
        terms[term] = exp_of_negative(terms[term])
    for term in range(n_terms):
        for lane in range(LANES):
            total[lane] += terms[term * LANES + lane]
    for lane in range(LANES):
        result[lane] = largest[lane] + logf(total[lane])
        total[lane] = 1 / total[lane]
    for term in range(n_terms):
        for lane in range(LANES):
            terms[term * LANES + lane] *= total[lane]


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
    cdef Py_ssize_t unit, start, first, token, term, run, slot = 0, lane, count, width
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
    cdef float running[LANES]
    cdef float mass[LANES]
    cdef float cost[LANES]
    cdef unsigned saved = flush_denormals()
    with nogil:
        for lane in range(LANES):
            mass[lane] = 1 / prior_mass[lane]
            cost[lane] = cut_cost[lane]
            dilution[lane] = 0
        for term in range(term_counts.shape[0]):
            first_slot[term] = <int32_t>slot
            for lane in range(LANES):
                running[lane] = 1 / prior[term, lane]
            for count in range(term_counts[term]):
                for lane in range(LANES):
                    repeat[slot * LANES + lane] = 1 + <float>count * running[lane]
                slot += 1
        for token in range(n_tokens):
            for lane in range(LANES):
                dilution[(token + 1) * LANES + lane] = 1 + token * mass[lane]
        for slot in range(n_tokens * LANES):
            repeat[slot] = log_of_positive(repeat[slot])
        for slot in range(LANES, (n_tokens + 1) * LANES):
            dilution[slot] = log_of_positive(dilution[slot])
        for token in range(n_tokens):
            add(dilution + (token + 1) * LANES, dilution + token * LANES, LANES)

        for unit in range(n_units):
            first = reach[unit]
            width = unit - first + 1
            memset(gained + first * LANES, 0, width * sizeof(running))
            for token in range(unit_starts[unit], unit_starts[unit + 1]):
                term = terms[token]
                slot = first_slot[term]
                count = seen[term]
                fewer = repeat + slot * LANES
                run = slot + n_runs[term] - 1
                while run >= slot and run_unit[run] >= first:
                    row = repeat + (slot + count - before_run[run]) * LANES
                    for lane in range(LANES):
                        running[lane] = row[lane] - fewer[lane]
                    add(gained + run_unit[run] * LANES, running, LANES)
                    fewer = row
                    run -= 1
                run = slot + n_runs[term]
                if run == slot or run_unit[run - 1] != unit:
                    run_unit[run], before_run[run] = <int32_t>unit, <int32_t>count
                    n_runs[term] += 1
                seen[term] += 1
            memset(running, 0, sizeof(running))
            for start in range(unit, first - 1, -1):
                add(running, gained + start * LANES, LANES)
                add(cohesion + start * LANES, running, LANES)
                row = dilution + (unit_starts[unit + 1] - unit_starts[start]) * LANES
                for lane in range(LANES):
                    shares[(start - first) * LANES + lane] = (
                        forward[start * LANES + lane] + cohesion[start * LANES + lane] - row[lane] - cost[lane]
                    )
            log_sum(shares, width, forward + (unit + 1) * LANES)
            shares += width * LANES

        # Each end of a segment hands its posterior back to the starts, by the shares kept above.
        memset(result, 0, n_units * sizeof(running))
        for lane in range(LANES):
            result[n_units * LANES + lane] = 1
            evidence[lane] = forward[n_units * LANES + lane]
        for unit in range(n_units - 1, -1, -1):
            first = reach[unit]
            shares -= (unit - first + 1) * LANES
            memcpy(running, result + (unit + 1) * LANES, sizeof(running))
            for start in range(first, unit + 1):
                for lane in range(LANES):
                    result[start * LANES + lane] += running[lane] * shares[(start - first) * LANES + lane]
    restore_denormals(saved)
