"""The M-step of Baum-Welch: the topics and exit probabilities that best fit the expected counts.

The counts are added up during the backward recursion, by ``deliver`` in ``forward_backward.pyx``.
``docs/recursion.md`` derives both steps.
"""

from fhmm._kernels.simd cimport flush_denormals, restore_denormals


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
