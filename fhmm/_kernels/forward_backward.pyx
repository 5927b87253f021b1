"""Forward-backward for the forgetful HMM. ``docs/recursion.md`` derives it from the paper, in NumPy too.

With the paper's entry probabilities c and exit probabilities a, let stay = 1 - a and leave = a c. Then

    forward[t]   = emission[t] (stay forward[t - 1] + sum(leave forward[t - 1]))
    backward[t]  = stay message[t + 1] + leave sum(message[t + 1]),    message[t] = emission[t] backward[t]
    posterior[t] = forward[t] backward[t]

Each sum is the mass in the paper's ghost state, and replaces a product with a matrix. At every fourth token, both
recursions are multiplied by the power of two that brings the forward row's sum back near 2^60, so the loops hold no
division and no logarithm. Loops over topics take LANES of them at a time, which ``load`` and ``store`` move.
"""

cimport cython
from libc.math cimport INFINITY, NAN, log
from libc.stdint cimport int32_t, int64_t, uint8_t

from fhmm._kernels.rows cimport one_address, row_at
from fhmm._kernels.simd cimport (
    LANES, Sum, add, add_product, empty_sum, exponent_of, first, flush_denormals, lanes, larger, load, multiply,
    multiply_add, plus, plus_product, rescaler, restore_denormals, row_sum, scale_row, spread, store, sum_across,
    total_of,
)
from fhmm._kernels.tokens cimport (
    DOCUMENT_GAP, LONGEST_LOOKAHEAD, lookahead, prefetch_earlier, prefetch_start, prefetch_tokens, row_of,
)


cdef enum:
    RESCALE_EVERY = 4
    N_KINDS = DOCUMENT_GAP + 1
    # The most tokens between two corrections of the rounding drift.
    STRETCH = 128

# A forward entry that underflows can matter only where the backward entry is huge, which the message's sum shows.
# Times the smallest float32, this sum is still too little to show in a posterior.
cdef float LARGEST_GHOST = 1e29
# The entries of the forward row before a document.
ROW_SIZE = 2.0**54
# The message, the posteriors of a stretch, and a block's exits and visits for each of the four kinds of gap.
SCRATCH_ROWS = 10
# Prefetching reads this far outside a block's words. It ignores an address that is not valid.
SPARE_WORDS = LONGEST_LOOKAHEAD


cdef enum Goal:
    POSTERIORS  # each token's own row
    SUMS  # posteriors added over spans, and the chances at the gaps
    COUNTS  # the E-step of Baum-Welch


cdef struct Variant:
    # Constants in each compiled copy of the loop: see widths.pxi.
    Goal goal
    Py_ssize_t width
    bint given_exits


cdef struct Arrays:
    # Where arrays of a ForwardBackward start. The loop over tokens copies this, and so keeps it in registers.
    const uint8_t* kinds
    const float* exits
    const float* moves
    float* posteriors
    Py_ssize_t n_topics  # in a row of the posteriors
    float* stretch_sum
    float* forgetting
    float* change
    float* block_departures


cdef struct Word:
    # A token's rows. A whole block's are looked up first, so that no step waits for an address.
    const float* emission
    float* counts


cdef struct Gap:
    const float* stay
    const float* leave
    bint given  # whether the caller's exit holds for all topics. The row of leave is then the entry probabilities
    float exit


cdef struct Forward:
    Py_ssize_t token  # the next one
    Py_ssize_t stop  # the end of its block
    const Word* word  # of the next token
    float* row  # of the last token
    float* factors  # the end of the block's factors so far
    int64_t exponents  # of those factors, added up
    lanes ghost  # sum(leave forward) of the last token
    lanes factor  # for the next rescaling


cdef struct Backward:
    Py_ssize_t token  # the next one
    const Word* word  # of the next token
    const float* forward  # the row of the next token
    const float* factors  # the end of those that are still to be applied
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


cdef inline lanes staying(Gap gap, Py_ssize_t topic) noexcept nogil:
    return spread(<float>1 - gap.exit) if gap.given else load(&gap.stay[topic])


cdef inline lanes crossing(Gap gap, lanes mass) noexcept nogil:
    """A given exit is not yet part of leave, and so multiplies the ghost's mass."""
    return multiply(mass, spread(gap.exit)) if gap.given else mass


