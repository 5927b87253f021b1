"""One token of the forward and of the backward recursion.

With entry probabilities c and exit probabilities a, the forward row is the filtered distribution divided by c,
and the backward row is multiplied by c. That takes c out of both inner loops. With stay = 1 - a and leave = a c:

    forward[t]  = emission[t] (stay forward[t - 1] + sum(leave forward[t - 1]))
    backward[t] = stay message[t + 1] + leave sum(message[t + 1]),    message[t] = emission[t] backward[t]

At every fourth token, both are multiplied by the power of two that brings the forward row's sum back near 2^60,
so the loops hold no division and no logarithm. forward[t] backward[t] is the posterior. A forward entry that
underflows can therefore matter only where the backward entry is huge, which the sum of the message shows.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from fhmm._kernels.chain_lanes cimport (
    DOCUMENT_GAP,
    LANES,
    LOOKAHEAD,
    N_KINDS,
    add,
    first,
    lanes,
    larger,
    load,
    multiply,
    multiply_add,
    prefetch,
    rescaler,
    spread,
    store,
    sum_across,
)

cdef enum:
    RESCALE_MASK = 3
    # The most tokens that a loop takes at once. The rounding drift is corrected in between.
    STRETCH = 128
    WINDOW = STRETCH + 2 * LOOKAHEAD + RESCALE_MASK + 1


cdef struct Chain:
    Py_ssize_t width
    Py_ssize_t n_tokens
    const float* table
    const float* moves  # a row of stay for each kind of gap, and then those of leave
    const int32_t* ids
    const uint8_t* kinds
    const float* exits  # one for each gap, or NULL


cdef struct Window:
    # A stretch's addresses, worked out in vectors: token by token, they would take as many instructions as the sums.
    Py_ssize_t first  # the token at place 0, which is one that rescales
    uint32_t rows[WINDOW]  # where the token has its row in the table, whose limit keeps it under 2^32
    uint32_t moves[WINDOW]  # where the gap before the token has its row of stay


cdef struct Gap:
    # With an exit probability for each gap, stay is NULL and leave holds the entry probabilities.
    const float* stay
    const float* leave
    float exit


cdef struct Forward:
    Py_ssize_t token  # the next one; during a loop, its place in the window
    const float* previous
    float* row
    float* scale
    lanes mass
    lanes factor  # for the next rescaling


cdef struct Backward:
    Py_ssize_t token  # likewise
    const float* row
    const float* scale  # just after the next one
    float* message
    lanes mass
    lanes peak  # the largest mass so far


cdef struct Target:
    float* row  # for the posterior
    bint adding
    bint fetching
    const float* ahead  # the row of a later token
    bint counting
    float* departures  # sums of the chance of an exit after the token, divided by leave; N_KINDS rows on, of posteriors


cdef inline Py_ssize_t open_window(
    const Chain* chain, Window* window, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Cover a stretch of tokens, and those that are fetched ahead on both sides. Return the first."""
    cdef Py_ssize_t token, low = start - LOOKAHEAD, high = stop + LOOKAHEAD, origin = low & ~<Py_ssize_t>RESCALE_MASK
    cdef uint32_t width = chain.width
    window.first = origin
    if start == stop:
        return origin
    for token in range(low, 0):
        window.rows[token - origin] = 0
    for token in range(max(low, 0), min(high, chain.n_tokens)):
        window.rows[token - origin] = <uint32_t>(max(chain.ids[token], <int32_t>-1) + 1) * width
    for token in range(chain.n_tokens, high):
        window.rows[token - origin] = 0
    for token in range(start, stop + 1):
        window.moves[token - origin] = chain.kinds[token] * width
    return origin


cdef inline Gap gap_of(const Chain* chain, Py_ssize_t token, Py_ssize_t moves, bint per_gap) noexcept nogil:
    cdef Gap gap
    if per_gap:
        gap.stay = NULL
        gap.leave = chain.moves + (N_KINDS + DOCUMENT_GAP) * chain.width
        gap.exit = chain.exits[token]
    else:
        gap.stay = chain.moves + moves
        gap.leave = gap.stay + N_KINDS * chain.width
        gap.exit = 1
    return gap


cdef inline Gap gap_before(const Chain* chain, Py_ssize_t token, bint per_gap) noexcept nogil:
    return gap_of(chain, token, chain.kinds[token] * chain.width, per_gap)


cdef inline Gap gap_at(const Chain* chain, const Window* window, Py_ssize_t place, bint per_gap) noexcept nogil:
    return gap_of(chain, window.first + place, window.moves[place], per_gap)


cdef inline lanes staying(Gap gap, Py_ssize_t topic, bint per_gap) noexcept nogil:
    return spread(<float>1 - gap.exit) if per_gap else load(gap.stay + topic)


cdef inline lanes leaving(Gap gap, lanes mass, bint per_gap) noexcept nogil:
    return multiply(mass, spread(gap.exit)) if per_gap else mass


cdef inline lanes row_sum(const float* row, Py_ssize_t width) noexcept nogil:
    cdef lanes even = load(row + width - LANES), odd = spread(0)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width - 2 * LANES by 2 * LANES:
        odd = add(odd, load(row + topic))
        even = add(even, load(row + topic + LANES))
    if width // LANES % 2 == 0:
        odd = add(odd, load(row + width - 2 * LANES))
    return sum_across(add(even, odd))


