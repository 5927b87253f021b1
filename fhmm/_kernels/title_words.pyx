"""Describe the words that could stand in each segment's title."""

from libc.math cimport logf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from fhmm._kernels.word_facts cimport (
    BURSTINESS, CAPITAL_SHARE, CUE, DETERMINER, HEADING_RATE, HYPHEN, LENGTH, NAME, NOUN_SHARE, OF, PLURAL, POSSESSIVE,
    QUESTION, RARITY, SPOKEN, STOP, THE,
)

cdef enum:
    OPENING = 80  # a word that a segment uses once counts only among its first so many
    SUBJECT = 4  # words at the start of a sentence

N_FEATURES = 30
SPREAD = 28  # the column that has the share of the segments that use the word


cdef struct Term:  # in the whole text
    int32_t total, n_segments, last_segment, n_before, last_word


cdef struct Use:  # in one segment; places count from its start
    int32_t count, first, second, last, word, row
    int32_t n_nominal, n_names, n_plural, n_determined, n_before_of, n_heads, n_subjects
    float earliness, asked, first_cue, best_cue


cdef struct Text:
    const int32_t* terms
    const int32_t* forms
    const uint8_t* facts
    Py_ssize_t n_facts
    const uint8_t* joints
    const uint8_t* classes


cdef int32_t count_uses(const Text* text, Py_ssize_t start, Py_ssize_t end, Use* uses) noexcept nogil:
    """Add up what a segment does with each term. Return the highest count of a noun or adjective."""
    cdef Py_ssize_t word, sentence = start, sentence_end = start
    cdef int32_t most = 1, place
    cdef float cue = 0, earliness
    cdef const uint8_t* facts
    cdef Use* use
    cdef bint is_continued
    for word in range(start, end):
        if word == sentence_end:
            sentence, sentence_end, cue = word, word + 1, 0
            while sentence_end < end and text.joints[sentence_end] < STOP:
                sentence_end += 1
        facts = text.facts + text.forms[word] * text.n_facts
        if text.terms[word] >= 0:
            use, place = uses + text.terms[word], <int32_t>(word - start)
            if use.count == 0:
                use.first, use.second, use.first_cue, use.best_cue = place, <int32_t>(end - start), cue, cue
            elif use.count == 1:
                use.second = place
            earliness = <float>30 / (30 + place)
            use.count += 1
            use.last, use.best_cue = place, max(use.best_cue, cue)
            use.earliness += earliness
            use.asked += earliness * (text.joints[sentence_end] == QUESTION)
            if text.classes[word] <= POSSESSIVE or text.joints[word] == HYPHEN or text.joints[word + 1] == HYPHEN:
                is_continued = word + 1 < end and text.joints[word + 1] <= HYPHEN
                use.word, most = <int32_t>word, max(most, use.count)
                use.n_nominal += 1
                use.n_names += text.classes[word] == NAME
                use.n_plural += text.classes[word] == PLURAL
                use.n_determined += word > sentence and THE <= text.classes[word - 1] <= DETERMINER
                use.n_before_of += is_continued and text.classes[word + 1] == OF
                use.n_heads += not (is_continued and text.classes[word + 1] <= NAME)
                use.n_subjects += word - sentence < SUBJECT
        # Words such as "talk about" announce a subject, less and less as the sentence goes on.
        cue = <float>0.8 * cue + (facts[CUE] - 128) / <float>64
    return most


cdef inline void write_features(
    float* out, const Use* use, const Term* term, const uint8_t* facts, Py_ssize_t start, float size, float most
) noexcept nogil:
    cdef float count = use.count, nominal = use.n_nominal
    out[:28] = [
        logf(count),
        count / most,
        logf(size),
        logf(1 + use.first),
        use.first / size,
        logf(1 + use.second),
        use.last / size,
        logf(use.earliness),
        min(use.asked, <float>2),
        use.first_cue,
        use.best_cue,
        logf(1 + term.n_before),
        logf(1 + term.total - term.n_before - use.count),
        logf(min(start + use.first - term.last_word, 3000) if term.n_before else 3000),
        nominal / count,
        use.n_names / nominal,
        use.n_plural / nominal,
        use.n_determined / nominal,
        use.n_before_of / nominal,
        use.n_heads / nominal,
        use.n_subjects / nominal,
        facts[NOUN_SHARE],
        facts[RARITY],
        facts[HEADING_RATE],
        facts[SPOKEN],
        facts[BURSTINESS],
        facts[CAPITAL_SHARE],
        facts[LENGTH],
    ]


def describe(
    const int32_t[::1] terms,
    const int32_t[::1] forms,
    const uint8_t[:, ::1] facts,
    const uint8_t[::1] joints,
    const uint8_t[::1] classes,
    const int64_t[::1] edges,
    Py_ssize_t n_terms,
    float[:, ::1] features,
    int32_t[::1] rows,
):
    """Write a row of ``features`` for each noun or adjective of each segment, and return the number of rows.

    terms, forms, classes: (n_words,). joints: (n_words + 1,). edges: (n_segments + 1,), from 0 to n_words.
    features: (at least the number of content words, N_FEATURES). ``rows`` (n_words,) gets each word's row, or -1.
    """
    cdef Text text = Text(&terms[0], &forms[0], &facts[0, 0], facts.shape[1], &joints[0], &classes[0])
    cdef Term* whole = <Term*>calloc(n_terms + 1, sizeof(Term))
    cdef Use* uses = <Use*>calloc(n_terms + 1, sizeof(Use))
    cdef Py_ssize_t segment, word, start, end, n_segments = edges.shape[0] - 1
    cdef int32_t n_rows = 0, most
    cdef Term* term
    cdef Use* use
    try:
        if whole == NULL or uses == NULL:
            raise MemoryError
        with nogil:
            for segment in range(n_segments):
                for word in range(edges[segment], edges[segment + 1]):
                    if terms[word] >= 0:
                        term = whole + terms[word]
                        term.total += 1
                        term.n_segments += term.last_segment != segment + 1
                        term.last_segment = <int32_t>segment + 1
            for segment in range(n_segments):
                start, end = edges[segment], edges[segment + 1]
                most = count_uses(&text, start, end, uses)
                for word in range(start, end):
                    rows[word] = -1
                    if terms[word] < 0:
                        continue
                    use, term = uses + terms[word], whole + terms[word]
                    if word == start + use.first:
                        use.row = -1
                        if use.n_nominal and (use.count > 1 or use.first < OPENING):
                            use.row, n_rows = n_rows, n_rows + 1
                            write_features(
                                &features[use.row, 0], use, term, &facts[forms[use.word], 0], start, end - start, most
                            )
                            features[use.row, 28] = term.n_segments / <float>n_segments
                            features[use.row, 29] = 1 / <float>n_segments
                    rows[word] = use.row
                    if word == start + use.last:
                        term.n_before, term.last_word = term.n_before + use.count, <int32_t>word
                        memset(use, 0, sizeof(Use))
    finally:
        free(whole)
        free(uses)
    return n_rows
