"""Bookkeeping over a text's words and its units, the stretches between two gaps."""

from libc.math cimport log1pf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

cdef extern from "Python.h":
    Py_UCS4 PyUnicode_ReadChar(object text, Py_ssize_t index) except? <Py_UCS4>-1

cdef enum:
    WORD_GAP = 0
    PARAGRAPH_GAP = 2
    # Past these numbers of words, a greater distance or length tells nothing more.
    FAR = 1000
    LONG = 8000
    # Punctuation counts within this many characters of a unit's last word.
    MARK_REACH = 6
    N_MARKS = 5
    MOST_COLUMNS = 64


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


def measure(
    const int64_t[::1] edges,
    const int64_t[::1] content_starts,
    const uint8_t[::1] gap_kinds,
    const int32_t[::1] forms,
    const uint8_t[::1] shapes,
    float[:, ::1] out,
):
    """Fill the columns 0 to 9, 15 and 16 of the structure clue's ``out`` (n_gaps, n), for n_gaps >= 1.

    ``shapes`` (n_spellings,) is 1 for a capitalised spelling and 2 for a number.
    """
    cdef Py_ssize_t n_gaps = out.shape[0], gap, word, first, end, n_paragraphs = 0, n_capitals, n_numbers
    cdef int64_t n_words = edges[n_gaps + 1]
    cdef float length = log1pf(edges[1]), content = log1pf(content_starts[1]), whole = log1pf(min(n_words, LONG))
    with nogil:
        for gap in range(n_gaps):
            n_paragraphs += gap_kinds[edges[gap + 1]] == PARAGRAPH_GAP
        for gap in range(n_gaps):
            first, end = edges[gap + 1], edges[gap + 2]
            out[gap, 0], out[gap, 2] = length, content
            length, content = log1pf(end - first), log1pf(content_starts[gap + 2] - content_starts[gap + 1])
            out[gap, 1], out[gap, 3] = length, content
            out[gap, 4], out[gap, 5], out[gap, 6] = log1pf(min(first, FAR)), log1pf(min(n_words - first, FAR)), whole
            out[gap, 7] = gap_kinds[first] == PARAGRAPH_GAP
            out[gap, 8] = sqrtf(<float>n_paragraphs / n_gaps)
            out[gap, 9] = gap_kinds[first] == WORD_GAP
            # Any word has a capital at the start of a sentence.
            n_capitals, n_numbers = 0, shapes[forms[first]] >> 1
            for word in range(first + 1, end):
                n_capitals += shapes[forms[word]] & 1
                n_numbers += shapes[forms[word]] >> 1
            out[gap, 15], out[gap, 16] = <float>n_capitals / (end - first), <float>n_numbers / (end - first)


def find_marks(text, const int64_t[::1] starts, const int64_t[::1] ends, const uint8_t[::1] kinds, float[:, :] out):
    """Set ``out[gap, kind]`` (n_gaps, 5) to 1 for each mark early in ``text[starts[gap]:ends[gap]]``.

    ``kinds`` has a bit for each kind that a code point belongs to; those past its end belong to none.
    """
    cdef Py_ssize_t gap, offset, kind
    cdef uint32_t character, found
    for gap in range(out.shape[0]):
        found = 0
        for offset in range(starts[gap], min(ends[gap], starts[gap] + MARK_REACH)):
            character = PyUnicode_ReadChar(text, offset)
            if character < kinds.shape[0]:
                found |= kinds[character]
        for kind in range(N_MARKS):
            out[gap, kind] = found >> kind & 1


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


def count_function_words(
    const int32_t[::1] terms,
    const int32_t[::1] forms,
    const int64_t[::1] edges,
    int32_t[:, ::1] space,
    float[:, ::1] out,
):
    """Count in each unit the commonest spellings of stop words, each use as (2 + its uses in all) ** -0.5.

    Only spellings used twice count, and the first numbered wins a tie. ``out`` (n_units, n) is zeros, with n below
    MOST_COLUMNS, and so is ``space`` (2, n_spellings).
    """
    cdef Py_ssize_t n_columns = out.shape[1], n_chosen = 0, unit, word, form, place
    cdef int32_t chosen[MOST_COLUMNS]
    cdef float weights[MOST_COLUMNS]
    with nogil:
        for word in range(forms.shape[0]):
            space[0, forms[word]] += terms[word] < 0
        for form in range(space.shape[1]):
            if space[0, form] > 1:
                place = n_chosen
                while place > 0 and space[0, chosen[place - 1]] < space[0, form]:
                    chosen[place] = chosen[place - 1]
                    place -= 1
                chosen[place] = <int32_t>form
                n_chosen += n_chosen < n_columns
        # The other spellings add nothing to the first column, which saves a branch.
        weights[0] = 0
        for place in range(n_chosen):
            space[1, chosen[place]] = <int32_t>place + 1
            weights[place + 1] = 1 / sqrtf(space[0, chosen[place]] + <float>2)
        for unit in range(out.shape[0]):
            for word in range(edges[unit], edges[unit + 1]):
                place = space[1, forms[word]]
                out[unit, place - (place > 0)] += weights[place]