cdef inline lanes forward_step(
    const float* emission, Gap before, Gap after, const float* previous, float* forward, lanes ghost, Py_ssize_t width
) noexcept nogil:
    """forward[t] = emission[t] (stay forward[t - 1] + ghost). Return the next ghost, sum(leave forward[t])."""
    cdef Sum leaving = empty_sum()
    cdef lanes predicted, filtered
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        predicted = multiply_add(staying(before, topic), load(&previous[topic]), ghost)
        filtered = multiply(load(&emission[topic]), predicted)
        store(&forward[topic], filtered)
        leaving = plus_product(leaving, load(&after.leave[topic]), filtered)
    return crossing(after, total_of(leaving))


cdef inline lanes backward_at(Gap after, const Backward* state, Py_ssize_t topic) noexcept nogil:
    """backward[t] = stay message[t + 1] + leave ghost."""
    cdef lanes stayed = multiply(staying(after, topic), load(&state.message[topic]))
    return multiply_add(load(&after.leave[topic]), crossing(after, state.ghost), stayed)


cdef inline lanes backward_step(
    const float* emission, Gap after, Backward* state, Target target, Py_ssize_t width
) noexcept nogil:
    """message[t] = emission[t] backward[t], and deliver the posterior. Return the next ghost, sum(message[t])."""
    cdef Sum entering = empty_sum()
    cdef lanes backward, message
    cdef Py_ssize_t topic
    # Topics go last first like the tokens, so that the processor sees one falling stream of addresses.
    for topic from width - LANES >= topic >= 0 by LANES:
        backward = backward_at(after, state, topic)
        message = multiply(load(&emission[topic]), backward)
        store(&state.message[topic], message)
        entering = plus(entering, message)
        deliver(target, topic, load(&state.forward[topic]), backward, state.ghost)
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


# One token: its rows, and the rescaling.


cdef inline Gap gap_before(const Arrays* run, Py_ssize_t token, bint given, Py_ssize_t width) noexcept nogil:
    cdef const float* stay = one_address(run.moves + (DOCUMENT_GAP if given else run.kinds[token]) * width)
    return Gap(stay, stay + N_KINDS * width, given, run.exits[token] if given else 1)


cdef inline void forward_token(const Arrays* run, Forward* state, Variant variant) noexcept nogil:
    """Rescale if it is time, and fill the next forward row."""
    cdef Py_ssize_t token = state.token, width = variant.width
    cdef float* previous = state.row
    state.row = previous + width
    if <size_t>token % RESCALE_EVERY == 0:
        scale_row(previous, state.factor, state.row, width)
        previous, state.ghost = state.row, multiply(state.ghost, state.factor)
        state.factors[0] = first(state.factor)
        state.factors += 1
        state.exponents += exponent_of(first(state.factor))
    elif <size_t>token % RESCALE_EVERY == RESCALE_EVERY - 1:  # a token early, so that nothing waits for it
        state.factor = rescaler(row_sum(previous, width))
    prefetch_start(state.word[lookahead(width)].emission, width)
    cdef Gap before = gap_before(run, token, variant.given_exits, width)
    cdef Gap after = gap_before(run, token + 1, variant.given_exits, width)
    state.ghost = forward_step(state.word.emission, before, after, previous, state.row, state.ghost, width)
    state.token, state.word = token + 1, state.word + 1


cdef inline void backward_token(const Arrays* run, Backward* state, Variant variant) noexcept nogil:
    """Smooth the next token, and rescale the message if the forward row was rescaled there."""
    cdef Py_ssize_t token = state.token, width = variant.width
    cdef Gap after = gap_before(run, token + 1, variant.given_exits, width)
    cdef Target target = Target(variant.goal, run.stretch_sum, NULL, NULL)
    if variant.goal == POSTERIORS:  # the padding spills into earlier rows, which are written later
        target.posterior = one_address(run.posteriors + (token + 1) * run.n_topics - width)
        prefetch_earlier(target.posterior, width)
    elif variant.goal == COUNTS:
        target.posterior = state.word.counts
        target.exits = one_address(run.block_departures + run.kinds[token + 1] * width)
        target.visits = target.exits + N_KINDS * width
        prefetch_start(state.word[-lookahead(width)].counts, width)
    elif run.forgetting != NULL:
        weigh_gap(run, state, after, width)
    state.ghost = backward_step(state.word.emission, after, state, target, width)
    state.peak = larger(state.peak, state.ghost)
    if <size_t>token % RESCALE_EVERY == 0:
        state.factors -= 1
        scale_message(state, state.factors[0], width)
        state.peak = larger(state.peak, state.ghost)
    state.token, state.word, state.forward = token - 1, state.word - 1, state.forward - width


