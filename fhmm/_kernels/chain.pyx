"""Forward-backward for the forgetful HMM, block by block. ``chain_steps.pxd`` holds the recursions.

Documents are laid end to end, with a gap between them at which the chain always forgets. Rows are padded at the
front: posteriors are written last token first, so a padded row spills only into rows that are still to come.
"""

from libc.math cimport INFINITY, NAN, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcpy, memset

from fhmm._kernels.chain_lanes cimport (
    DOCUMENT_GAP,
    LANES,
    N_KINDS,
    first,
    flush_denormals,
    lanes,
    load,
    multiply,
    multiply_add,
    prefetch,
    restore_denormals,
    row_of,
    spread,
    sum_across,
)
from fhmm._kernels.chain_loops cimport COUNTS, FILTER, MOST_VECTORS, POSTERIORS, SUMS, Goal, Outputs, run_loop
from fhmm._kernels.chain_steps cimport (
    STRETCH,
    Backward,
    Chain,
    Forward,
    Gap,
    begin_forward,
    gap_before,
    leaving,
    row_sum,
    scale_row,
    staying,
)

# Times the smallest float32, this is still too little to show in a posterior.
cdef float LARGEST_MASS = 1e29
# The entries of the forward row from which a block starts, if it starts a document.
ROW_SIZE = 2.0**54
# The message, a sum of posteriors, and two rows of departures for each kind of gap.
SCRATCH_ROWS = 2 + 2 * N_KINDS


def cut_blocks(const uint8_t[::1] kinds, Py_ssize_t usual, Py_ssize_t longest, Py_ssize_t piece, int64_t[::1] cuts):
    """Cut tokens into blocks of about ``usual``, between documents unless that makes one longer than ``longest``.

    Such a document is cut into blocks of ``piece``, which lies between the two.
    ``cuts`` needs room for ``n_tokens // usual + 2`` entries. Returns how many it got.
    """
    cdef Py_ssize_t n_tokens = kinds.shape[0] - 1, n_cuts = 1, start = 0, earliest, latest, clear = 0
    cdef const uint8_t* found
    cuts[0] = 0
    with nogil:
        while start < n_tokens:
            earliest, latest = min(start + usual, n_tokens), min(start + longest, n_tokens)
            clear = max(clear, earliest)
            found = <const uint8_t*>memchr(&kinds[clear], DOCUMENT_GAP, latest - clear + 1)
            start = start + piece if found == NULL else found - &kinds[0]
            clear = latest if found == NULL else start
            cuts[n_cuts] = start
            n_cuts += 1
    return n_cuts


def sum_by_word(const double[::1] values, const int32_t[::1] ids):
    """Return the sum of each token's entry in ``values``, which is laid out like the emission table."""
    cdef double total = 0
    cdef Py_ssize_t token
    with nogil:
        for token in range(ids.shape[0]):
            total += values[row_of(ids[token])]
    return total


cdef inline double dot(const float* left, const float* right, Py_ssize_t width) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t topic
    for topic in range(width):
        total += <double>left[topic] * right[topic]
    return total


cdef double log_growth(
    const Chain* chain, const float* before, const float* scales, const Forward* after
) noexcept nogil:
    """The log-likelihood of the tokens since the forward row ``before``."""
    cdef const float* entry = chain.moves + (N_KINDS + DOCUMENT_GAP) * chain.width
    cdef int64_t exponents = 0
    cdef uint32_t bits = 0
    cdef Py_ssize_t place
    for place in range(after.scale - scales):
        memcpy(&bits, scales + place, 4)
        exponents += <int32_t>(bits >> 23) - 127
    return log(dot(after.previous, entry, chain.width) / dot(before, entry, chain.width)) - exponents * log(2)


cdef bint normalise(const Chain* chain, Backward* state) noexcept nogil:
    """Scale the message so that the next posterior sums to 1. False if float32 could not hold the chain."""
    cdef bint per_gap = chain.exits != NULL
    cdef Gap gap = gap_before(chain, state.token + 1, per_gap)
    cdef lanes value, total = spread(0), mass = row_sum(state.message, chain.width)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < chain.width by LANES:
        value = multiply(staying(gap, topic, per_gap), load(state.message + topic))
        value = multiply_add(load(gap.leave + topic), leaving(gap, mass, per_gap), value)
        total = multiply_add(value, load(state.row + topic), total)
    cdef float found = first(sum_across(total))
    if not first(mass) / LARGEST_MASS < found < INFINITY:
        return False
    scale_row(state.message, spread(1 / found), state.message, chain.width)
    state.mass = multiply(mass, spread(1 / found))
    return True


cdef void run_both(
    const Chain* chain,
    Forward* forward,
    Py_ssize_t n_forward,
    Backward* backward,
    Py_ssize_t n_backward,
    const Outputs* out,
    Goal goal,
) noexcept nogil:
    """The one place where the many copies of the loop are compiled."""
    run_loop(chain[0], forward, n_forward, backward, n_backward, out[0], goal)


