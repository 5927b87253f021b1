"""The forgetful HMM's likeliest path: the forward recursion in logarithms, with a maximum in place of each sum.

Each call takes one block. ``kinds`` has shape (n_tokens + 1,) and picks, for the gap before each token and after
the last, a row of ``stay`` and ``leave``. Row 0 of a lattice is the state before the block. As in
``forward_backward.pyx``, a forward row is divided by the entry probabilities, and leave is exit times entry.
A word that cannot occur at its place is taken as no evidence.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from fhmm._kernels.rows cimport at, put
from fhmm._kernels.simd cimport LANES, add, first, lanes, larger, largest_across, spread, subtract
from fhmm._kernels.tokens cimport prefetch_word, row_of


cdef struct Best:
    lanes ghost  # the score of the best path that leaves its topic at the next gap
    lanes overall


cdef inline Best viterbi_step(
    const float[:, ::1] emission,
    const float[:, ::1] stay,
    const float[:, ::1] leave,
    const int32_t[::1] kinds,
    float[:, ::1] score,
    Py_ssize_t token,
    Py_ssize_t word,
    Best best,
) noexcept nogil:
    """score[t] = emission[t] + max(stay + score[t - 1], ghost), less the best of score[t - 1] to stay near zero."""
    cdef Py_ssize_t before = kinds[token], after = kinds[token + 1], topic
    cdef lanes value, ghost = spread(-INFINITY), overall = spread(-INFINITY)
    for topic from 0 <= topic < score.shape[1] by LANES:
        value = larger(add(at(score, token, topic), at(stay, before, topic)), best.ghost)
        value = add(value, subtract(at(emission, word, topic), best.overall))
        put(score, token + 1, topic, value)
        ghost = larger(ghost, add(value, at(leave, after, topic)))
        overall = larger(overall, value)
    best.ghost, best.overall = largest_across(ghost), largest_across(overall)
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
    cdef Py_ssize_t width = log_table.shape[1], token, topic
    cdef float best_leaving = -INFINITY, best_overall = -INFINITY
    cdef Best best, following
    with nogil:
        for topic in range(width):
            best_leaving = max(best_leaving, lattice[0, topic] + leave[kinds[0], topic])
            best_overall = max(best_overall, lattice[0, topic])
        best.ghost, best.overall = spread(best_leaving), spread(best_overall)
        for token in range(ids.shape[0]):
            prefetch_word(log_table, ids, token, width)
            following = viterbi_step(log_table, stay, leave, kinds, lattice, token, row_of(ids[token]), best)
            if not first(following.overall) > -INFINITY:
                following = viterbi_step(log_table, stay, leave, kinds, lattice, token, 0, best)
            best = following
            leaving[token + 1] = first(best.ghost)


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
