"""Forward-backward for the forgetful HMM. ``docs/recursion.md`` derives it from the paper, in NumPy too.

With the paper's entry probabilities c and exit probabilities a, let stay = 1 - a and leave = a c. Then

    forward[t]   = emission[t] (stay forward[t - 1] + sum(leave forward[t - 1]))
    backward[t]  = stay message[t + 1] + leave sum(message[t + 1]),    message[t] = emission[t] backward[t]
    posterior[t] = forward[t] backward[t]

Each sum is the mass in the paper's ghost state, and replaces a product with a matrix. At every fourth token, both
recursions are multiplied by the power of two that brings the forward row's sum back near 2^60, so the loops hold no
division and no logarithm. Loops over topics take LANES of them at a time, which ``at`` reads and ``put`` writes.
"""

cimport cython
from libc.math cimport INFINITY, NAN, log
from libc.stdint cimport int32_t, int64_t, uint8_t

from fhmm._kernels.rows cimport at, put, row_at
from fhmm._kernels.simd cimport (
    LANES, Sum, add, add_product, empty_sum, exponent_of, first, flush_denormals, lanes, larger, load, multiply,
    multiply_add, plus, plus_product, rescaler, restore_denormals, row_sum, scale_row, spread, store, sum_across,
    total_of,
)
from fhmm._kernels.tokens cimport DOCUMENT_GAP, prefetch_earlier, prefetch_tokens, prefetch_word, row_of


cdef enum:
    RESCALE_EVERY = 4
    # The most tokens between two corrections of the rounding drift.
    STRETCH = 128

# A forward entry that underflows can matter only where the backward entry is huge, which the message's sum shows.
# Times the smallest float32, this sum is still too little to show in a posterior.
cdef float LARGEST_GHOST = 1e29
# The entries of the forward row before a document.
ROW_SIZE = 2.0**54
# The message, the posteriors of a stretch, and a block's exits and visits for each of the four kinds of gap.
SCRATCH_ROWS = 10


cdef enum Goal:
    POSTERIORS  # each token's own row
    SUMS  # posteriors added over spans, and the chances at the gaps
    COUNTS  # the E-step of Baum-Welch


cdef struct Variant:
    # Constants in each compiled copy of the loop: see widths.pxi.
    Goal goal
    Py_ssize_t width
    bint given_exits


cdef struct Gap:
    Py_ssize_t kind  # its row of stay and of leave
    bint given  # whether the caller's exit holds for all topics. The row of leave is then the entry probabilities
    float exit


cdef struct Forward:
    Py_ssize_t token  # the next one
    Py_ssize_t stop  # the end of its block
    Py_ssize_t row  # of the last token
    lanes ghost  # sum(leave forward) of the last token
    lanes factor  # for the next rescaling
    int64_t exponents  # of the block's factors so far, added up


cdef struct Backward:
    Py_ssize_t token  # the next one
    Py_ssize_t row  # of the next token
    float* message  # of the last token
    lanes ghost  # sum(message)
    lanes peak  # the largest ghost so far


cdef struct Target:
    # The rows to which one token contributes.
    Goal goal
    float* posterior
    float* exits
    float* visits


# The equations.


cdef inline lanes staying(const float[:, ::1] stay, Gap gap, Py_ssize_t topic) noexcept nogil:
    return spread(<float>1 - gap.exit) if gap.given else at(stay, gap.kind, topic)


cdef inline lanes crossing(Gap gap, lanes mass) noexcept nogil:
    """A given exit is not yet part of leave, and so multiplies the ghost's mass."""
    return multiply(mass, spread(gap.exit)) if gap.given else mass


cdef inline lanes forward_step(
    const float[:, ::1] emission, Py_ssize_t word,
    const float[:, ::1] stay, Gap before,
    const float[:, ::1] leave, Gap after,
    float[:, ::1] forward, Py_ssize_t previous, Py_ssize_t row,
    lanes ghost, Py_ssize_t width,
) noexcept nogil:
    """forward[t] = emission[t] (stay forward[t - 1] + ghost). Return the next ghost, sum(leave forward[t])."""
    cdef Sum leaving = empty_sum()
    cdef lanes predicted, filtered
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        predicted = multiply_add(staying(stay, before, topic), at(forward, previous, topic), ghost)
        filtered = multiply(at(emission, word, topic), predicted)
        put(forward, row, topic, filtered)
        leaving = plus_product(leaving, at(leave, after.kind, topic), filtered)
    return crossing(after, total_of(leaving))