cdef void run_forward(const Chain* chain, Forward* forward, Py_ssize_t stop, Goal goal) noexcept nogil:
    """Go on to the token ``stop``, filling the lattice unless the goal is FILTER."""
    cdef Backward idle
    cdef Outputs nothing
    cdef lanes[MOST_VECTORS] unread
    memset(&idle, 0, sizeof(idle))
    memset(&nothing, 0, sizeof(nothing))
    memset(unread, 0, sizeof(unread))
    idle.message = <float*>unread
    while forward.token < stop:
        run_both(chain, forward, min(stop - forward.token, <Py_ssize_t>STRETCH), &idle, 0, &nothing, goal)


cdef inline void fetch_tokens(const Chain* chain, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    """Blocks are taken last first and read first token first, which the processor does not foresee."""
    cdef Py_ssize_t token
    for token from start <= token < min(stop, start + 4 * STRETCH) by 16:
        prefetch(chain.ids + token)
        prefetch(chain.kinds + token)


cdef Py_ssize_t span_of(const Outputs* out, Py_ssize_t token) noexcept nogil:
    """The last span that starts at or before the token."""
    cdef Py_ssize_t low = 0, high = out.n_spans, middle
    while high - low > 1:
        middle = (low + high) // 2
        if out.edges[middle] <= token:
            low = middle
        else:
            high = middle
    return low


cdef void fold_sum(const Outputs* out, Py_ssize_t width, float* target) noexcept nogil:
    """Move the sum of posteriors from the scratch rows to ``target``."""
    cdef float* total = out.scratch + width
    cdef Py_ssize_t topic
    if target != NULL:
        for topic in range(out.n_topics):
            target[topic] += total[width - out.n_topics + topic]
    memset(total, 0, width * sizeof(float))


cdef void fold_departures(const Outputs* out, Py_ssize_t width) noexcept nogil:
    cdef float* departures = out.scratch + 2 * width
    cdef Py_ssize_t place
    for place in range(2 * N_KINDS * width):
        out.departures[place] += departures[place]
        departures[place] = 0


cdef bint smooth_block(
    const Chain* chain,
    Backward* backward,
    Py_ssize_t start,
    Forward* forward,
    Py_ssize_t forward_stop,
    const Outputs* out,
) noexcept nogil:
    """Go back to the token ``start``, and meanwhile fill the lattice of the block that is smoothed next."""
    cdef Py_ssize_t width = chain.width, stop, span = 0, n_forward
    # The padding of the first rows would fall before the output, so they go by way of the scratch rows.
    cdef Py_ssize_t n_cramped = (width - 1) // out.n_topics
    cdef Goal goal
    cdef float* target
    if out.sums != NULL:
        span = span_of(out, backward.token)
    while backward.token >= start:
        if not normalise(chain, backward):
            return False
        stop = max(start, backward.token + 1 - STRETCH)
        goal, target = SUMS, NULL
        if out.counts != NULL:
            goal = COUNTS
        elif out.sums != NULL:
            while out.edges[span] > backward.token:
                span -= 1
            stop, target = max(stop, out.edges[span]), out.sums + span * out.n_topics
        elif out.posteriors != NULL and backward.token >= n_cramped:
            stop, goal = max(stop, n_cramped), POSTERIORS
        elif out.posteriors != NULL:
            stop, target = backward.token, out.posteriors + backward.token * out.n_topics
            memset(target, 0, out.n_topics * sizeof(float))
        n_forward = min(forward_stop - forward.token, backward.token + 1 - stop)
        run_both(chain, forward, n_forward, backward, backward.token + 1 - stop, out, goal)
        if goal == SUMS:
            fold_sum(out, width, target)
    run_forward(chain, forward, forward_stop, POSTERIORS)
    if out.counts != NULL:
        fold_departures(out, width)
    return first(backward.peak) < LARGEST_MASS and first(backward.mass) < LARGEST_MASS


cdef class Sweep:
    """The buffers for one run of documents, which holds at least one token.

    table: (1 + n_words, width). moves: (2, 4, width), stay and leave for each kind of gap.
    ids: (n_tokens,). kinds, and exits unless None: (n_tokens + 1,), for the gap before each token and at the end.
    cuts: (n_blocks + 1,). checkpoints: (n_blocks + 1, width), the forward row before each block, filled with ROW_SIZE.
    lattices: (2, longest block, width). scales: (2, longest block). scratch: (SCRATCH_ROWS, width).
    """

    cdef Chain chain
    cdef const int64_t[::1] cuts
    cdef float[:, ::1] checkpoints, scales, scratch
    cdef float[:, :, ::1] lattices
    cdef object inputs  # keeps alive what the chain points to

    def __init__(
        self,
        const float[:, ::1] table,
        const float[:, :, ::1] moves,
        const int32_t[::1] ids,
        const uint8_t[::1] kinds,
        const float[::1] exits,
        const int64_t[::1] cuts,
        float[:, ::1] checkpoints,
        float[:, :, ::1] lattices,
        float[:, ::1] scales,
        float[:, ::1] scratch,
    ):
        self.inputs = table.base, moves.base, ids.base, kinds.base, None if exits is None else exits.base
        self.chain.width, self.chain.n_tokens = table.shape[1], ids.shape[0]
        self.chain.table, self.chain.moves = &table[0, 0], &moves[0, 0, 0]
        self.chain.ids, self.chain.kinds = &ids[0], &kinds[0]
        if exits is not None:
            self.chain.exits = &exits[0]
        self.cuts, self.checkpoints = cuts, checkpoints
        self.lattices, self.scales, self.scratch = lattices, scales, scratch

    def advance(self, Py_ssize_t first_block, Py_ssize_t last_block, bint every_block):
        """Run forward through blocks, to fill the checkpoints after them. Return their log-likelihood.

        Without ``every_block``, those that end with a document are left out: nothing depends on their checkpoint.
        """
        cdef Py_ssize_t block, stop
        cdef double log_likelihood = 0
        cdef Forward state
        cdef unsigned saved
        with nogil:
            saved = flush_denormals()
            for block in range(first_block, last_block):
                stop = self.cuts[block + 1]
                if not every_block and self.chain.kinds[stop] == DOCUMENT_GAP:
                    continue
                state = self.begin(block)
                state.row = &self.checkpoints[block + 1, 0]
                run_forward(&self.chain, &state, stop, FILTER)
                log_likelihood += self.log_likelihood(block, &state)
            restore_denormals(saved)
        return log_likelihood

    def smooth(
        self,
        Py_ssize_t first_block,
        Py_ssize_t last_block,
        float[:, ::1] posteriors=None,
        float[:, :] gaps=None,
        const int64_t[::1] edges=None,
        float[:, ::1] sums=None,
        float[:, ::1] counts=None,
        double[:, :, ::1] departures=None,
    ):
        """Smooth blocks, last first. Return their log-likelihood, or NaN if float32 cannot hold the chain.

        The blocks end with a document, or where those of the last call began. One of these may be asked for:

        - posteriors: (n_tokens, n_topics);
        - gaps: (2, n_tokens + 1), the chances of forgetting and of a change; or sums: (n_spans, n_topics), added
          to, with edges: (n_spans + 1,), which rise and cover the tokens; or both;
        - counts, shaped like the table, and departures: (2, 4, width), both added to.
          The chain must have no exits for each gap.
        """
        cdef Outputs out
        memset(&out, 0, sizeof(out))
        out.n_topics, out.scratch = self.chain.width, &self.scratch[0, 0]
        if posteriors is not None:
            out.posteriors, out.n_topics = &posteriors[0, 0], posteriors.shape[1]
        if gaps is not None:
            out.forgetting, out.change = &gaps[0, 0], &gaps[1, 0]
        if sums is not None:
            out.edges, out.sums, out.n_spans, out.n_topics = &edges[0], &sums[0, 0], sums.shape[0], sums.shape[1]
        if counts is not None:
            out.counts, out.departures = &counts[0, 0], &departures[0, 0, 0]
        cdef double log_likelihood
        cdef unsigned saved
        with nogil:
            saved = flush_denormals()
            log_likelihood = self.smooth_blocks(first_block, last_block, &out)
            restore_denormals(saved)
        return log_likelihood

    cdef inline Forward begin(self, Py_ssize_t block) noexcept nogil:
        return begin_forward(
            &self.chain,
            self.cuts[block],
            &self.checkpoints[block, 0],
            &self.lattices[block & 1, 0, 0],
            &self.scales[block & 1, 0],
            self.chain.exits != NULL,
        )

    cdef inline double log_likelihood(self, Py_ssize_t block, const Forward* end) noexcept nogil:
        return log_growth(&self.chain, &self.checkpoints[block, 0], &self.scales[block & 1, 0], end)

    cdef double smooth_blocks(self, Py_ssize_t first_block, Py_ssize_t last_block, const Outputs* out) noexcept nogil:
        cdef Py_ssize_t block, stop, topic, width = self.chain.width
        cdef double log_likelihood = 0
        cdef Forward forward = self.begin(last_block - 1)
        cdef Backward backward
        backward.token, backward.row, backward.scale, backward.message = 0, NULL, NULL, out.scratch
        backward.mass = backward.peak = spread(0)
        memset(out.scratch + width, 0, (1 + 2 * N_KINDS) * width * sizeof(float))
        run_forward(&self.chain, &forward, self.cuts[last_block], POSTERIORS)
        for block in range(last_block - 1, first_block - 1, -1):
            backward.token, backward.row, backward.scale = forward.token - 1, forward.previous, forward.scale
            if self.chain.kinds[forward.token] == DOCUMENT_GAP:
                for topic in range(width):
                    backward.message[topic] = 1
            log_likelihood += self.log_likelihood(block, &forward)
            stop = forward.token
            if block > first_block:
                forward, stop = self.begin(block - 1), self.cuts[block]
            if block > 1:
                fetch_tokens(&self.chain, self.cuts[block - 2], self.cuts[block - 1])
            if not smooth_block(&self.chain, &backward, self.cuts[block], &forward, stop, out):
                return NAN
        return log_likelihood
