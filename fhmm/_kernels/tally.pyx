"""Count the terms of a corpus."""

from libc.stdint cimport int32_t, int64_t


cdef extern from "bits.h" nogil:
    void fetch "fhmm_fetch"(const void* address)


def count_terms(
    int32_t[::1] ids,
    const int64_t[::1] offsets,
    int64_t first_document,
    const int32_t[::1] form_terms,
    int64_t[::1] form_counts,
    int64_t[:, ::1] term_documents,
):
    """Turn ``ids`` from forms into terms, and count the uses of each form.

    Row ``term + 2`` of ``term_documents`` holds the number of documents with the term, and 1 + the last of them.
    The first two rows take the negative ids, which spares a branch that cannot be predicted.
    """
    cdef Py_ssize_t document, token
    cdef int64_t stamp
    cdef int32_t term
    with nogil:
        for document in range(offsets.shape[0] - 1):
            stamp = first_document + document + 1
            for token in range(offsets[document], offsets[document + 1]):
                if token + 32 < ids.shape[0]:  # rare words miss the cache three times
                    fetch(&form_counts[ids[token + 32]])
                    fetch(&form_terms[ids[token + 32]])
                    fetch(&term_documents[form_terms[ids[token + 16]] + 2, 0])
                form_counts[ids[token]] += 1
                term = form_terms[ids[token]]
                ids[token] = term
                term_documents[term + 2, 0] += term_documents[term + 2, 1] != stamp
                term_documents[term + 2, 1] = stamp


def renumber(int32_t[::1] ids, const int32_t[::1] final_ids):
    """Replace each id by ``final_ids[id + 2]``."""
    cdef Py_ssize_t token
    with nogil:
        for token in range(ids.shape[0]):
            ids[token] = final_ids[ids[token] + 2]


def count_rows(
    const int32_t[::1] ids,
    const int64_t[::1] offsets,
    int64_t[::1] places,
    int64_t[::1] row_ends,
    int32_t[::1] columns,
    int32_t[::1] counts,
):
    """Write each document's distinct ids and their counts, and return how many there are in all.

    ``places`` has an entry for each term, and starts at -1. ``columns`` and ``counts`` have room for every token.
    """
    cdef Py_ssize_t document, token, entry, end, place, row_start, n_entries = 0
    cdef bint is_new
    cdef int32_t term
    with nogil:
        for document in range(offsets.shape[0] - 1):
            row_start = end = n_entries
            # Neither test could be predicted, so each loop always writes, and steps on only if the test holds.
            for token in range(offsets[document], offsets[document + 1]):
                columns[end], counts[end] = ids[token], 0
                end += ids[token] >= 0
            for entry in range(row_start, end):
                term = columns[entry]
                is_new = places[term] < row_start
                place = max(places[term], is_new * n_entries)
                places[term], columns[n_entries] = place, term
                counts[place] += 1
                n_entries += is_new
            row_ends[document] = n_entries
    return n_entries
