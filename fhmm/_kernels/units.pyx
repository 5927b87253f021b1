"""Bookkeeping over a text's words and its units, the stretches between two gaps."""

from libc.math cimport logf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

cdef extern from "Python.h":
    Py_UCS4 PyUnicode_ReadChar(object text, Py_ssize_t index) except? <Py_UCS4>-1

cdef enum:
    MARK_REACH = 6  # punctuation counts within this many characters of a unit's last word


def renumber(const int32_t[::1] ids, int32_t[::1] slots, int32_t[::1] used, int32_t[::1] numbers):
    """Fill ``used`` with the ids in order of first use and ``numbers`` with their places in it; return how many.

    A negative id gets -1. ``slots`` is zeros, and its length is a power of two above the number of ids.
    """
    cdef Py_ssize_t index
    cdef int32_t n_used = 0
    cdef uint64_t slot, mask = slots.shape[0] - 1
    with nogil:
        for index in range(ids.shape[0]):
            if ids[index] < 0:
                numbers[index] = -1
                continue
            slot = (<uint64_t>ids[index] * 0x9E3779B97F4A7C15ULL >> 32) & mask
            while slots[slot] and used[slots[slot] - 1] != ids[index]:
                slot = (slot + 1) & mask
            if not slots[slot]:
                used[n_used] = ids[index]
                n_used += 1
                slots[slot] = n_used
            numbers[index] = slots[slot] - 1
    return n_used


def keep_content(
    const int32_t[::1] terms, const int64_t[::1] edges, int32_t[::1] kept, int64_t[::1] starts, int64_t[::1] counts
):
    """Copy the terms that are not negative to ``kept`` (n_words,), and count each in ``counts``, which is zeros.

    ``starts`` gets the number kept before each of ``edges``, which ascend from 0 to n_words.
    """
    cdef Py_ssize_t unit, word, n_kept = 0
    with nogil:
        starts[0] = 0
        for unit in range(edges.shape[0] - 1):
            for word in range(edges[unit], edges[unit + 1]):
                kept[n_kept] = terms[word]
                n_kept += terms[word] >= 0
            starts[unit + 1] = n_kept
        for word in range(n_kept):
            counts[kept[word]] += 1


def find_windows(const int64_t[::1] starts, const int64_t[:, ::1] sizes, int64_t[:, :, ::1] bounds):
    """Fill ``bounds`` (n_windows, 2, n_gaps): the first unit of the window before each gap, and the end of the next.

    A window is the fewest whole units, one at least, that hold ``sizes`` (n_windows, 2) tokens, or all that there are.
    ``starts`` (n_gaps + 2,) is each unit's first token.
    """
    cdef Py_ssize_t window, gap, first, end, n_units = starts.shape[0] - 1
    with nogil:
        for window in range(sizes.shape[0]):
            first = end = 0
            for gap in range(n_units - 1):
                while first < gap and starts[first + 1] <= starts[gap + 1] - sizes[window, 0]:
                    first += 1
                end = max(end, gap + 2)
                while end < n_units and starts[end] < starts[gap + 1] + sizes[window, 1]:
                    end += 1
                bounds[window, 0, gap] = first
                bounds[window, 1, gap] = end


def keep_evidence(
    const int32_t[::1] terms,
    const int32_t[::1] term_ids,
    const int64_t[::1] first_words,
    float[::1] exits,
    int32_t[::1] ids,
    int64_t[::1] edges,
):
    """Keep the words that have an id or an exit: write their ids to ``ids``, and close up ``exits``, both (n_words,).

    ``edges`` gets the number kept before each of ``first_words``, which ascend to at most n_words; then the total.
    """
    cdef Py_ssize_t span, word = 0, n_kept = 0, n_spans = first_words.shape[0]
    cdef int32_t found
    cdef float chance
    with nogil:
        for span in range(n_spans + 1):
            while word < (first_words[span] if span < n_spans else terms.shape[0]):
                found, chance = term_ids[terms[word]] if terms[word] >= 0 else -1, exits[word]
                ids[n_kept], exits[n_kept] = found, chance
                n_kept += (found >= 0) | (chance > 0)
                word += 1
            edges[span] = n_kept


def weigh_stems(
    const float[::1] known,
    const int32_t[::1] rows,
    const int64_t[::1] counts,
    float unseen,
    float repeat_weight,
    float[::1] probabilities,
    float[::1] rarity,
):
    """Fill in each stem's probability, from its row of ``known``, and its rarity. Return the tokens without a row.

    Each repeat of a stem in the text adds ``repeat_weight`` to the probability from which the rarity comes.
    """
    cdef Py_ssize_t stem, n_unknown = 0
    with nogil:
        for stem in range(rows.shape[0]):
            probabilities[stem] = known[rows[stem]] if rows[stem] >= 0 else unseen
            n_unknown += counts[stem] * (rows[stem] < 0)
        for stem in range(rows.shape[0]):
            rarity[stem] = max(-4 - logf(max(probabilities[stem] + (counts[stem] - 1) * repeat_weight, unseen)), 1)
    return n_unknown


def find_reach(const int64_t[::1] unit_starts, Py_ssize_t max_units, Py_ssize_t max_tokens, int64_t[::1] reach):
    """Fill ``reach`` (n_units,) with the first unit that may share a segment with each; return the segments' number."""
    cdef Py_ssize_t unit, first = 0, n_segments = 0
    with nogil:
        for unit in range(reach.shape[0]):
            while first < unit and (
                unit - first >= max_units or unit_starts[unit + 1] - unit_starts[first] > max_tokens
            ):
                first += 1
            reach[unit] = first
            n_segments += unit - first + 1
    return n_segments


def find_marks(
    text,
    const int64_t[:, :] spans,
    const int64_t[::1] gaps,
    const int64_t[::1] offsets,
    const uint8_t[::1] kinds,
    uint8_t[::1] out,
):
    """Fill ``out`` (n_gaps,) with the kinds of the marks soon after the word before each gap, and before its offset.

    ``kinds`` has a bit for each kind that a code point belongs to; those past its end belong to none.
    """
    cdef Py_ssize_t gap, start, offset
    cdef uint32_t character
    for gap in range(out.shape[0]):
        out[gap], start = 0, spans[gaps[gap] - 1, 1]
        for offset in range(start, min(offsets[gap], start + MARK_REACH)):
            character = PyUnicode_ReadChar(text, offset)
            if character < kinds.shape[0]:
                out[gap] |= kinds[character]
