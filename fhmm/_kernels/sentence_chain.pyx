"""Forward-backward for a chain that can forget only before some words, and then in every topic alike.

The topic is the same all through a *sentence*, the words from one such exit to the next. So a word costs one
multiplication, whatever the exits' probabilities are, and the recursion takes one step for each sentence.
"""

from libc.stdint cimport int32_t, int64_t

from fhmm._kernels.simd cimport prefetch_row

cdef enum:
    LOOKAHEAD = 8  # words
    GROUP = 4  # words between two rescalings

# A weight that stays above this, times its topic's entry probability, has lost no digits to underflow.
cdef double LEAST_WEIGHT = 1e-140


cdef inline double emit(
    double* weights, double scale, const float** rows, const double* entry, Py_ssize_t n_topics
) noexcept nogil:
    """Multiply the weights by a group's emissions and by ``scale``. Return their sum, or 0 if one nears underflow."""
    cdef double total = 0, n_lost = 0
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        weights[topic] *= scale * rows[0][topic] * rows[1][topic] * rows[2][topic] * rows[3][topic]
        total += weights[topic]
        n_lost += 1.0 if weights[topic] < LEAST_WEIGHT * entry[topic] else 0.0
    return 0 if n_lost else total


def multiply_emissions(
    const float[:, ::1] table,
    const double[::1] entry,
    const int32_t[::1] terms,
    const int32_t[::1] term_ids,
    const int64_t[::1] edges,
    int32_t[::1] ids,
    double[:, ::1] likelihoods,
    int32_t[:, ::1] sizes,
):
    """Fill ``likelihoods`` (n_sentences, n_topics), each row up to a factor. Return False if one would underflow.

    ``table`` is the chain's. A word has evidence if neither its term nor that term's id is negative. ``sizes``
    (n_sentences, 2) counts such words, and again with the first word counted anyway. ``ids`` is (n_words + 1,) space.
    """
    cdef Py_ssize_t n_topics = entry.shape[0], padding = table.shape[1] - n_topics
    cdef Py_ssize_t sentence, word, topic, token, member, first = 0, end, n_tokens = 0
    cdef const float* rows[GROUP]
    cdef double total = 1
    with nogil:
        for sentence in range(sizes.shape[0]):
            first, sizes[sentence, 1] = n_tokens, 0
            for word in range(edges[sentence], edges[sentence + 1]):
                ids[n_tokens] = term_ids[terms[word]] if terms[word] >= 0 else -1
                if word == edges[sentence]:
                    sizes[sentence, 1] = ids[n_tokens] < 0
                n_tokens += ids[n_tokens] >= 0
            sizes[sentence, 0] = <int32_t>(n_tokens - first)
            sizes[sentence, 1] += sizes[sentence, 0]

        end = 0
        for sentence in range(sizes.shape[0]):
            first, end, total = end, end + sizes[sentence, 0], 1
            for topic in range(n_topics):
                likelihoods[sentence, topic] = 1
            for token from first <= token < end by GROUP:
                for member in range(GROUP):
                    prefetch_row(&table[1 + ids[min(token + member + LOOKAHEAD, n_tokens - 1)], 0], table.shape[1])
                    rows[member] = &table[1 + ids[token + member] if token + member < end else 0, padding]
                total = emit(&likelihoods[sentence, 0], 1 / total, rows, &entry[0], n_topics)
                if total == 0:
                    break
            if total == 0:
                break
    return total > 0


cdef inline bint observe(
    double* row, const double* likelihoods, const double* entry, Py_ssize_t n_topics
) noexcept nogil:
    """Turn a sentence's predicted row into its filtered one. Return whether it is far from underflow."""
    cdef double total = 1e-300, n_lost = 0
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        row[topic] *= likelihoods[topic]
        total += row[topic]
        n_lost += 1.0 if row[topic] < LEAST_WEIGHT * entry[topic] else 0.0
    total = 1 / total
    for topic in range(n_topics):
        row[topic] *= total
    return n_lost == 0


cdef inline void predict(
    double* row, const double* before, const double* entry, double exit_prob, Py_ssize_t n_topics
) noexcept nogil:
    cdef Py_ssize_t topic
    for topic in range(n_topics):
        row[topic] = (1 - exit_prob) * before[topic] + exit_prob * entry[topic]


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
    return max(change, 0)


def smooth(
    const double[:, ::1] likelihoods,
    const int32_t[:, ::1] sizes,
    const double[::1] entry,
    const float[::1] exits,
    const int64_t[::1] firsts,
    double[:, ::1] rows,
    float[::1] changes,
    float[:, ::1] sums,
):
    """Fill ``changes`` at the gaps between sentences, and add the words' posteriors to ``sums`` (n_spans, n_topics).

    ``exits`` is the chance of forgetting at each gap. A word counts if it has evidence, or follows an exit. Each span
    starts at a sentence of ``firsts``, which ascend. ``rows`` is (n_sentences + 1, n_topics) space. Return False, with
    nothing filled, if doubles cannot hold the weights.
    """
    cdef Py_ssize_t n_sentences = sizes.shape[0], n_topics = entry.shape[0], sentence, topic, span = firsts.shape[0] - 1
    cdef double exit_prob, size
    cdef bint is_safe = True
    with nogil:
        for sentence in range(n_sentences):
            if sentence == 0:
                predict(&rows[0, 0], &entry[0], &entry[0], 1, n_topics)
            else:
                predict(&rows[sentence, 0], &rows[sentence - 1, 0], &entry[0], exits[sentence - 1], n_topics)
            is_safe &= observe(&rows[sentence, 0], &likelihoods[sentence, 0], &entry[0], n_topics)

        for sentence in range(n_sentences - 1 if is_safe else -1, -1, -1):
            exit_prob = exits[sentence - 1] if sentence else 1
            while span >= 0 and firsts[span] > sentence:
                span -= 1
            size = sizes[sentence, 1 if exit_prob > 0 else 0]
            for topic in range(n_topics if span >= 0 else 0):
                sums[span, topic] += <float>(size * rows[sentence, topic])
            if sentence:
                changes[sentence - 1] = <float>min(smooth_step(
                    &rows[sentence - 1, 0], &rows[sentence, 0], &entry[0], exit_prob, n_topics, &rows[n_sentences, 0]
                ), 1)
    return is_safe
