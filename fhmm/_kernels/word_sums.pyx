"""X'W for a sparse X, documents x words: document by document, or word by word from a transposed copy."""

from libc.stdint cimport int32_t, int64_t

from fhmm._kernels.simd cimport flush_denormals, prefetch, restore_denormals
from fhmm._kernels.factor_rows cimport SCATTER, SET, Entries, Line, entries_of, line_of, multiply_line


cdef enum:
    # Words that visit one shard's documents together, so that they find each other's rows in the cache.
    TILE = 128

TILE_ROWS = TILE


cdef struct Columns:
    const int32_t* starts
    Py_ssize_t n_shards
    Py_ssize_t n_words
    Entries entries
    const float* rows
    Py_ssize_t width


def scatter(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    const float[::1] values,
    const float[:, ::1] rows,
    float[:, ::1] table,
):
    """Add X'W to ``table`` (n_words, width). ``rows`` (n_documents, width) is W, and the offsets start at 0."""
    cdef Py_ssize_t document
    cdef Line line
    cdef Entries entries = entries_of(words, values)
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for document in range(rows.shape[0]):
            line = line_of(entries, offsets[document], offsets[document + 1])
            multiply_line(SCATTER, line, &table[0, 0], table.shape[1], &rows[document, 0], True)
        restore_denormals(saved)


def transpose(
    const int64_t[::1] offsets,
    const int32_t[::1] words,
    int32_t first_document,
    int32_t first_entry,
    int32_t[::1] starts,
    int32_t[::1] documents,
    int32_t[::1] places,
):
    """List the ``documents`` of a shard's entries word by word, from ``first_entry`` on.

    ``starts`` (n_words + 1,) holds zeros, and is set to where each word's list begins. ``places`` (n_entries,) is set
    to where each entry went.
    """
    cdef Py_ssize_t document, entry, word
    cdef int32_t place = first_entry, size
    with nogil:
        for entry in range(words.shape[0]):
            starts[words[entry] + 1] += 1
        starts[0] = place
        # Each word's start is kept a step to the right, from where filling moves it on to the next word's.
        for word in range(1, starts.shape[0]):
            size, starts[word] = starts[word], place
            place += size
        for document in range(offsets.shape[0] - 1):
            for entry in range(offsets[document], offsets[document + 1]):
                place = starts[words[entry] + 1]
                starts[words[entry] + 1] = place + 1
                documents[place], places[entry] = first_document + document, place


def put(const float[::1] values, const int32_t[::1] places, float[::1] listed):
    """Copy each value to its place in the lists."""
    cdef Py_ssize_t entry, last = values.shape[0] - 1
    with nogil:
        for entry in range(values.shape[0]):
            prefetch(&listed[places[min(entry + 64, last)]])
            listed[places[entry]] = values[entry]


cdef void gather_shard(
    const Columns* columns, Py_ssize_t shard, Py_ssize_t first_word, Py_ssize_t n_words, float* sums
) noexcept nogil:
    cdef const int32_t* starts = columns.starts + shard * (columns.n_words + 1) + first_word
    cdef Py_ssize_t word, width = columns.width
    cdef Line line
    for word in range(n_words):
        line = line_of(columns.entries, starts[word], starts[word + 1])
        multiply_line(SET, line, columns.rows, width, sums + word * width, True)


cdef void gather_tree(
    const Columns* columns, Py_ssize_t first_shard, Py_ssize_t n_shards, Py_ssize_t first_word, Py_ssize_t n_words,
    float* sums, float* spare,
) noexcept nogil:
    """Add up shards in pairs, then pairs of pairs, as their tables would be."""
    cdef Py_ssize_t place, n_left = 1
    if n_shards == 1:
        gather_shard(columns, first_shard, first_word, n_words, sums)
        return
    while 2 * n_left < n_shards:
        n_left *= 2
    gather_tree(columns, first_shard, n_left, first_word, n_words, sums, spare)
    gather_tree(
        columns, first_shard + n_left, n_shards - n_left, first_word, n_words, spare, spare + TILE * columns.width
    )
    for place in range(n_words * columns.width):
        sums[place] += spare[place]


def gather(
    const int32_t[:, ::1] starts,
    const int32_t[::1] documents,
    const float[::1] values,
    const float[:, ::1] rows,
    float[:, ::1] table,
    Py_ssize_t first_word,
    Py_ssize_t last_word,
    float[:, ::1] scratch,
):
    """Set some words' rows of ``table`` to X'W, from the lists that ``transpose`` made for each row of ``starts``.

    The values are in the order of the lists. ``scratch`` has TILE_ROWS rows for each halving of the shards, and
    at least one.
    """
    cdef Columns columns = Columns(
        &starts[0, 0], starts.shape[0], table.shape[0], entries_of(documents, values), &rows[0, 0], table.shape[1]
    )
    cdef Py_ssize_t word, n_words
    cdef unsigned saved
    with nogil:
        saved = flush_denormals()
        for word from first_word <= word < last_word by TILE:
            n_words = min(last_word - word, <Py_ssize_t>TILE)
            gather_tree(&columns, 0, columns.n_shards, word, n_words, &table[word, 0], &scratch[0, 0])
        restore_denormals(saved)
