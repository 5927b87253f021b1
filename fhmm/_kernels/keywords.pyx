"""Rank the terms of each segment, in two passes over its words."""

from libc.math cimport log, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from fhmm._kernels.word_facts cimport KEYWORD_CLASS

# The columns of the weights of a class.
cdef enum:
    OWN, ON_NEXT, VOTE


cdef struct Term:
    int32_t total  # in the whole text; the others are of one segment
    int32_t count, word
    double weight, votes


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
    const uint8_t[:, ::1] facts,
    const double[:, ::1] class_weights,
    const float[::1] rarity,
    const int64_t[::1] starts,
    uint8_t[::1] seen_inside,
    int64_t[:, ::1] best,
):
    """Fill ``best`` with one word for each of a segment's best terms, in that term's commonest spelling; then -1.

    terms, forms, gap_kinds: (n_words,). facts: (n_forms, N_FACTS), whose keyword class is a row of class_weights:
    (n_classes, 3), which holds a word's own weight, its factor on the next word's, and its vote for its spelling.
    rarity: (n_terms,). starts: (n_segments,). best: (n_segments, n_best).
    seen_inside: (n_forms,), set where the spelling occurs other than first in a sentence.
    """
    cdef Py_ssize_t n_words = terms.shape[0], n_segments = starts.shape[0], n_best = best.shape[1]
    cdef Py_ssize_t segment, word, start, end, index
    cdef Term* sums = <Term*>calloc(rarity.shape[0] + 1, sizeof(Term))
    cdef double* form_votes = <double*>calloc(facts.shape[0], sizeof(double))
    cdef double* scores = <double*>calloc(n_best, sizeof(double))
    cdef const double* weights
    cdef double weight, score
    cdef Term* term
    try:
        if sums == NULL or form_votes == NULL or scores == NULL:
            raise MemoryError
        with nogil:
            for word in range(n_words):
                if terms[word] >= 0:
                    sums[terms[word]].total += 1
                    seen_inside[forms[word]] |= gap_kinds[word] == 0
            for segment in range(n_segments):
                start, end = starts[segment], starts[segment + 1] if segment + 1 < n_segments else n_words
                for word in range(start, end):
                    weights = &class_weights[facts[forms[word], KEYWORD_CLASS], 0]
                    if terms[word] < 0 or weights[OWN] == 0:
                        continue
                    term, weight = sums + terms[word], weights[OWN]
                    if word > 0 and gap_kinds[word] == 0:
                        weight *= class_weights[facts[forms[word - 1], KEYWORD_CLASS], ON_NEXT]
                    term.count += 1
                    term.weight += weight
                    # A capital at the start of a sentence says nothing about the usual spelling.
                    form_votes[forms[word]] += weights[VOTE] * (1.0 if gap_kinds[word] == 0 else 0.125)
                    if form_votes[forms[word]] > term.votes:
                        term.votes, term.word = form_votes[forms[word]], <int32_t>word
                for index in range(n_best):
                    scores[index], best[segment, index] = 0, -1
                for word in range(start, end):
                    form_votes[forms[word]] = 0
                    if terms[word] < 0 or sums[terms[word]].count == 0:
                        continue
                    term = sums + terms[word]
                    score = score_of(term.weight, term.count, term.total, end - start, n_words - (end - start))
                    # The root keeps a rare word said twice from beating the subject said ten times.
                    insert(score * sqrtf(rarity[terms[word]]), term.word, scores, &best[segment, 0], n_best)
                    term.count, term.weight, term.votes = 0, 0, 0
    finally:
        free(sums)
        free(form_votes)
        free(scores)
