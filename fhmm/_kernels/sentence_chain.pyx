"""Forward-backward for a chain that can forget only before some words, and then in every topic alike.

The topic is the same all through a *sentence*, the words from one such exit to the next. So a word costs one
multiplication, and the recursion takes one step for each sentence.
"""

from libc.stdint cimport int32_t, int64_t

from fhmm._kernels.simd cimport prefetch_row

cdef enum:
    LOOKAHEAD = 8  # words
    RESCALE_EVERY = 4  # words; each can take a weight down by 1e-45

# Above this, a weight survives until the next rescaling.
cdef double LEAST_WEIGHT = 1e-120


cdef inline bint normalise(double* weights, const double* entry, Py_ssize_t n_topics) noexcept nogil:
    """Scale the weights to a sum of 1. Return whether each topic that can be entered is still far from underflow."""
    cdef double total = 1e-300, n_lost = 0
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        total += weights[topic]
    total = 1 / total
    for topic in range(n_topics):
        weights[topic] *= total
        n_lost += 1.0 if weights[topic] < LEAST_WEIGHT * entry[topic] else 0.0
    return n_lost == 0


cdef inline void predict(
    double* row, const double* before, const double* entry, double exit_prob, Py_ssize_t n_topics
) noexcept nogil:
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        row[topic] = (1 - exit_prob) * before[topic] + exit_prob * entry[topic]


cdef inline void emit(double* weights, const float* emission, Py_ssize_t n_topics) noexcept nogil:
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        weights[topic] *= emission[topic]


cdef inline double smooth_step(
    double* row, const double* after, const double* entry, double exit_prob, Py_ssize_t n_topics, double* gain
) noexcept nogil:
    """Turn a sentence's filtered row into its posterior, given the next one's. Return the chance that they differ."""
    cdef double entering = 0, change = 0
    cdef Py_ssize_t topic
    predict(gain, row, entry, exit_prob, n_topics)
    for topic in range(n_topics):
        gain[topic] = after[topic] / (gain[topic] + 1e-300)
        entering += exit_prob * entry[topic] * gain[topic]
        change += exit_prob * entry[topic] * gain[topic] * (1 - row[topic])
    for topic in range(n_topics):
        row[topic] *= (1 - exit_prob) * gain[topic] + entering
    return change


def smooth(
    const float[:, ::1] table,
    const double[::1] entry,
    const int32_t[::1] ids,
    const float[::1] exits,
    const int64_t[::1] edges,
    double[:, ::1] rows,
    float[::1] changes,
    float[:, ::1] sums,
):
    """Fill the zeros ``changes`` (n_tokens,), and ``sums`` (n_spans, n_topics) of the posteriors between ``edges``.

    ``table`` is the chain's. ``ids`` (n_tokens,) is negative for no evidence, and ``exits`` holds the chance of
    forgetting before each token: 1 at the first. ``rows`` is (n_sentences + 1, n_topics) space. Return False, with
    nothing filled, if a sentence is so long or a word so telling that doubles cannot hold the weights.
    """
    cdef Py_ssize_t n_tokens = ids.shape[0], n_topics = entry.shape[0], padding = table.shape[1] - n_topics
    cdef Py_ssize_t token, topic, span = sums.shape[0] - 1, sentence = 0, n_alike = 0
    cdef bint is_safe = True
    with nogil:
        for topic in range(n_topics):
            rows[0, topic] = entry[topic]
        for token in range(n_tokens):
            prefetch_row(&table[max(1 + ids[min(token + LOOKAHEAD, n_tokens - 1)], 0), 0], table.shape[1])
            if exits[token] > 0:
                sentence += 1
                predict(&rows[sentence, 0], &rows[sentence - 1, 0], &entry[0], exits[token], n_topics)
            emit(&rows[sentence, 0], &table[max(1 + ids[token], 0), padding], n_topics)
            if token % RESCALE_EVERY == 0 or token + 1 == n_tokens or exits[token + 1] > 0:
                is_safe &= normalise(&rows[sentence, 0], &entry[0], n_topics)

        for token in range(n_tokens - 1 if is_safe else -1, -1, -1):
            while edges[span] > token:
                span -= 1
            n_alike += 1
            if exits[token] > 0 or edges[span] == token:
                for topic in range(n_topics):
                    sums[span, topic] += <float>(n_alike * rows[sentence, topic])
                n_alike = 0
            if exits[token] > 0 and token > 0:
                sentence -= 1
                changes[token] = <float>smooth_step(
                    &rows[sentence, 0], &rows[sentence + 1, 0], &entry[0], exits[token], n_topics, &rows[0, 0]
                )
    return is_safe
