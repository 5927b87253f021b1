"""Rank the terms of each segment, in two passes over its words."""

from libc.math cimport log, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc

from fhmm._kernels.word_facts cimport KEYWORD_CLASS

# The columns of the weights of a class.
cdef enum:
    OWN, ON_NEXT, VOTE


cdef struct Term:
    int32_t total  # in the whole text; the others are of one segment
    int32_t count, word
    double weight, votes


cdef inline double score_of(const Term* term, double n_inside, double n_outside, double least) noexcept nogil:
    """Grows with a term's weighted count, and with how much commoner it is inside the segment than outside.

    It is 0 if it is sure to be less than ``least``, as most are: log(1 + x) is at most x / sqrt(1 + x).
    """
    cdef double use = term.weight * term.weight / (term.count + 1)
    cdef double contrast = (term.count / n_inside) * n_outside / (term.total - term.count + 1)
    if n_outside == 0:
        return log(1 + use)
    if (use * contrast) ** 2 < least ** 2 * (1 + use) * (1 + contrast):
        return 0
    return log(1 + use) * log(1 + contrast)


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
    cdef Py_ssize_t segment, word, size, place, first, end = 0, n_content = 0
    cdef int32_t* content = <int32_t*>malloc((n_words + 1) * sizeof(int32_t))
    cdef Term* sums = <Term*>calloc(rarity.shape[0] + 1, sizeof(Term))
    cdef double* form_votes = <double*>calloc(facts.shape[0], sizeof(double))
    cdef double* scores = <double*>calloc(n_best, sizeof(double))
    cdef const double* weights
    cdef double weight, score
    cdef Term* term
    try:
        if content == NULL or sums == NULL or form_votes == NULL or scores == NULL:
            raise MemoryError
        with nogil:
            for word in range(n_words):
                content[n_content] = <int32_t>word
                n_content += terms[word] >= 0
            content[n_content] = <int32_t>n_words
            for word in content[:n_content]:
                sums[terms[word]].total += 1
                seen_inside[forms[word]] |= gap_kinds[word] == 0
            for segment in range(n_segments):
                size = (starts[segment + 1] if segment + 1 < n_segments else n_words) - starts[segment]
                first = end
                while content[first] < starts[segment]:
                    first += 1
                end = first
                while content[end] < starts[segment] + size:
                    end += 1
                for word in content[first:end]:
                    weights = &class_weights[facts[forms[word], KEYWORD_CLASS], 0]
                    if weights[OWN] == 0:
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
                for place in range(n_best):
                    scores[place], best[segment, place] = 0, -1
                for word in content[first:end]:
                    term, form_votes[forms[word]] = sums + terms[word], 0
                    if term.count:
                        # The root keeps a rare word said twice from beating the subject said ten times.
                        weight = sqrtf(rarity[terms[word]])
                        score = weight * score_of(term, size, n_words - size, scores[n_best - 1] / weight)
                        insert(score, term.word, scores, &best[segment, 0], n_best)
                        term.count, term.weight, term.votes = 0, 0, 0
    finally:
        free(content)
        free(sums)
        free(form_votes)
        free(scores)