cdef inline lanes backward_at(
    const float[:, ::1] stay, const float[:, ::1] leave, Gap after, const Backward* state, Py_ssize_t topic
) noexcept nogil:
    """backward[t] = stay message[t + 1] + leave ghost."""
    cdef lanes stayed = multiply(staying(stay, after, topic), load(&state.message[topic]))
    return multiply_add(at(leave, after.kind, topic), crossing(after, state.ghost), stayed)


cdef inline lanes backward_step(
    const float[:, ::1] emission, Py_ssize_t word,
    const float[:, ::1] stay, const float[:, ::1] leave, Gap after,
    const float[:, ::1] forward, Backward* state,
    Target target, Py_ssize_t width,
) noexcept nogil:
    """message[t] = emission[t] backward[t], and deliver the posterior. Return the next ghost, sum(message[t])."""
    cdef Sum entering = empty_sum()
    cdef lanes backward, message
    cdef Py_ssize_t topic
    # Topics go last first like the tokens, so that the processor sees one falling stream of addresses.
    for topic from width - LANES >= topic >= 0 by LANES:
        backward = backward_at(stay, leave, after, state, topic)
        message = multiply(at(emission, word, topic), backward)
        store(&state.message[topic], message)
        entering = plus(entering, message)
        deliver(target, topic, at(forward, state.row, topic), backward, state.ghost)
    return total_of(entering)


cdef inline void deliver(Target target, Py_ssize_t topic, lanes forward, lanes backward, lanes ghost) noexcept nogil:
    """posterior[t] = forward[t] backward[t]. The chance of an exit after the token is leave forward[t] ghost."""
    if target.goal == POSTERIORS:
        store(&target.posterior[topic], multiply(forward, backward))
    else:
        add_product(&target.posterior[topic], forward, backward)
    if target.goal == COUNTS:
        add_product(&target.exits[topic], forward, ghost)  # the caller multiplies the sum by leave
        add_product(&target.visits[topic], forward, backward)


# The drivers, from one token up to a run of blocks.


