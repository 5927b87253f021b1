"""Baum-Welch around the recursions: the tables of expected counts, and the parameters that fit them best.

The counts are added up during the backward recursion, by ``deliver`` in ``forward_backward.pyx``.
``docs/recursion.md`` derives both steps.
"""

from libc.stdint cimport int32_t
from libc.string cimport memset

from fhmm._kernels.rows cimport at, put
from fhmm._kernels.simd cimport LANES, add, flush_denormals, restore_denormals
from fhmm._kernels.tokens cimport prefetch_word, row_of


def assign_rows(
    const int32_t[::1] ids, const double[::1] log_scales, int32_t[::1] rows, int32_t[::1] words, float[:, ::1] counts
):
    """List the words that occur, in rising order, give them rows 1, 2, ... of ``counts``, and clear those and row 0.

    log_scales, rows and words: (1 + n_words,). Returns the number of words listed, and the sum of the tokens' scales.
    """
    cdef Py_ssize_t token, word, place, n_listed = 0
    cdef double log_scale = 0
    with nogil:
        rows[:] = 0
        for token in range(ids.shape[0]):  # for now, how often each word occurs
            rows[row_of(ids[token])] += 1
        for word in range(rows.shape[0] - 1):
            words[n_listed] = <int32_t>word
            n_listed += rows[1 + word] != 0
        for place in range(n_listed):
            log_scale += rows[1 + words[place]] * log_scales[1 + words[place]]
            rows[1 + words[place]] = <int32_t>(1 + place)
        rows[0] = 0
        memset(&counts[0, 0], 0, (1 + n_listed) * counts.shape[1] * sizeof(float))
    return n_listed, log_scale


def add_counts(const float[:, ::1] counts, const int32_t[::1] words, float[:, ::1] total):
    """total[1 + words] += counts[1 : 1 + len(words)]. Both tables have the same padded width."""
    cdef Py_ssize_t width = total.shape[1], place, row, topic
    with nogil:
        for place in range(words.shape[0]):
            prefetch_word(total, words, place, width)
            row = 1 + words[place]
            for topic from 0 <= topic < width by LANES:
                put(total, row, topic, add(at(total, row, topic), at(counts, 1 + place, topic)))


def credit_topics(
    const float[:, ::1] counts,
    const float[:, ::1] topics,
    const double[::1] background,
    double weight,
    float[:, ::1] credited,
    double[::1] totals,
):
    """credited = counts own / (own + shared): the part of each count that the background does not explain.

    topics, which are positive, and credited: (n_words, n_topics). counts: (n_words, width), padded at the front.
    background: (n_words,). totals: (n_topics,), to which the credited counts are added.
    """
    cdef Py_ssize_t n_topics = topics.shape[1], padding = counts.shape[1] - n_topics, word, topic
    cdef float kept = <float>(1 - weight), shared, own
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word in range(topics.shape[0]):
            shared = <float>(weight * background[word])
            for topic in range(n_topics):
                credited[word, topic] = counts[word, padding + topic]
            if shared > 0:
                for topic in range(n_topics):
                    own = kept * topics[word, topic]
                    credited[word, topic] *= own / (own + shared)
            for topic in range(n_topics):
                totals[topic] += credited[word, topic]
        restore_denormals(saved)


def scale_topics(float[:, ::1] topics, const float[::1] factors, float floor):
    """topics = max(topics factors, floor). topics: (n_words, n_topics). factors: (n_topics,)."""
    cdef Py_ssize_t word, topic
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word in range(topics.shape[0]):
            for topic in range(topics.shape[1]):
                topics[word, topic] = max(topics[word, topic] * factors[topic], floor)
        restore_denormals(saved)


def solve_exits(
    const double[:, ::1] exits, const double[:, ::1] stays, const double[::1] factors, double floor, double[::1] base
):
    """Set each topic's base exit probability to the likeliest, given that a gap has min(1, factor * base).

    exits, stays: (n_kinds, n_topics), expected counts. The objective is concave, so its slope is bisected.
    A topic without counts keeps its value.
    """
    cdef Py_ssize_t topic, kind, _
    cdef double low, high, middle, slope, seen, chance
    with nogil:
        for topic in range(base.shape[0]):
            seen = 0
            for kind in range(factors.shape[0]):
                seen += factors[kind] * (exits[kind, topic] + stays[kind, topic])
            if not seen > 0:
                continue
            low, high = floor, 1
            for _ in range(50):
                middle, slope = (low + high) / 2, 0
                for kind in range(factors.shape[0]):
                    chance = factors[kind] * middle
                    if chance < 1:
                        slope += exits[kind, topic] - stays[kind, topic] * chance / (1 - chance)
                    elif stays[kind, topic] > 0:
                        slope -= 1e300
                if slope > 0:
                    low = middle
                else:
                    high = middle
            base[topic] = low
