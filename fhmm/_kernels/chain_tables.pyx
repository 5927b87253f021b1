"""Work on the forgetful HMM's parameters: the emission table, the M-step and sampling.

Tables are word-major. ``topics`` has shape (n_words, n_topics); ``table`` and ``counts`` have a further first row
for words that are no evidence, and are padded at the front to a width that 8 divides.
"""

from cython cimport floating
from libc.math cimport log
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy

from fhmm._kernels.chain_lanes cimport flush_denormals, restore_denormals


cdef inline floating largest_product(const floating* left, const floating* right, Py_ssize_t size) noexcept nogil:
    """No product is negative, so floats have the order of their bits, and a maximum of integers vectorises."""
    cdef floating value, largest = 0
    cdef int32_t bits = 0, most = 0
    cdef Py_ssize_t place
    for place in range(size):
        value = left[place] * right[place]
        if floating is float:
            memcpy(&bits, &value, 4)
            most = max(most, bits)
        else:
            largest = max(largest, value)
    if floating is float:
        memcpy(&largest, &most, 4)
    return largest


def fill_table(
    const floating[:, ::1] topics,
    const double[::1] background,
    double weight,
    const floating[::1] reachable,
    float[:, ::1] table,
    double[::1] log_scales,
    Py_ssize_t start,
    Py_ssize_t stop,
):
    """Fill the rows of some words with their emissions, mixed with the background and divided by the largest.

    ``reachable``, (n_topics,), is 1 or 0. A word that no topic can emit gets that as its row, and a scale of 0.
    """
    cdef Py_ssize_t n_topics = topics.shape[1], padding = table.shape[1] - n_topics, word, topic
    cdef floating kept = <floating>(1 - weight), shared, largest, value, scaled
    # A positive emission must not round to zero, which would make a path impossible.
    cdef floating floor = <floating>1e-30
    cdef const floating* source
    cdef const floating* mask = &reachable[0]
    cdef float* row
    with nogil:
        for word in range(start, stop):
            source, row = &topics[word, 0], &table[word + 1, padding]
            shared = <floating>(weight * background[word])
            largest = kept * largest_product(source, mask, n_topics) + shared
            log_scales[word + 1] = log(largest)
            for topic in range(8):
                table[word + 1, topic] = 0
            if largest == 0:
                for topic in range(n_topics):
                    row[topic] = <float>mask[topic]
                continue
            for topic in range(n_topics):
                value = (kept * source[topic] + shared) * mask[topic]
                scaled = max(value / largest, floor)
                row[topic] = <float>(scaled if value > 0 else value)


def credit_topics(
    const float[:, ::1] counts,
    const float[:, ::1] more_counts,
    const float[:, ::1] topics,
    const double[::1] background,
    double weight,
    float[:, ::1] credited,
    double[::1] totals,
    Py_ssize_t start,
    Py_ssize_t stop,
):
    """Fill ``credited``, shaped like ``topics``, with the part of the counts that the background does not explain.

    ``more_counts`` may be None. ``totals``, (n_topics,), is added to. The topics are positive.
    """
    cdef Py_ssize_t n_topics = topics.shape[1], padding = counts.shape[1] - n_topics, word, topic
    cdef float kept = <float>(1 - weight), shared, own
    cdef const float* source
    cdef const float* count
    cdef const float* more
    cdef float* row
    cdef double* total = &totals[0]
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word in range(start, stop):
            source, count, row = &topics[word, 0], &counts[word + 1, padding], &credited[word, 0]
            shared = <float>(weight * background[word])
            if more_counts is None:
                memcpy(row, count, n_topics * sizeof(float))
            else:
                more = &more_counts[word + 1, padding]
                for topic in range(n_topics):
                    row[topic] = count[topic] + more[topic]
            if shared > 0:
                for topic in range(n_topics):
                    own = kept * source[topic]
                    row[topic] *= own / (own + shared)
            for topic in range(n_topics):
                total[topic] += row[topic]
        restore_denormals(saved)


def scale_topics(float[:, ::1] topics, const float[::1] factors, float floor, Py_ssize_t start, Py_ssize_t stop):
    """Multiply each topic by its factor, and raise what is less than ``floor``."""
    cdef Py_ssize_t n_topics = topics.shape[1], word, topic
    cdef float* row
    cdef const float* factor = &factors[0]
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word in range(start, stop):
            row = &topics[word, 0]
            for topic in range(n_topics):
                row[topic] = max(row[topic] * factor[topic], floor)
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


def walk(
    const double[:, ::1] exit_probs,
    const uint8_t[::1] kinds,
    const double[::1] draws,
    int32_t topic,
    int32_t[::1] path,
):
    """Turn ``path`` from a fresh topic for each token into the chain's, which takes one only when it forgets.

    exit_probs: (4, n_topics). draws: uniform on [0, 1). ``topic`` is that of the token before.
    """
    cdef Py_ssize_t token
    with nogil:
        for token in range(path.shape[0]):
            if draws[token] < exit_probs[kinds[token], topic]:
                topic = path[token]
            path[token] = topic