@cython.final
@cython.auto_pickle(False)
cdef class ForwardBackward:
    """One pass over documents laid end to end, at least one token in all, which are cut into blocks.

    Rows are padded at the front to ``width``. Gaps come before each token, and one more at the end.

    - emission: (1 + n_words, width). moves: (2, 4, width), stay and leave for each kind of gap.
    - ids: (n_tokens,). kinds, and exits unless None: (n_tokens + 1,).
    - cuts: (n_blocks + 1,). checkpoints: (n_blocks + 1, width), the forward row before each block, at first ROW_SIZE.
    - forward: (2 (1 + longest block), width), for two blocks. scales: one for each of its rows.
    - scratch: (SCRATCH_ROWS, width), zeros.

    The rest are the fields of ``fhmm._hmm.outputs.Outputs``. A run with exits cannot be counted.
    """

    cdef Py_ssize_t width
    cdef const float[:, ::1] emission, stay, leave
    cdef const int32_t[::1] ids
    cdef const uint8_t[::1] kinds
    cdef const float[::1] exits
    cdef const int64_t[::1] cuts, edges
    cdef float[:, ::1] checkpoints, forward, block_exits, block_visits, posteriors, sums, counts
    cdef float[::1] scales, message, stretch_sum
    cdef float[:, :] gaps
    cdef double[:, :, ::1] departures

    def __init__(
        self, emission, const float[:, :, ::1] moves, ids, kinds, exits, cuts, checkpoints, forward, scales,
        float[:, ::1] scratch, posteriors, gaps, edges, sums, counts, departures,
    ):
        self.emission, self.stay, self.leave, self.width = emission, moves[0], moves[1], moves.shape[2]
        self.ids, self.kinds, self.exits, self.cuts = ids, kinds, exits, cuts
        self.checkpoints, self.forward, self.scales = checkpoints, forward, scales
        self.message, self.stretch_sum = scratch[0], scratch[1]
        self.block_exits, self.block_visits = scratch[2:6], scratch[6:10]
        self.posteriors, self.gaps, self.edges, self.sums = posteriors, gaps, edges, sums
        self.counts, self.departures = counts, departures

    cdef inline Gap gap_before(self, Py_ssize_t token, bint given) noexcept nogil:
        return Gap(DOCUMENT_GAP, True, self.exits[token]) if given else Gap(self.kinds[token], False, 1)

    cdef inline void forward_token(self, Forward* state, Variant variant) noexcept nogil:
        """Rescale if it is time, and fill the next forward row."""
        cdef Py_ssize_t token = state.token, previous = state.row, row = previous + 1, width = variant.width
        if <size_t>token % RESCALE_EVERY == 0:
            scale_row(row_at(self.forward, previous), state.factor, row_at(self.forward, row), width)
            previous, state.ghost = row, multiply(state.ghost, state.factor)
            self.scales[row] = first(state.factor)
            state.exponents += exponent_of(first(state.factor))
        elif <size_t>token % RESCALE_EVERY == RESCALE_EVERY - 1:  # a token early, so that nothing waits for it
            state.factor = rescaler(row_sum(row_at(self.forward, previous), width))
        prefetch_word(self.emission, self.ids, token, 1, width)
        state.ghost = forward_step(
            self.emission, row_of(self.ids[token]),
            self.stay, self.gap_before(token, variant.given_exits),
            self.leave, self.gap_before(token + 1, variant.given_exits),
            self.forward, previous, row,
            state.ghost, width,
        )
        state.token, state.row = token + 1, row

    cdef inline void backward_token(self, Backward* state, Variant variant) noexcept nogil:
        """Smooth the next token, and rescale the message if the forward row was rescaled there."""
        cdef Py_ssize_t token = state.token, word = row_of(self.ids[token]), width = variant.width
        cdef Gap after = self.gap_before(token + 1, variant.given_exits)
        cdef Target target = Target(variant.goal, &self.stretch_sum[0], NULL, NULL)
        if variant.goal == POSTERIORS:  # the padding spills into earlier rows, which are written later
            target.posterior = row_at(self.posteriors, token) + self.posteriors.shape[1] - width
            prefetch_earlier(target.posterior, width)
        elif variant.goal == COUNTS:
            target.posterior = row_at(self.counts, word)
            target.exits = row_at(self.block_exits, after.kind)
            target.visits = row_at(self.block_visits, after.kind)
            prefetch_word(self.counts, self.ids, token, -1, width)
        elif self.gaps is not None:
            self.weigh_gap(state, after, width)
        state.ghost = backward_step(
            self.emission, word, self.stay, self.leave, after, self.forward, state, target, width
        )
        state.peak = larger(state.peak, state.ghost)
        if <size_t>token % RESCALE_EVERY == 0:
            scale_message(state, self.scales[state.row], width)
            state.peak = larger(state.peak, state.ghost)
        state.token, state.row = token - 1, state.row - 1

    cdef inline void weigh_gap(self, const Backward* state, Gap after, Py_ssize_t width) noexcept nogil:
        """forgetting = sum(leave forward[t]) ghost. A change leaves out the returns, sum(leave forward[t] message)."""
        cdef lanes leaving, left = spread(0), returned = spread(0)
        cdef float forgetting = 0, change = 0
        cdef Py_ssize_t topic
        if after.exit > 0:
            for topic from 0 <= topic < width by LANES:
                leaving = multiply(at(self.forward, state.row, topic), at(self.leave, after.kind, topic))
                leaving = crossing(after, leaving)
                left = add(left, leaving)
                returned = multiply_add(leaving, load(&state.message[topic]), returned)
            forgetting = first(sum_across(left)) * first(state.ghost)
            change = forgetting - first(sum_across(returned))
        self.gaps[0, state.token + 1] = min(forgetting, <float>1)
        self.gaps[1, state.token + 1] = min(max(change, <float>0), <float>1)

    cdef inline void forward_backward(
        self, Forward* ahead, Backward* back, Py_ssize_t n_steps, Variant variant
    ) noexcept nogil:
        """Take steps back in one block, and as many forward in another; or with no steps, finish that other.

        Each step has to wait for the sum of the one before, and meanwhile the processor works on the other block.
        """
        cdef Forward forward = ahead[0]
        cdef Backward backward = back[0]
        cdef Py_ssize_t backward_stop = backward.token - n_steps
        cdef Py_ssize_t forward_stop = min(forward.token + n_steps, forward.stop) if n_steps else forward.stop
        while forward.token < forward_stop or backward.token > backward_stop:
            if forward.token < forward_stop:
                self.forward_token(&forward, variant)
            if backward.token > backward_stop:
                self.backward_token(&backward, variant)
        ahead[0], back[0] = forward, backward

    cdef Forward begin_block(self, Py_ssize_t block) noexcept nogil:
        """Start from the block's checkpoint. Odd and even blocks each have a half of the forward rows."""
        cdef Py_ssize_t token = self.cuts[block], row = block % 2 * (self.forward.shape[0] // 2), topic
        cdef Gap before = self.gap_before(token, self.exits is not None)
        cdef lanes leaving = spread(0)
        cdef Forward state
        scale_row(row_at(self.checkpoints, block), spread(1), row_at(self.forward, row), self.width)
        for topic from 0 <= topic < self.width by LANES:
            leaving = multiply_add(at(self.forward, row, topic), at(self.leave, before.kind, topic), leaving)
        state.token, state.stop, state.row, state.exponents = token, self.cuts[block + 1], row, 0
        state.ghost = crossing(before, sum_across(leaving))
        state.factor = rescaler(row_sum(row_at(self.forward, row), self.width))
        return state

    cdef Backward begin_backward(self) noexcept nogil:
        cdef Backward state
        state.token, state.row, state.message = 0, 0, &self.message[0]
        state.ghost = state.peak = spread(0)
        return state

    cdef void finish_block(self, Forward* ahead) noexcept nogil:
        cdef Backward idle = self.begin_backward()
        take_steps(self, ahead, &idle, 0, POSTERIORS)

    cdef double log_likelihood(self, Py_ssize_t block, const Forward* end) noexcept nogil:
        """The logarithm of how much sum(entry forward) grew in the block, with the rescalings taken out."""
        cdef double before = 0, after = 0
        cdef Py_ssize_t topic
        for topic in range(self.width):
            before += <double>self.checkpoints[block, topic] * self.leave[DOCUMENT_GAP, topic]
            after += <double>self.forward[end.row, topic] * self.leave[DOCUMENT_GAP, topic]
        return log(after / before) - end.exponents * log(2)

    cdef bint normalise(self, Backward* state) noexcept nogil:
        """Scale the message so that the next posterior sums to 1. False if float32 could not hold the chain."""
        cdef Gap after = self.gap_before(state.token + 1, self.exits is not None)
        cdef lanes backward, posteriors = spread(0)
        cdef Py_ssize_t topic
        state.ghost = row_sum(state.message, self.width)
        for topic from 0 <= topic < self.width by LANES:
            backward = backward_at(self.stay, self.leave, after, state, topic)
            posteriors = multiply_add(backward, at(self.forward, state.row, topic), posteriors)
        cdef float total = first(sum_across(posteriors))
        if not first(state.ghost) / LARGEST_GHOST < total < INFINITY:
            return False
        scale_message(state, 1 / total, self.width)
        return True

    cdef bint smooth_block(self, Backward* back, Py_ssize_t start, Forward* ahead) noexcept nogil:
        """Go back to the token ``start`` in stretches. False if float32 could not hold the chain."""
        # The padding of the first few posteriors would fall before the array, so each is taken as a sum of one.
        cdef Py_ssize_t n_cramped = 0 if self.posteriors is None else (self.width - 1) // self.posteriors.shape[1]
        cdef Py_ssize_t n_steps, span
        while back.token >= start:
            if not self.normalise(back):
                return False
            n_steps = min(back.token + 1 - start, <Py_ssize_t>STRETCH)
            if self.counts is not None:
                take_steps(self, ahead, back, n_steps, COUNTS)
            elif self.sums is not None:
                span = span_of(self.edges, back.token)
                take_steps(self, ahead, back, min(n_steps, back.token + 1 - self.edges[span]), SUMS)
                move_sum(self.stretch_sum, self.sums, span, True)
            elif self.posteriors is None:
                take_steps(self, ahead, back, n_steps, SUMS)
            elif back.token >= n_cramped:
                take_steps(self, ahead, back, min(n_steps, back.token + 1 - n_cramped), POSTERIORS)
            else:
                take_steps(self, ahead, back, 1, SUMS)
                move_sum(self.stretch_sum, self.posteriors, back.token + 1, False)
        if self.counts is not None:
            move_departures(self.block_exits, self.departures, 0)
            move_departures(self.block_visits, self.departures, 1)
        return first(back.peak) < LARGEST_GHOST and first(back.ghost) < LARGEST_GHOST

    def filter(self, Py_ssize_t first_block, Py_ssize_t last_block, bint every_block):
        """Run forward through blocks, to fill the checkpoints after them. Return their log-likelihood.

        Without ``every_block``, those that end with a document are left out: nothing depends on their checkpoint.
        """
        cdef Py_ssize_t block
        cdef double log_likelihood = 0
        cdef Forward ahead
        cdef unsigned saved
        with nogil:
            saved = flush_denormals()
            for block in range(first_block, last_block):
                if every_block or self.kinds[self.cuts[block + 1]] != DOCUMENT_GAP:
                    ahead = self.begin_block(block)
                    self.finish_block(&ahead)
                    log_likelihood += self.log_likelihood(block, &ahead)
                    scale_row(
                        row_at(self.forward, ahead.row), spread(1), row_at(self.checkpoints, block + 1), self.width
                    )
            restore_denormals(saved)
        return log_likelihood

    def smooth(self, Py_ssize_t first_block, Py_ssize_t last_block):
        """Smooth blocks, last first. Return their log-likelihood, or NaN if float32 cannot hold the chain.

        The blocks end with a document, or where those of the last call began.
        """
        cdef Py_ssize_t block
        cdef double log_likelihood = 0
        cdef Forward ahead
        cdef Backward back = self.begin_backward()
        cdef unsigned saved
        with nogil:
            saved = flush_denormals()
            ahead = self.begin_block(last_block - 1)
            for block in range(last_block - 1, first_block - 1, -1):
                self.finish_block(&ahead)
                log_likelihood += self.log_likelihood(block, &ahead)
                back.token, back.row = ahead.token - 1, ahead.row
                if self.kinds[ahead.token] == DOCUMENT_GAP:
                    self.message[:] = 1
                if block > first_block:
                    ahead = self.begin_block(block - 1)
                if block > 1:
                    prefetch_tokens(self.ids, self.kinds, self.cuts[block - 2], self.cuts[block - 1])
                if not self.smooth_block(&back, self.cuts[block], &ahead):
                    log_likelihood = NAN
                    break
            restore_denormals(saved)
        return log_likelihood


cdef inline void scale_message(Backward* state, float factor, Py_ssize_t width) noexcept nogil:
    scale_row(state.message, spread(factor), state.message, width)
    state.ghost = multiply(state.ghost, spread(factor))


cdef inline Py_ssize_t span_of(const int64_t[::1] edges, Py_ssize_t token) noexcept nogil:
    """The last span that starts at or before the token."""
    cdef Py_ssize_t low = 0, high = edges.shape[0] - 1, middle
    while high - low > 1:
        middle = (low + high) // 2
        if edges[middle] <= token:
            low = middle
        else:
            high = middle
    return low


cdef inline void move_sum(float[::1] padded, float[:, ::1] target, Py_ssize_t row, bint adding) noexcept nogil:
    """Empty a padded sum into a row of the target."""
    cdef Py_ssize_t padding = padded.shape[0] - target.shape[1], topic
    for topic in range(target.shape[1]):
        target[row, topic] = padded[padding + topic] + (target[row, topic] if adding else <float>0)
    for topic in range(padded.shape[0]):
        padded[topic] = 0


cdef inline void move_departures(float[:, ::1] of_block, double[:, :, ::1] totals, Py_ssize_t which) noexcept nogil:
    """Empty a block's sums into doubles, since float32 would stop counting."""
    cdef Py_ssize_t kind, topic
    for kind in range(of_block.shape[0]):
        for topic in range(of_block.shape[1]):
            totals[which, kind, topic] += of_block[kind, topic]
            of_block[kind, topic] = 0


include "widths.pxi"
