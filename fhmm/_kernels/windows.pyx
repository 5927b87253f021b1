"""What the two windows beside each gap have in common. Gap ``g`` lies just before word ``gaps[g]``."""

from libc.math cimport INFINITY, log, log1p, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t


cdef inline Py_ssize_t cell(int32_t left, int32_t right) noexcept nogil:
    """Where a word's two counts, clipped at 2, fall in its row of nine log-ratios."""
    return 3 * min(left, 2) + min(right, 2)


cdef inline double move(
    const float* ratios, int32_t* counts, int32_t to_left, int32_t to_right
) noexcept nogil:
    """Change one word's counts in the two windows, and return the change in its log-ratio."""
    cdef double before = ratios[cell(counts[0], counts[1])]
    counts[0] += to_left
    counts[1] += to_right
    return ratios[cell(counts[0], counts[1])] - before


def slide_ratio(
    const int32_t[::1] terms,
    const float[:, ::1] ratios,
    const int64_t[::1] gaps,
    Py_ssize_t window,
    int32_t[:, ::1] counts,
    double[:, ::1] out,
):
    """Fill ``out`` (3, n_gaps): the summed log-ratio, and the content words in the left and the right window.

    ``ratios`` is (n_terms, 9) and ``counts`` (n_terms, 2) zeros. Each word enters, crosses and leaves once.
    """
    cdef Py_ssize_t gap, entered = 0, crossed = 0, gone = 0, n_left = 0, n_right = 0
    cdef int32_t term
    cdef double total = 0
    with nogil:
        for gap in range(gaps.shape[0]):
            while entered < min(gaps[gap] + window, terms.shape[0]):
                term = terms[entered]
                entered += 1
                if term >= 0:
                    total += move(&ratios[term, 0], &counts[term, 0], 0, 1)
                    n_right += 1
            while crossed < gaps[gap]:
                term = terms[crossed]
                crossed += 1
                if term >= 0:
                    total += move(&ratios[term, 0], &counts[term, 0], 1, -1)
                    n_right -= 1
                    n_left += 1
            while gone < gaps[gap] - window:
                term = terms[gone]
                gone += 1
                if term >= 0:
                    total += move(&ratios[term, 0], &counts[term, 0], -1, 0)
                    n_left -= 1
            out[0, gap] = total
            out[1, gap] = n_left
            out[2, gap] = n_right


def profile(
    const double[:, ::1] slid,
    const int64_t[::1] gaps,
    Py_ssize_t n_words,
    double margin,
    double radius,
    int64_t[::1] stack,
    double[:, ::1] out,
):
    """Fill ``out`` (4, n_gaps) from ``slide_ratio``'s result, and return the mean of the first row.

    The rows are the log-ratio for each content word of a window; the same less that mean; how evenly the windows are
    filled; and the distance to a gap with a higher log-ratio, as a share of ``radius`` and at most 1. Of equals, the
    first is higher. Within ``margin`` words of an end, a gap is lowest, and its share at most 0.1.
    """
    cdef Py_ssize_t n_gaps = gaps.shape[0], gap, lower, depth = 0
    cdef double level = 0, n_left, n_right
    cdef double* heights = &out[1, 0] if n_gaps else NULL  # until that row is filled
    with nogil:
        for gap in range(n_gaps):
            n_left, n_right = slid[1, gap], slid[2, gap]
            out[0, gap] = slid[0, gap] / max((n_left + n_right) / 2, 1)
            out[2, gap] = log((min(n_left, n_right) + 0.1) / (max(n_left, n_right) + 5))
            level += out[0, gap] / n_gaps
            heights[gap], out[3, gap] = slid[0, gap], radius
            if min(gaps[gap], n_words - gaps[gap]) < margin:
                heights[gap], out[3, gap] = -INFINITY, 0.1 * radius
        for gap in range(n_gaps):
            while depth and heights[stack[depth - 1]] < heights[gap]:
                depth -= 1
                lower = stack[depth]
                out[3, lower] = min(out[3, lower], <double> (gaps[gap] - gaps[lower]))
            if depth:
                out[3, gap] = min(out[3, gap], <double> (gaps[gap] - gaps[stack[depth - 1]]))
            stack[depth] = gap
            depth += 1
        for gap in range(n_gaps):
            out[1, gap], out[3, gap] = out[0, gap] - level, out[3, gap] / radius
    return level


