"""The forgetful HMM in logarithms: Viterbi, and an exact forward-backward for chains that float32 cannot hold.

Each call takes one block. ``kinds`` has shape (n_tokens + 1,) and picks, for the gap before each token and after
the last, a row of ``stay`` and ``leave``. Row 0 of a lattice is the state before the block. As in
``chain_steps.pxd``, a forward row is divided by the entry probabilities, and leave is exit times entry.
A word that cannot occur at its place is taken as no evidence.
"""

from libc.math cimport INFINITY, exp, log, log1p
from libc.stdint cimport int32_t

from fhmm._kernels.chain_lanes cimport (
    LANES,
    LOOKAHEAD,
    add,
    first,
    lanes,
    larger,
    largest_across,
    load,
    prefetch_row,
    row_of,
    spread,
    store,
    subtract,
)


cdef struct Best:
    lanes leaving
    lanes overall


cdef inline Best best_step(
    const float* previous,
    Best best,
    const float* stay,
    const float* emission,
    const float* leave,
    float* row,
    Py_ssize_t width,
) noexcept nogil:
    cdef lanes value, leaving = spread(-INFINITY), overall = spread(-INFINITY)
    cdef Py_ssize_t topic
    for topic from 0 <= topic < width by LANES:
        value = larger(add(load(previous + topic), load(stay + topic)), best.leaving)
        value = add(value, subtract(load(emission + topic), best.overall))
        store(row + topic, value)
        leaving = larger(leaving, add(value, load(leave + topic)))
        overall = larger(overall, value)
    best.leaving, best.overall = largest_across(leaving), largest_across(overall)
    return best


def best_scores(
    const float[:, ::1] log_table,
    const float[:, ::1] stay,
    const float[:, ::1] leave,
    const int32_t[::1] ids,
    const int32_t[::1] kinds,
    float[:, ::1] lattice,
    float[::1] leaving,
):
    """Fill the lattice with the score of the best path to each state, and ``leaving`` with that to the ghost state.

    Here ``stay`` includes the way out and back in. lattice: (n_tokens + 1, width). leaving: (n_tokens + 1,).
    """
    cdef Py_ssize_t n_tokens = ids.shape[0], width = log_table.shape[1], token, topic, word
    cdef float best_leaving = -INFINITY, best_overall = -INFINITY
    cdef Best best, following
    with nogil:
        for topic in range(width):
            best_leaving = max(best_leaving, lattice[0, topic] + leave[kinds[0], topic])
            best_overall = max(best_overall, lattice[0, topic])
        best.leaving, best.overall = spread(best_leaving), spread(best_overall)
        for token in range(n_tokens):
            # The processor fetches the rest of a long row by itself.
            prefetch_row(&log_table[row_of(ids[min(token + LOOKAHEAD, n_tokens - 1)]), 0], min(width, <Py_ssize_t>256))
            word = row_of(ids[token])
            while True:
                following = best_step(
                    &lattice[token, 0],
                    best,
                    &stay[kinds[token], 0],
                    &log_table[word, 0],
                    &leave[kinds[token + 1], 0],
                    &lattice[token + 1, 0],
                    width,
                )
                if first(following.overall) > -INFINITY or word == 0:
                    break
                word = 0
            best = following
            leaving[token + 1] = first(best.leaving)


def trace_back(
    const float[:, ::1] stay,
    const float[:, ::1] leave,
    const int32_t[::1] kinds,
    const float[:, ::1] lattice,
    const float[::1] leaving,
    Py_ssize_t n_topics,
    Py_ssize_t following,
    int32_t[::1] path,
):
    """Fill ``path`` with the best topics, given that of the token after the block (-1 at the end of a document)."""
    cdef Py_ssize_t width = stay.shape[1], padding = width - n_topics, state = following + padding, gap, topic
    cdef float best
    with nogil:
        for gap in range(path.shape[0], 0, -1):
            if state < padding or lattice[gap, state] + stay[kinds[gap], state] < leaving[gap]:
                best, state = -INFINITY, padding
                for topic in range(padding, width):
                    if lattice[gap, topic] + leave[kinds[gap], topic] > best:
                        best, state = lattice[gap, topic] + leave[kinds[gap], topic], topic
            path[gap - 1] = <int32_t>(state - padding)


cdef inline double log_add(double left, double right) noexcept nogil:
    cdef double high = max(left, right), low = min(left, right)
    return high if low == -INFINITY else high + log1p(exp(low - high))


cdef double log_dot(const double* left, const double* right, Py_ssize_t width) noexcept nogil:
    cdef double high = -INFINITY, total = 0
    cdef Py_ssize_t topic
    for topic in range(width):
        high = max(high, left[topic] + right[topic])
    if high == -INFINITY:
        return high
    for topic in range(width):
        total += exp(left[topic] + right[topic] - high)
    return high + log(total)


def filter_exactly(
    const float[:, ::1] log_table,
    const double[::1] entry,
    const double[:, ::1] stay,
    const double[:, ::1] leave,
    const int32_t[::1] ids,
    const int32_t[::1] kinds,
    double[:, ::1] lattice,
):
    """Fill the lattice, (n_tokens + 1, width), with forward rows. Return the block's log-likelihood."""
    cdef Py_ssize_t width = log_table.shape[1], token, topic, word
    cdef double mass, total, log_likelihood = 0
    cdef bint possible = True
    with nogil:
        for token in range(ids.shape[0]):
            mass = log_dot(&lattice[token, 0], &leave[kinds[token], 0], width)
            word = row_of(ids[token])
            while True:
                for topic in range(width):
                    lattice[token + 1, topic] = (
                        log_add(lattice[token, topic] + stay[kinds[token], topic], mass) + log_table[word, topic]
                    )
                total = log_dot(&lattice[token + 1, 0], &entry[0], width)
                if total > -INFINITY or word == 0:
                    break
                word, possible = 0, False
            for topic in range(width):
                lattice[token + 1, topic] -= total
            log_likelihood += total
    return log_likelihood if possible else -INFINITY


def smooth_exactly(
    const double[:, ::1] stay,
    const double[:, ::1] leave,
    const int32_t[::1] kinds,
    const double[:, ::1] lattice,
    double[:, ::1] posteriors,
    double[:, ::1] exits,
    double[::1] change,
):
    """Fill all but the last row of ``posteriors``, (n_tokens + 1, width), which is that of the following token.

    exits: (n_tokens, width), the chance of leaving each topic after each token. change: (n_tokens,), likewise.
    """
    cdef Py_ssize_t width = stay.shape[1], gap, topic
    cdef double mass, forgetting, returned, origin, entered
    with nogil:
        for gap in range(change.shape[0], 0, -1):
            mass = log_dot(&lattice[gap, 0], &leave[kinds[gap], 0], width)
            forgetting = returned = 0
            for topic in range(width):
                origin = entered = 0
                if mass > -INFINITY:
                    origin = exp(lattice[gap, topic] + leave[kinds[gap], topic] - mass)
                    entered = posteriors[gap, topic] / (1 + exp(lattice[gap, topic] + stay[kinds[gap], topic] - mass))
                posteriors[gap - 1, topic] = posteriors[gap, topic] - entered
                exits[gap - 1, topic] = origin
                forgetting += entered
                returned += entered * origin
            for topic in range(width):
                exits[gap - 1, topic] *= forgetting
                posteriors[gap - 1, topic] += exits[gap - 1, topic]
            change[gap - 1] = max(forgetting - returned, 0)
