"""One token of the forward and of the backward recursion.

With entry probabilities c and exit probabilities a, the forward row is the filtered distribution divided by c,
and the backward row is multiplied by c. That takes c out of both inner loops. With stay = 1 - a and leave = a c:

    forward[t]  = scale[t] emission[t] (stay forward[t - 1] + sum(leave forward[t - 1]))
    backward[t] = stay message[t + 1] + leave sum(message[t + 1]),    message[t] = scale[t] emission[t] backward[t]

Each scale is a power of two that keeps the forward row's sum near 2^30, so the loops hold no division and no
logarithm. forward[t] backward[t] is 2^30 times the posterior. A forward entry that underflows can therefore matter
only where the backward entry overflows, and an overflow spreads to all later messages, where it is noticed.
"""

from libc.stdint cimport int32_t, uint8_t

from fhmm._kernels.chain_lanes cimport (
    LANES,
    LOOKAHEAD,
    add,
    first,
    lanes,
    load,
    multiply,
    multiply_add,
    prefetch_row,
    rescaler,
    row_of,
    spread,
    store,
    sum_across,
)


cdef struct Chain:
    Py_ssize_t width
    Py_ssize_t n_tokens
    const float* table
    const float* stay
    const float* leave
    const int32_t* ids
    const uint8_t* kinds
    const float* exits  # one for each gap, or NULL


cdef struct Gap:
    # With an exit probability for each gap, stay is NULL and leave holds the entry probabilities.
    const float* stay
    const float* leave
    float exit


cdef struct Forward:
    Py_ssize_t token  # the next one
    const float* previous
    float* row
    float* scale
    lanes mass
    lanes factor


cdef struct Backward:
    Py_ssize_t token  # the next one
    const float* row
    const float* scale
    float* message
    lanes mass


cdef inline Gap gap_before(const Chain* chain, Py_ssize_t token, bint per_gap) noexcept nogil:
    cdef Gap gap
    if per_gap:
        gap.stay = NULL
        gap.leave = chain.leave + 3 * chain.width
        gap.exit = chain.exits[token]
    else:
        gap.stay = chain.stay + chain.kinds[token] * chain.width
        gap.leave = chain.leave + chain.kinds[token] * chain.width
        gap.exit = 1
    return gap


cdef inline lanes staying(Gap gap, Py_ssize_t topic, bint per_gap) noexcept nogil:
    return spread(<float>1 - gap.exit) if per_gap else load(gap.stay + topic)


cdef inline lanes leaving(Gap gap, lanes mass, bint per_gap) noexcept nogil:
    return multiply(mass, spread(gap.exit)) if per_gap else mass


cdef inline Forward begin_forward(
    const Chain* chain, Py_ssize_t token, const float* previous, float* rows, float* scales, bint per_gap
) noexcept nogil:
    cdef Gap gap = gap_before(chain, token, per_gap)
    cdef lanes mass = spread(0), total = spread(0)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < chain.width by LANES:
        mass = multiply_add(load(previous + topic), load(gap.leave + topic), mass)
        total = add(total, load(previous + topic))
    cdef Forward state
    state.token, state.previous, state.row, state.scale = token, previous, rows, scales
    state.mass = leaving(gap, sum_across(mass), per_gap)
    state.factor = rescaler(sum_across(total))
    return state


cdef inline void step_forward(const Chain* chain, Forward* state, Py_ssize_t stride, bint per_gap) noexcept nogil:
    """Fill the next forward row, and sum what leaves it. A stride of 0 keeps the last row alone."""
    cdef Py_ssize_t token = state.token, width = chain.width, topic
    cdef const float* emission = chain.table + row_of(chain.ids[token]) * width
    cdef Gap before = gap_before(chain, token, per_gap), after = gap_before(chain, token + 1, per_gap)
    cdef lanes value, mass = spread(0), total = spread(0)
    prefetch_row(chain.table + row_of(chain.ids[min(token + LOOKAHEAD, chain.n_tokens - 1)]) * width, width)
    for topic from 0 <= topic < width by LANES:
        value = multiply_add(staying(before, topic, per_gap), load(state.previous + topic), state.mass)
        value = multiply(value, multiply(load(emission + topic), state.factor))
        store(state.row + topic, value)
        mass = multiply_add(value, load(after.leave + topic), mass)
        total = add(total, value)
    state.scale[0] = first(state.factor)
    state.mass = leaving(after, sum_across(mass), per_gap)
    state.factor = rescaler(sum_across(total))
    state.previous = state.row
    state.row += stride
    state.scale += 1
    state.token += 1


cdef inline void step_backward(
    const Chain* chain, Backward* state, float* target, bint adding, float* departures, bint per_gap
) noexcept nogil:
    """Put a token's posterior in ``target``, and pass the message on.

    ``departures`` may be NULL. Its first row adds up the chance of an exit after the token, still to be multiplied
    by leave; its second row adds up the posterior. Whatever is added is 2^30 times too large.
    """
    cdef Py_ssize_t token = state.token, width = chain.width, topic
    cdef const float* emission = chain.table + row_of(chain.ids[token]) * width
    cdef Gap after = gap_before(chain, token + 1, per_gap)
    cdef lanes entering = leaving(after, state.mass, per_gap), factor = spread(state.scale[0])
    cdef lanes forward, backward, mass = spread(0), unit = spread(1.0 / 1073741824.0)
    for topic from 0 <= topic < width by LANES:
        forward = load(state.row + topic)
        backward = multiply(staying(after, topic, per_gap), load(state.message + topic))
        backward = multiply_add(load(after.leave + topic), entering, backward)
        if adding:
            store(target + topic, multiply_add(forward, backward, load(target + topic)))
        else:
            store(target + topic, multiply(multiply(forward, backward), unit))
        if departures != NULL:
            store(departures + topic, multiply_add(forward, entering, load(departures + topic)))
            store(departures + width + topic, multiply_add(forward, backward, load(departures + width + topic)))
        backward = multiply(backward, multiply(load(emission + topic), factor))
        store(state.message + topic, backward)
        mass = add(mass, backward)
    state.mass = sum_across(mass)
    state.row -= width
    state.scale -= 1
    state.token -= 1
