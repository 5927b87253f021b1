"""Rank the terms of each segment, in two passes over its content words."""

from libc.math cimport log, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free, malloc

from fhmm._kernels.word_facts cimport KEYWORD_CLASS, N_FACTS

# The columns of the weights of a class.
cdef enum:
    OWN, ON_NEXT, VOTE, N_WEIGHTS


cdef struct Term:
    int32_t total  # in the whole text; the others are of one segment
    int32_t count, word
    double weight, votes


cdef struct Tally:  # the first six are the arguments of ``rank``
    const int32_t* terms
    const int32_t* forms
    const uint8_t* gap_kinds
    const uint8_t* facts
    const double* class_weights
    const float* rarity
    Term* sums
    double* form_votes


cdef inline double weight_of(const Tally* tally, Py_ssize_t word, int column) noexcept nogil:
    cdef uint8_t keyword_class = tally.facts[<Py_ssize_t>tally.forms[word] * N_FACTS + KEYWORD_CLASS]
    return tally.class_weights[keyword_class * N_WEIGHTS + column]


cdef inline void add(Tally* tally, int32_t word) noexcept nogil:
    """Count a word for its term, and let it vote for its spelling."""
    cdef Term* term = tally.sums + tally.terms[word]
    cdef double* votes = tally.form_votes + tally.forms[word]
    cdef bint is_inside = tally.gap_kinds[word] == 0
    if weight_of(tally, word, OWN) == 0:
        return
    term.count += 1
    term.weight += weight_of(tally, word, OWN) * (weight_of(tally, word - 1, ON_NEXT) if is_inside and word else 1)
    # A capital at the start of a sentence says nothing about the usual spelling.
    votes[0] += weight_of(tally, word, VOTE) * (1.0 if is_inside else 0.125)
    if votes[0] > term.votes:
        term.votes, term.word = votes[0], word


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


cdef void rank_segment(
    Tally* tally, const int32_t* content, Py_ssize_t n_content, double n_inside, double n_outside, double* scores,
    int64_t* best, Py_ssize_t n_best,
) noexcept nogil:
    """``content`` are the segment's content words. The tally is left ready for the next segment."""
    cdef Py_ssize_t place
    cdef int32_t word
    cdef double rarity, score
    cdef Term* term
    for place in range(n_best):
        scores[place], best[place] = 0, -1
    for word in content[:n_content]:
        add(tally, word)
    for word in content[:n_content]:
        term, tally.form_votes[tally.forms[word]] = tally.sums + tally.terms[word], 0
        if term.count:
            # The root keeps a rare word said twice from beating the subject said ten times.
            rarity = sqrtf(tally.rarity[tally.terms[word]])
            score = rarity * score_of(term, n_inside, n_outside, scores[n_best - 1] / rarity)
            insert(score, term.word, scores, best, n_best)
            term.count, term.weight, term.votes = 0, 0, 0


cdef inline const int32_t* first_from(const int32_t* content, Py_ssize_t word) noexcept nogil:
    while content[0] < word:
        content += 1
    return content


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
    if not rarity.shape[0]:
        best[:, :] = -1
        return
    cdef Py_ssize_t n_words = terms.shape[0], n_segments = starts.shape[0], n_best = best.shape[1]
    cdef Py_ssize_t segment, word, end, size, n_content = 0
    cdef int32_t* content = <int32_t*>malloc((n_words + 1) * sizeof(int32_t))
    cdef double* scores = <double*>malloc(n_best * sizeof(double))
    cdef Tally tally = Tally(
        &terms[0], &forms[0], &gap_kinds[0], &facts[0, 0], &class_weights[0, 0], &rarity[0],
        <Term*>calloc(rarity.shape[0], sizeof(Term)), <double*>calloc(facts.shape[0], sizeof(double)),
    )
    cdef const int32_t* first
    cdef const int32_t* after = content
    try:
        if content == NULL or scores == NULL or tally.sums == NULL or tally.form_votes == NULL:
            raise MemoryError
        with nogil:
            for word in range(n_words):
                content[n_content] = <int32_t>word
                n_content += terms[word] >= 0
            content[n_content] = <int32_t>n_words  # where every search stops
            for word in content[:n_content]:
                tally.sums[terms[word]].total += 1
                seen_inside[forms[word]] |= gap_kinds[word] == 0
            for segment in range(n_segments):
                end = starts[segment + 1] if segment + 1 < n_segments else n_words
                first, size = first_from(after, starts[segment]), end - starts[segment]
                after = first_from(first, end)
                rank_segment(&tally, first, after - first, size, n_words - size, scores, &best[segment, 0], n_best)
    finally:
        free(content)
        free(scores)
        free(tally.sums)
        free(tally.form_votes)