cdef inline void weigh_gap(const Arrays* run, const Backward* state, Gap after, Py_ssize_t width) noexcept nogil:
    """forgetting = sum(leave forward[t]) ghost. A change leaves out the returns, sum(leave forward[t] message)."""
    cdef lanes leaving, left = spread(0), returned = spread(0)
    cdef float forgetting = 0, change = 0
    cdef Py_ssize_t topic
    if after.exit > 0:
        for topic from 0 <= topic < width by LANES:
            leaving = crossing(after, multiply(load(&state.forward[topic]), load(&after.leave[topic])))
            left = add(left, leaving)
            returned = multiply_add(leaving, load(&state.message[topic]), returned)
        forgetting = first(sum_across(left)) * first(state.ghost)
        change = forgetting - first(sum_across(returned))
    run.forgetting[state.token + 1] = min(forgetting, <float>1)
    run.change[state.token + 1] = min(max(change, <float>0), <float>1)


# The drivers, from a stretch of tokens up to a run of blocks.


@cython.final
@cython.auto_pickle(False)
cdef class ForwardBackward:
    """One pass over documents laid end to end, at least one token in all, which are cut into blocks.

    Rows are padded at the front to ``width``. Gaps come before each token, and one more at the end.

    - emission: (1 + n_words, width). moves: (8, width), stay for each kind of gap, and then leave.
    - ids: (n_tokens,). kinds, and exits unless None: (n_tokens + 1,).
    - cuts: (n_blocks + 1,). checkpoints: (n_blocks + 1, width), the forward row before each block, at first ROW_SIZE.
    - forward: (2 (1 + longest block), width), for two blocks. scales: one for each of its rows.
    - words: (len(forward) + 2 SPARE_WORDS, 2), room for addresses.
    - scratch: (SCRATCH_ROWS, width), zeros.

    The rest are the fields of ``fhmm._hmm.outputs.Outputs``. A run with exits cannot be counted.
    """

    cdef Py_ssize_t width
    cdef Arrays arrays
    cdef const float[:, ::1] emission, moves
    cdef const int32_t[::1] ids, count_rows
    cdef const uint8_t[::1] kinds
    cdef const float[::1] exits
    cdef const int64_t[::1] cuts, edges
    cdef float[:, ::1] checkpoints, forward, block_departures, posteriors, sums, counts
    cdef float[::1] scales, message, stretch_sum, forgetting, change
    cdef double[:, :, ::1] departures
    cdef Py_ssize_t[:, ::1] words

    def __init__(
        self, emission, moves, ids, kinds, exits, cuts, checkpoints, forward, scales, words,
        float[:, ::1] scratch, posteriors, gaps, edges, sums, counts, count_rows, departures,
    ):
        self.emission, self.moves, self.width = emission, moves, emission.shape[1]
        self.ids, self.kinds, self.exits, self.cuts = ids, kinds, exits, cuts
        self.checkpoints, self.forward, self.scales, self.words = checkpoints, forward, scales, words
        self.message, self.stretch_sum, self.block_departures = scratch[0], scratch[1], scratch[2:]
        self.posteriors, self.edges, self.sums = posteriors, edges, sums
        self.counts, self.count_rows, self.departures = counts, count_rows, departures

        cdef Arrays* run = &self.arrays  # at first all NULL
        run.kinds, run.moves = &self.kinds[0], &self.moves[0, 0]
        run.stretch_sum, run.block_departures = &self.stretch_sum[0], &self.block_departures[0, 0]
        if exits is not None:
            run.exits = &self.exits[0]
        if posteriors is not None:
            run.posteriors, run.n_topics = &self.posteriors[0, 0], self.posteriors.shape[1]
        if gaps is not None:
            self.forgetting, self.change = gaps
            run.forgetting, run.change = &self.forgetting[0], &self.change[0]

    cdef inline void forward_backward(
        self, Forward* ahead, Backward* back, Py_ssize_t n_steps, Variant variant
    ) noexcept nogil:
        """Take steps back in one block, and as many forward in another; or with no steps, finish that other.

        Each step has to wait for the sum of the one before, and meanwhile the processor works on the other block.
        """
        cdef Arrays arrays = self.arrays
        cdef Forward forward = ahead[0]
        cdef Backward backward = back[0]
        cdef Py_ssize_t backward_stop = backward.token - n_steps
        cdef Py_ssize_t forward_stop = min(forward.token + n_steps, forward.stop) if n_steps else forward.stop
        while forward.token < forward_stop or backward.token > backward_stop:
            if forward.token < forward_stop:
                forward_token(&arrays, &forward, variant)
            if backward.token > backward_stop:
                backward_token(&arrays, &backward, variant)
        ahead[0], back[0] = forward, backward

    cdef const Word* look_up(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t place) noexcept nogil:
        """Find the rows of some tokens, and keep them in the words from ``place`` on."""
        cdef Word* words = <Word*>&self.words[LONGEST_LOOKAHEAD + place, 0]
        cdef const int32_t* ids = &self.ids[start]
        cdef const int32_t* count_rows
        cdef const float* emission = &self.emission[0, 0]
        cdef float* counts
        cdef Py_ssize_t width = self.width, token
        for token in range(stop - start):
            words[token].emission = emission + row_of(ids[token]) * width
        if self.counts is not None:
            counts, count_rows = &self.counts[0, 0], &self.count_rows[0]
            for token in range(stop - start):
                words[token].counts = counts + count_rows[row_of(ids[token])] * width
        return words

    cdef Forward begin_block(self, Py_ssize_t block) noexcept nogil:
        """Start from the block's checkpoint. Odd and even blocks each have a half of the forward rows."""
        cdef Py_ssize_t token = self.cuts[block], row = block % 2 * (self.forward.shape[0] // 2), topic
        cdef Gap before = gap_before(&self.arrays, token, self.exits is not None, self.width)
        cdef lanes leaving = spread(0)
        cdef Forward state
        state.token, state.stop, state.exponents = token, self.cuts[block + 1], 0
        state.word = self.look_up(token, state.stop, row)
        state.row, state.factors = row_at(self.forward, row), &self.scales[row]
        scale_row(row_at(self.checkpoints, block), spread(1), state.row, self.width)
        for topic from 0 <= topic < self.width by LANES:
            leaving = multiply_add(load(&state.row[topic]), load(&before.leave[topic]), leaving)
        state.ghost = crossing(before, sum_across(leaving))
        state.factor = rescaler(row_sum(state.row, self.width))
        return state

    cdef Backward begin_backward(self) noexcept nogil:
        cdef Backward state
        state.token, state.word, state.forward, state.factors, state.message = 0, NULL, NULL, NULL, &self.message[0]
        state.ghost = state.peak = spread(0)
        return state

    cdef void finish_block(self, Forward* ahead) noexcept nogil:
        cdef Backward idle = self.begin_backward()
        take_steps(self, ahead, &idle, 0, POSTERIORS)

    cdef double log_likelihood(self, Py_ssize_t block, const Forward* end) noexcept nogil:
        """The logarithm of how much sum(entry forward) grew in the block, with the rescalings taken out."""
        cdef const float* entry = row_at(self.moves, N_KINDS + DOCUMENT_GAP)
        cdef double before = 0, after = 0
        cdef Py_ssize_t topic
        for topic in range(self.width):
            before += <double>self.checkpoints[block, topic] * entry[topic]
            after += <double>end.row[topic] * entry[topic]
        return log(after / before) - end.exponents * log(2)

    cdef bint normalise(self, Backward* state) noexcept nogil:
        """Scale the message so that the next posterior sums to 1. False if float32 could not hold the chain."""
        cdef Gap after = gap_before(&self.arrays, state.token + 1, self.exits is not None, self.width)
        cdef lanes backward, posteriors = spread(0)
        cdef Py_ssize_t topic
        state.ghost = row_sum(state.message, self.width)
        for topic from 0 <= topic < self.width by LANES:
            backward = backward_at(after, state, topic)
            posteriors = multiply_add(backward, load(&state.forward[topic]), posteriors)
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
            move_departures(self.block_departures, self.departures)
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
                    scale_row(ahead.row, spread(1), row_at(self.checkpoints, block + 1), self.width)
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
                back.token, back.word, back.forward = ahead.token - 1, ahead.word - 1, ahead.row
                back.factors = ahead.factors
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


cdef inline void move_departures(float[:, ::1] of_block, double[:, :, ::1] totals) noexcept nogil:
    """Empty a block's sums into doubles, since float32 would stop counting."""
    cdef Py_ssize_t row, topic
    for row in range(of_block.shape[0]):
        for topic in range(of_block.shape[1]):
            totals[row // N_KINDS, row % N_KINDS, topic] += of_block[row, topic]
            of_block[row, topic] = 0


include "widths.pxi"
