"""Linking each word to the nearest earlier one that it repeats."""

from libc.stdint cimport int32_t


def link_repeats(const int32_t[::1] items, int32_t[::1] last, int32_t[::1] links):
    """Link each word to the nearest earlier one with its item. ``last`` and ``links`` start at -1."""
    cdef Py_ssize_t word
    with nogil:
        for word in range(items.shape[0]):
            if items[word] >= 0:
                links[word] = last[items[word]]
                last[items[word]] = <int32_t> word


def link_synonyms(
    const int32_t[::1] terms,
    const int32_t[::1] rows,
    const int32_t[::1] starts,
    const int32_t[::1] senses,
    int32_t[:, ::1] last,
    int32_t[::1] links,
):
    """Link each word to the nearest earlier word that has another term and one of its senses.

    Term ``t`` has ``senses[starts[rows[t]]:starts[rows[t] + 1]]``, or none if its row is negative. ``last``
    (n_senses, 2) holds a sense's latest word, and its latest of another term. It and ``links`` start at -1.
    """
    cdef Py_ssize_t word, entry
    cdef int32_t term, sense
    with nogil:
        for word in range(terms.shape[0]):
            term = terms[word]
            if term < 0 or rows[term] < 0:
                continue
            for entry in range(starts[rows[term]], starts[rows[term] + 1]):
                sense = senses[entry]
                if last[sense, 0] >= 0 and terms[last[sense, 0]] != term:
                    last[sense, 1] = last[sense, 0]
                last[sense, 0] = <int32_t> word
                links[word] = max(links[word], last[sense, 1])
