"""What the forgetful HMM needs around its recursions: the emission table, blocks of tokens, and sampling.

``topics`` has shape (n_words, n_topics). ``table`` has a further first row for words that are no evidence, and is
padded at the front to a width that 8 divides.
"""

from cython cimport floating
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memchr, memcpy

from fhmm._kernels.tokens cimport DOCUMENT_GAP, row_of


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


def sum_by_word(const double[::1] values, const int32_t[::1] ids):
    """Return the sum of each token's entry in ``values``, which is laid out like the emission table."""
    cdef double total = 0
    cdef Py_ssize_t token
    with nogil:
        for token in range(ids.shape[0]):
            total += values[row_of(ids[token])]
    return total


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
