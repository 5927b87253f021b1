"""Rank the terms of each segment, in two passes over its words."""

from libc.math cimport log
from libc.stdint cimport int32_t, int64_t, uint8_t

# The columns of term_sums. All but the first are of the current segment.
cdef enum:
    TOTAL, COUNT, WEIGHT, VOTES, WORD


cdef inline double score_of(
    double weight, double count, double total, double n_inside, double n_outside
) noexcept nogil:
    """Grows with a term's weighted count, and with how much commoner it is inside the segment than outside."""
    cdef double score = log(1 + weight * weight / (count + 1))
    if n_outside > 0:
        score *= log(1 + (count / n_inside) * n_outside / (total - count + 1))
    return score


cdef inline void insert(
    double score, int64_t word, double* scores, int64_t* words, Py_ssize_t n_best
) noexcept nogil:
    """Keep ``scores`` descending; of equal scores the earlier stays ahead."""
    cdef Py_ssize_t place = n_best - 1
    if not score > scores[place]:
        return
    while place > 0 and score > scores[place - 1]:
        scores[place] = scores[place - 1]
        words[place] = words[place - 1]
        place -= 1
    scores[place] = score
    words[place] = word


def rank(
    const int32_t[::1] terms,
    const int32_t[::1] forms,
    const uint8_t[::1] gap_kinds,
    const uint8_t[::1] classes,
    const double[:, ::1] class_weights,
    const float[::1] rarity,
    const int64_t[::1] starts,
    double[:, ::1] term_sums,
    double[::1] form_votes,
    uint8_t[::1] seen_inside,
    double[:, ::1] scores,
    int64_t[:, ::1] best,
):
    """Fill ``best`` with one word for each of a segment's best terms, in that term's commonest spelling.

    terms, forms, gap_kinds: (n_words,). classes: (n_forms,), a row of class_weights: (n_classes, 3), which holds
    a word's own weight, its factor on the next word's, and its vote for its spelling. rarity: (n_terms,).
    starts: (n_segments,). Zeroed scratch: term_sums (n_terms, 5), form_votes (n_forms,), scores (n_segments, n_best).
    seen_inside: (n_forms,), set where the spelling occurs other than first in a sentence.
    best: (n_segments, n_best), left as it was past the last term that scores.
    """
    cdef Py_ssize_t n_words = terms.shape[0], n_segments = starts.shape[0], n_best = best.shape[1]
    cdef Py_ssize_t segment, word, end
    cdef int32_t term, form
    cdef double weight
    cdef double* sums
    with nogil:
        for word in range(n_words):
            if terms[word] >= 0:
                term_sums[terms[word], TOTAL] += 1
                seen_inside[forms[word]] |= gap_kinds[word] == 0
        for segment in range(n_segments):
            end = starts[segment + 1] if segment + 1 < n_segments else n_words
            for word in range(starts[segment], end):
                term, form = terms[word], forms[word]
                weight = class_weights[classes[form], 0]
                if term < 0 or weight == 0:
                    continue
                if word > 0 and gap_kinds[word] == 0:
                    weight *= class_weights[classes[forms[word - 1]], 1]
                sums = &term_sums[term, 0]
                sums[COUNT] += 1
                sums[WEIGHT] += weight
                # A capital at the start of a sentence says nothing about the usual spelling.
                form_votes[form] += class_weights[classes[form], 2] * (1.0 if gap_kinds[word] == 0 else 0.125)
                if form_votes[form] > sums[VOTES]:
                    sums[VOTES] = form_votes[form]
                    sums[WORD] = word
            for word in range(starts[segment], end):
                term = terms[word]
                form_votes[forms[word]] = 0
                if term < 0 or term_sums[term, COUNT] == 0:
                    continue
                sums = &term_sums[term, 0]
                weight = score_of(
                    sums[WEIGHT], sums[COUNT], sums[TOTAL], end - starts[segment], n_words - (end - starts[segment])
                )
                insert(weight * rarity[term], <int64_t>sums[WORD], &scores[segment, 0], &best[segment, 0], n_best)
                sums[COUNT] = sums[WEIGHT] = sums[VOTES] = 0
