# Bayesian lexical cohesion: every way of cutting a text, summed, under eight priors at once (one in each lane).

from libc.math cimport INFINITY, sqrtf, tanhf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from fhmm._kernels.simd cimport (
    LANES, add, flush_denormals, lanes, larger, load, multiply_add, restore_denormals, spread, store,
    subtract,
)
from fhmm._kernels.simd_math cimport divide, exponential, logarithm

cdef enum:
    # A row holds one number for each prior, in one vector or in several. Compilers leave such short loops scalar.
    ROW = 8


cdef inline void add_difference(float* total, const float* plus, const float* minus) noexcept nogil:
    cdef Py_ssize_t part, at
    for part in range(ROW // LANES):
        at = part * LANES
        store(total + at, add(load(total + at), subtract(load(plus + at), load(minus + at))))


cdef inline void fill_log_ramp(float* rows, Py_ssize_t n_rows, const float* steps) noexcept nogil:
    """Row n becomes log(1 + n / steps)."""
    cdef Py_ssize_t part, row
    cdef lanes ratios
    for part in range(ROW // LANES if n_rows else 0):
        store(rows + part * LANES, spread(0))
        for row in range(1, n_rows):
            ratios = divide(spread(row), load(steps + part * LANES))
            store(rows + row * ROW + part * LANES, logarithm(add(ratios, spread(1))))


cdef inline lanes exponentiate(float* column, Py_ssize_t n_rows, lanes largest) noexcept nogil:
    """Turn each term into exp(term - largest), and return their sum."""
    cdef lanes total = spread(0), value
    cdef Py_ssize_t row
    for row in range(n_rows):
        value = exponential(larger(subtract(load(column + row * ROW), largest), spread(-60)))
        store(column + row * ROW, value)
        total = add(total, value)
    return total


cdef int sum_over_cuttings(
    Text text,
    const int64_t* reach,
    float* shares,
    const float* prior,
    const float* mass,
    float cut_cost,
    float* result,
    float* evidence,
) except -1 nogil:
    """Fill ``result`` (n_units + 1, 8), the chance that a segment starts at each unit, and ``evidence`` (8,).

    ``prior`` (n_stems, 8) holds each word's pseudo-count, and ``mass`` (8,) their sum over all possible words.
    ``shares`` (n_segments, 8) is space for the share of each start among the segments with one end.
    """
    cdef Py_ssize_t n_units = text.n_units, n_tokens = text.n_tokens
    cdef Py_ssize_t unit, start, first, token, term, run, slot = 0, lane, count, width, part, at
    cdef const int64_t* starts = &text.starts[0]
    cdef size_t row_size = ROW * sizeof(float)
    cdef lanes total, value, largest
    # Each term has one slot for each of its tokens. A run is its tokens in one unit, so that a word repeated all
    # through a huge unit costs no more than any other.
    cdef int32_t* first_slot = <int32_t*>text.space(text.n_stems, sizeof(int32_t))
    cdef int32_t* seen = <int32_t*>text.zeros(text.n_stems, sizeof(int32_t))
    cdef int32_t* n_runs = <int32_t*>text.zeros(text.n_stems, sizeof(int32_t))
    cdef int32_t* run_unit = <int32_t*>text.space(n_tokens, sizeof(int32_t))
    cdef int32_t* before_run = <int32_t*>text.space(n_tokens, sizeof(int32_t))
    # A word seen `count` times in a segment is (count + prior) / prior times as likely as at first;
    # repeat[first_slot[term] + count] is the log of that.
    cdef float* repeat = <float*>text.space(n_tokens, row_size)
    cdef float* dilution = <float*>text.space(n_tokens + 1, row_size)  # by the length of a segment
    cdef float* cohesion = <float*>text.zeros(n_units, row_size)  # from each start to the current unit
    cdef float* gained = <float*>text.zeros(n_units, row_size)  # by the current unit, from each earlier one
    cdef float* forward = <float*>text.zeros(n_units + 1, row_size)
    cdef float* totals = <float*>text.space(n_units, row_size)  # of the shares
    cdef float* row
    cdef float* fewer
    cdef unsigned saved = flush_denormals()
    for term in range(text.n_stems):
        first_slot[term] = <int32_t>slot
        fill_log_ramp(repeat + slot * ROW, text.counts[term], prior + term * ROW)
        slot += text.counts[term]
    memset(dilution, 0, row_size)
    fill_log_ramp(dilution + ROW, n_tokens, mass)
    for token in range(n_tokens):
        add_difference(dilution + (token + 1) * ROW, dilution + token * ROW, dilution)  # its first row is 0

    for unit in range(n_units):
        first = reach[unit]
        width = unit - first + 1
        for token in range(starts[unit], starts[unit + 1]):
            term = text.tokens[token]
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
            total, largest = spread(0), spread(-INFINITY)
            for start in range(unit, first - 1, -1):
                at = start * ROW + part * LANES
                total = add(total, load(gained + at))
                store(gained + at, spread(0))
                value = add(load(cohesion + at), total)
                store(cohesion + at, value)
                row = dilution + (starts[unit + 1] - starts[start]) * ROW + part * LANES
                value = add(subtract(value, add(load(row), spread(cut_cost))), load(forward + at))
                store(shares + (at - first * ROW), value)
                largest = larger(largest, value)
            total = exponentiate(shares + part * LANES, width, largest)
            store(totals + unit * ROW + part * LANES, total)
            store(forward + (unit + 1) * ROW + part * LANES, add(largest, logarithm(total)))
        shares += width * ROW

    # Each end of a segment hands its posterior back to the starts, by the shares kept above.
    memset(result, 0, n_units * row_size)
    for lane in range(ROW):
        result[n_units * ROW + lane] = 1
        evidence[lane] = forward[n_units * ROW + lane]
    for unit in range(n_units - 1, -1, -1):
        first = reach[unit]
        shares -= (unit - first + 1) * ROW
        for part in range(ROW // LANES):
            total = divide(load(result + (unit + 1) * ROW + part * LANES), load(totals + unit * ROW + part * LANES))
            for start in range(first, unit + 1):
                at = start * ROW + part * LANES
                store(result + at, multiply_add(total, load(shares + (at - first * ROW)), load(result + at)))
    restore_denormals(saved)
    return 0


cdef class Cohesion(Task):
    """Each prior has a ``mass`` (8,). ``shares`` (2, 8) are the parts of it that follow the text's own frequencies,
    and the ``language``'s (n_stems,). A segment costs ``cut_cost`` nats. ``reach`` is from ``units.find_reach``,
    and ``space`` has a row for each segment that it counted.
    """

    cdef const float[::1] mass, language
    cdef const float[:, ::1] shares
    cdef const int64_t[::1] reach
    cdef float[:, ::1] space
    cdef float cut_cost

    def __init__(self, mass, shares, language, cut_cost, reach, space):
        self.mass, self.shares, self.language, self.cut_cost = mass, shares, language, cut_cost
        self.reach, self.space = reach, space

    def posteriors(self, Text text not None, float[:, :] out, float[::1] evidence):
        """Fill the zeros ``out`` (n_gaps, 8) with the chances of a boundary, and the zeros ``evidence`` (8,).

        That is the log marginal likelihood, less that of drawing each word from its share of the prior.
        """
        with nogil:
            self.infer(text, out, &evidence[0])
            text.free_space()

    cdef int infer(self, Text text, float[:, :] out, float* evidence) except -1 nogil:
        if text.n_tokens == 0:
            return 0
        cdef float* prior = <float*>text.space(text.n_stems, ROW * sizeof(float))
        cdef float* result = <float*>text.space(text.n_units + 1, ROW * sizeof(float))
        cdef Py_ssize_t stem, lane, gap
        cdef float own
        cdef double total = 0
        # The square root discounts the repeats that the model is there to explain.
        for stem in range(text.n_stems):
            total += sqrtf(text.counts[stem])
        for stem in range(text.n_stems):
            own = sqrtf(text.counts[stem]) / <float>total
            for lane in range(ROW):
                prior[stem * ROW + lane] = own * self.shares[0, lane] + self.language[stem] * self.shares[1, lane]
        sum_over_cuttings(
            text, &self.reach[0], &self.space[0, 0], prior, &self.mass[0], self.cut_cost, result, evidence
        )
        for gap in range(text.n_gaps):
            for lane in range(ROW):
                out[gap, lane] = min(result[(gap + 1) * ROW + lane], <float>1)
        return 0

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        """The posteriors, their log-odds, and each prior's fit against the third's."""
        cdef float evidence[ROW]
        cdef float fit, scale = <float>1 / (text.n_tokens + 20)
        cdef Py_ssize_t lane, gap
        memset(evidence, 0, sizeof(evidence))
        self.infer(text, out, evidence)
        for lane in range(ROW):
            fit = tanhf(evidence[2] * scale if lane == 2 else (evidence[lane] - evidence[2]) * 4 * scale)
            for gap in range(text.n_gaps):
                out[gap, ROW + lane], out[gap, 2 * ROW + lane] = bounded_logit(out[gap, lane]), fit
        return 0