cdef inline void scale_row(const float* source, lanes factor, float* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        store(row + topic, multiply(load(source + topic), factor))


cdef inline Forward begin_forward(
    const Chain* chain, Py_ssize_t token, const float* previous, float* rows, float* scales, bint per_gap
) noexcept nogil:
    cdef Gap gap = gap_before(chain, token, per_gap)
    cdef lanes mass = spread(0)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < chain.width by LANES:
        mass = multiply_add(load(previous + topic), load(gap.leave + topic), mass)
    cdef Forward state
    state.token, state.previous, state.row, state.scale = token, previous, rows, scales
    state.mass = leaving(gap, sum_across(mass), per_gap)
    state.factor = rescaler(row_sum(previous, chain.width))
    return state


cdef inline lanes forward_lanes(
    const Forward* state, Gap before, const float* emission, Py_ssize_t topic, bint per_gap
) noexcept nogil:
    cdef lanes value = multiply_add(staying(before, topic, per_gap), load(state.previous + topic), state.mass)
    value = multiply(value, load(emission + topic))
    store(state.row + topic, value)
    return value


cdef inline void step_forward(
    const Chain* chain, const Window* window, Forward* state, Py_ssize_t stride, bint per_gap
) noexcept nogil:
    """Fill the next forward row, and sum what leaves it. A stride of 0 keeps the last row alone."""
    cdef Py_ssize_t token = state.token, width = chain.width, topic
    cdef const float* emission = chain.table + window.rows[token]
    cdef const float* ahead = chain.table + window.rows[token + LOOKAHEAD]
    cdef Gap before = gap_at(chain, window, token, per_gap), after = gap_at(chain, window, token + 1, per_gap)
    cdef lanes value, even = spread(0), odd = spread(0)
    if token & RESCALE_MASK == 0:
        scale_row(state.previous, state.factor, state.row, width)
        state.previous, state.mass = state.row, multiply(state.mass, state.factor)
        state.scale[0] = first(state.factor)
        state.scale += 1
    elif token & RESCALE_MASK == RESCALE_MASK:  # a token early, so that nothing waits for it
        state.factor = rescaler(row_sum(state.previous, width))
    # Two sums, since an addition takes longer than the rest of the work on a vector.
    for topic from 0 <= topic < width - LANES by 2 * LANES:
        prefetch(ahead + topic)
        value = forward_lanes(state, before, emission, topic, per_gap)
        even = multiply_add(value, load(after.leave + topic), even)
        value = forward_lanes(state, before, emission, topic + LANES, per_gap)
        odd = multiply_add(value, load(after.leave + topic + LANES), odd)
    if width // LANES % 2:
        prefetch(ahead + width - LANES)
        value = forward_lanes(state, before, emission, width - LANES, per_gap)
        even = multiply_add(value, load(after.leave + width - LANES), even)
    state.mass = leaving(after, sum_across(add(even, odd)), per_gap)
    state.previous = state.row
    state.row += stride
    state.token += 1


cdef inline lanes backward_lanes(
    const Backward* state,
    Gap after,
    const float* emission,
    Target target,
    Py_ssize_t topic,
    Py_ssize_t width,
    bint per_gap,
) noexcept nogil:
    cdef lanes forward = load(state.row + topic), entering = leaving(after, state.mass, per_gap)
    cdef lanes backward = multiply(staying(after, topic, per_gap), load(state.message + topic))
    cdef float* departures = target.departures
    backward = multiply_add(load(after.leave + topic), entering, backward)
    cdef float* visits
    cdef lanes message = multiply(backward, load(emission + topic))
    store(state.message + topic, message)
    if target.adding:
        store(target.row + topic, multiply_add(forward, backward, load(target.row + topic)))
    else:
        store(target.row + topic, multiply(forward, backward))
    if target.counting:
        visits = departures + N_KINDS * width
        store(departures + topic, multiply_add(forward, entering, load(departures + topic)))
        store(visits + topic, multiply_add(forward, backward, load(visits + topic)))
    return message


cdef inline void step_backward(
    const Chain* chain, const Window* window, Backward* state, Target target, bint per_gap
) noexcept nogil:
    """Deliver a token's posterior, and pass the message on.

    Topics are taken last first like the tokens, so that the processor sees one falling stream of addresses.
    """
    cdef Py_ssize_t token = state.token, width = chain.width, topic
    cdef const float* emission = chain.table + window.rows[token]
    cdef Gap after = gap_at(chain, window, token + 1, per_gap)
    cdef lanes even = spread(0), odd = spread(0)
    for topic from width - LANES >= topic > 0 by 2 * LANES:
        if target.fetching:
            prefetch(target.ahead + topic)
        even = add(even, backward_lanes(state, after, emission, target, topic, width, per_gap))
        odd = add(odd, backward_lanes(state, after, emission, target, topic - LANES, width, per_gap))
    if width // LANES % 2:
        if target.fetching:
            prefetch(target.ahead)
        even = add(even, backward_lanes(state, after, emission, target, 0, width, per_gap))
    state.mass = sum_across(add(even, odd))
    state.peak = larger(state.peak, state.mass)
    if token & RESCALE_MASK == 0:
        state.scale -= 1
        scale_row(state.message, spread(state.scale[0]), state.message, width)
        state.mass = multiply(state.mass, spread(state.scale[0]))
        state.peak = larger(state.peak, state.mass)
    state.row -= width
    state.token -= 1
