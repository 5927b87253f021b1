"""The loop over tokens, in one copy for each goal, kind of exits and small width.

Every function here is inlined, so a constant argument takes its tests out of the loop, and a constant width
unrolls the loops over topics.
"""

from libc.stdint cimport int64_t, uintptr_t

from fhmm._kernels.chain_lanes cimport (
    LANES,
    LOOKAHEAD,
    add,
    first,
    lanes,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    sum_across,
)
from fhmm._kernels.chain_steps cimport (
    Backward, Chain, Forward, Gap, Target, Window, gap_before, open_window, step_backward, step_forward,
)


cdef enum:
    MOST_VECTORS = 8  # of a fixed width


cdef enum Goal:
    FILTER  # forward only, keeping the last row
    POSTERIORS
    SUMS
    COUNTS


cdef struct Outputs:
    Py_ssize_t n_topics
    float* posteriors  # during a loop, the end of the next token's row
    float* forgetting
    float* change
    const int64_t* edges
    Py_ssize_t n_spans
    float* sums
    float* counts
    double* departures
    float* scratch


cdef inline float* shifted(const float* row, uintptr_t n_bytes) noexcept nogil:
    """Unlike pointer arithmetic, this may leave the row's array."""
    return <float*>(<uintptr_t>row + n_bytes)


cdef inline void copy_row(const float* source, float* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        store(row + topic, load(source + topic))


cdef inline void weigh_gap(
    const Chain* chain, const Backward* state, Py_ssize_t token, const Outputs* out, bint per_gap
) noexcept nogil:
    """Write the chances of forgetting, and of a change of topic, before the last token that was smoothed."""
    cdef Gap gap = gap_before(chain, token, per_gap)
    cdef lanes mass, left = spread(0), returned = spread(0)
    cdef float forgetting = 0, change = 0
    cdef Py_ssize_t topic
    if gap.exit > 0:
        for topic from 0 <= topic < chain.width by LANES:
            mass = multiply(load(state.row + topic), load(gap.leave + topic))
            if per_gap:
                mass = multiply(mass, spread(gap.exit))
            left = add(left, mass)
            returned = multiply_add(mass, load(state.message + topic), returned)
        forgetting = first(sum_across(left)) * first(state.mass)
        change = forgetting - first(sum_across(returned))
    out.forgetting[token] = min(forgetting, <float>1)
    out.change[token] = min(max(change, <float>0), <float>1)


cdef inline void smooth_token(
    const Chain* chain, const Window* window, Backward* state, Outputs* out, Goal goal, bint per_gap
) noexcept nogil:
    cdef Py_ssize_t place = state.token, width = chain.width
    cdef Target target
    target.adding, target.fetching, target.counting = goal != POSTERIORS, goal != SUMS, goal == COUNTS
    target.ahead = target.departures = NULL
    if goal == POSTERIORS:
        target.row = out.posteriors - width
        target.ahead = shifted(target.row, -LOOKAHEAD * width * <Py_ssize_t>sizeof(float))
        out.posteriors -= out.n_topics
    elif goal == SUMS:
        target.row = out.scratch + width
        if out.change != NULL:
            weigh_gap(chain, state, window.first + place + 1, out, per_gap)
    else:
        target.row = out.counts + window.rows[place]
        target.ahead = out.counts + window.rows[place - LOOKAHEAD]
        target.departures = out.scratch + 2 * width + window.moves[place + 1]
    step_backward(chain, window, state, target, per_gap)


cdef inline void loop(
    Chain chain,
    Forward* forward_state,
    Py_ssize_t n_forward,
    Backward* backward_state,
    Py_ssize_t n_backward,
    Outputs out,
    const Window* windows,
    Goal goal,
    bint per_gap,
    Py_ssize_t fixed_width,
) noexcept nogil:
    """Take steps of two independent recursions in turn, so that each runs while the other waits for its sum."""
    cdef Forward forward = forward_state[0]
    cdef Backward backward = backward_state[0]
    cdef Py_ssize_t forward_stop = forward.token + n_forward, backward_stop = backward.token - n_backward
    # Nothing else can point to this copy of the message, so the compiler keeps it in registers.
    cdef lanes[MOST_VECTORS] message
    cdef bint held = fixed_width and goal != FILTER
    cdef float* stored = backward.message
    if fixed_width:
        chain.width = fixed_width
    if held:
        backward.message = <float*>message
        copy_row(stored, backward.message, fixed_width)
    if goal == FILTER:
        while forward.token < forward_stop:
            step_forward(&chain, windows, &forward, 0, per_gap)
    else:
        while forward.token < forward_stop or backward.token > backward_stop:
            if forward.token < forward_stop:
                step_forward(&chain, windows, &forward, chain.width, per_gap)
            if backward.token > backward_stop:
                smooth_token(&chain, windows + 1, &backward, &out, goal, per_gap)
    if held:
        copy_row(backward.message, stored, fixed_width)
        backward.message = stored
    forward_state[0] = forward
    backward_state[0] = backward


cdef inline void loop_of_width(
    Chain chain,
    Forward* forward,
    Py_ssize_t n_forward,
    Backward* backward,
    Py_ssize_t n_backward,
    Outputs out,
    const Window* windows,
    Goal goal,
    Py_ssize_t width,
) noexcept nogil:
    if goal == COUNTS:
        loop(chain, forward, n_forward, backward, n_backward, out, windows, COUNTS, False, width)
    elif goal == FILTER:
        loop(chain, forward, n_forward, backward, n_backward, out, windows, FILTER, False, width)
    elif goal == POSTERIORS:
        loop(chain, forward, n_forward, backward, n_backward, out, windows, POSTERIORS, False, width)
    else:
        loop(chain, forward, n_forward, backward, n_backward, out, windows, SUMS, False, width)


cdef inline void run_loop(
    Chain chain,
    Forward* forward,
    Py_ssize_t n_forward,
    Backward* backward,
    Py_ssize_t n_backward,
    Outputs out,
    Goal goal,
) noexcept nogil:
    """Take at most a STRETCH of steps in each direction."""
    cdef Window[2] windows
    if goal == POSTERIORS and n_backward:
        out.posteriors += (backward.token + 1) * out.n_topics
    forward.token -= open_window(&chain, windows, forward.token, forward.token + n_forward)
    backward.token -= open_window(&chain, windows + 1, backward.token + 1 - n_backward, backward.token + 1)
    if chain.exits != NULL:
        if goal == FILTER:
            loop(chain, forward, n_forward, backward, n_backward, out, windows, FILTER, True, 0)
        elif goal == POSTERIORS:
            loop(chain, forward, n_forward, backward, n_backward, out, windows, POSTERIORS, True, 0)
        else:
            loop(chain, forward, n_forward, backward, n_backward, out, windows, SUMS, True, 0)
    elif LANES < 8 or chain.width > 64:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 0)
    elif chain.width == 8:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 8)
    elif chain.width == 16:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 16)
    elif chain.width == 24:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 24)
    elif chain.width == 32:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 32)
    elif chain.width == 40:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 40)
    elif chain.width == 48:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 48)
    elif chain.width == 56:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 56)
    else:
        loop_of_width(chain, forward, n_forward, backward, n_backward, out, windows, goal, 64)
    forward.token += windows[0].first
    backward.token += windows[1].first
