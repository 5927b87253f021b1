"""Forward-backward in logarithms, for the chains that float32 cannot hold. It is exact and slow.

Each call takes one block, laid out as in ``viterbi.pyx``. A word that cannot occur at its place is no evidence.
"""

from libc.math cimport INFINITY, exp, log, log1p
from libc.stdint cimport int32_t

from fhmm._kernels.tokens cimport row_of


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