def link_repeats(const int32_t[::1] items, int32_t[::1] last, int32_t[::1] links):
    """Link each word to the nearest earlier one with its item. ``last`` and ``links`` start at -1."""
    cdef Py_ssize_t word
    with nogil:
        for word in range(items.shape[0]):
            if items[word] >= 0:
                links[word] = last[items[word]]
                last[items[word]] = <int32_t> word


def link_bigrams(const int32_t[::1] terms, const uint8_t[::1] gap_kinds, int32_t[::1] last, int32_t[::1] links):
    """Link the first of two content words in a row to the pair's nearest earlier use.

    ``last`` is a hash table whose length is a power of two above the number of words. It and ``links`` start at -1.
    """
    cdef Py_ssize_t word
    cdef int32_t seen
    cdef uint64_t slot, mask = last.shape[0] - 1
    with nogil:
        for word in range(terms.shape[0] - 1):
            if terms[word] < 0 or terms[word + 1] < 0 or gap_kinds[word + 1]:
                continue
            slot = <uint64_t> terms[word] * 0x9E3779B97F4A7C15ULL + <uint64_t> terms[word + 1] * 0xC2B2AE3D27D4EB4FULL
            slot = (slot >> 32) & mask
            seen = last[slot]
            while seen >= 0 and (terms[seen] != terms[word] or terms[seen + 1] != terms[word + 1]):
                slot = (slot + 1) & mask
                seen = last[slot]
            links[word] = seen
            last[slot] = <int32_t> word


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


def count_crossings(
    const int32_t[::1] links,
    const int64_t[::1] gaps,
    const int64_t[::1] windows,
    int32_t[:, ::1] steps,
    float[:, ::1] out,
):
    """Fill ``out`` (n_gaps, n_windows) with log(1 + links that join the two windows), scaled up to full windows.

    A link counts for one run of places, so it adds two entries to ``steps``: (n_windows, n_words + 1) zeros.
    """
    cdef Py_ssize_t column, word, gap, first, last, window, n_words = links.shape[0]
    cdef int64_t count
    cdef double area
    with nogil:
        for column in range(windows.shape[0]):
            window = windows[column]
            for word in range(n_words):
                if links[word] >= 0:
                    first = max(links[word] + 1, word - window + 1)
                    last = min(word, links[word] + window)
                    if first <= last:
                        steps[column, first] += 1
                        steps[column, last + 1] -= 1
            count = word = 0
            for gap in range(gaps.shape[0]):
                while word <= gaps[gap]:
                    count += steps[column, word]
                    word += 1
                area = <double> min(window, gaps[gap]) * min(window, n_words - gaps[gap])
                out[gap, column] = <float> log1p(count * window / sqrt(area)) if count else 0


def first_use_shares(
    const int32_t[::1] terms,
    const int64_t[::1] gaps,
    const int64_t[::1] windows,
    uint8_t[::1] seen,
    int32_t[:, ::1] totals,
    float[:, ::1] out,
):
    """Fill ``out`` (n_gaps, 2 * n_windows): first uses' share of the content words after each gap, and its rise.

    ``seen`` is (n_terms,) zeros; ``totals`` is (n_words + 1, 2) zeros, for running counts of first uses and words.
    """
    cdef Py_ssize_t word, gap, column, start, stop, n_words = terms.shape[0]
    cdef int32_t term, n_first = 0, n_content = 0
    cdef float before, after
    with nogil:
        for word in range(n_words):
            term = terms[word]
            if term >= 0:
                n_first += 1 - seen[term]
                n_content += 1
                seen[term] = 1
            totals[word + 1, 0] = n_first
            totals[word + 1, 1] = n_content
        for gap in range(gaps.shape[0]):
            word = gaps[gap]
            for column in range(windows.shape[0]):
                start = max(word - windows[column], 0)
                stop = min(word + windows[column], n_words)
                before = <float> (totals[word, 0] - totals[start, 0]) / max(totals[word, 1] - totals[start, 1], 1)
                after = <float> (totals[stop, 0] - totals[word, 0]) / max(totals[stop, 1] - totals[word, 1], 1)
                out[gap, 2 * column] = after
                out[gap, 2 * column + 1] = after - before
