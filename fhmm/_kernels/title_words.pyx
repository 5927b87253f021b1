"""Describe the words that could stand in each segment's title."""

from libc.math cimport logf
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from fhmm._kernels.word_facts cimport (
    BURSTINESS, CAPITAL_SHARE, CUE, DETERMINER, HEADING_RATE, HYPHEN, LENGTH, NAME, NOUN_SHARE, OF, PLURAL, POSSESSIVE,
    QUESTION, RARITY, SPOKEN, STOP, THE, Text, fact, text_of,
)

cdef enum:
    OPENING = 80  # a word that a segment uses once counts only among its first so many
    SUBJECT = 4  # words at the start of a sentence
    FARTHEST = 3000  # words back, that a term's last use is looked for

N_FEATURES = 30

cdef float LOGS[FARTHEST + 1]
for number in range(1, FARTHEST + 1):
    LOGS[number] = logf(number)


cdef struct Term:  # in the whole text
    int32_t total, n_segments, last_segment, n_before, last_word


cdef struct Use:  # in one segment; places count from its start
    int32_t count, first, second, last, word, row
    int32_t n_nominal, n_names, n_plural, n_determined, n_before_of, n_heads, n_subjects
    float earliness, asked, first_cue, best_cue


cdef struct Segment:
    Py_ssize_t start, end
    Use* uses  # for each term
    int32_t* terms  # those that it uses, in order
    int32_t n_terms
    int32_t most  # the highest count of a noun or adjective


cdef inline float log_of(Py_ssize_t number) noexcept nogil:
    return LOGS[number] if number <= FARTHEST else logf(number)


cdef inline void count_nominal(
    const Text* text, Py_ssize_t word, Py_ssize_t sentence, Py_ssize_t end, Use* use
) noexcept nogil:
    """Add up how a noun or adjective stands in its sentence. The tests are too erratic to branch on."""
    cdef bint is_continued = (word + 1 < end) & (text.joints[word + 1] <= HYPHEN)
    cdef uint8_t before = text.classes[word - (word > sentence)], after = text.classes[word + is_continued]
    use.word = <int32_t>word
    use.n_nominal += 1
    use.n_names += text.classes[word] == NAME
    use.n_plural += text.classes[word] == PLURAL
    use.n_determined += (word > sentence) & (before >= THE) & (before <= DETERMINER)
    use.n_before_of += is_continued & (after == OF)
    use.n_heads += not (is_continued & (after <= NAME))
    use.n_subjects += word - sentence < SUBJECT


cdef void count_uses(const Text* text, Segment* segment) noexcept nogil:
    """Add up what a segment does with each term."""
    cdef Py_ssize_t start = segment.start, end = segment.end, word, sentence = start, sentence_end = start
    cdef int32_t place
    cdef float cue = 0, earliness
    cdef Use* use
    for word in range(start, end):
        if word == sentence_end:
            sentence, sentence_end, cue = word, word + 1, 0
            while sentence_end < end and text.joints[sentence_end] < STOP:
                sentence_end += 1
        if text.terms[word] >= 0:
            use, place = segment.uses + text.terms[word], <int32_t>(word - start)
            if use.count == 0:
                use.first, use.second, use.first_cue, use.best_cue = place, <int32_t>(end - start), cue, cue
                segment.terms[segment.n_terms] = text.terms[word]
                segment.n_terms += 1
            use.second = place if use.count == 1 else use.second
            earliness = <float>30 / (30 + place)
            use.count += 1
            use.last, use.best_cue = place, max(use.best_cue, cue)
            use.earliness += earliness
            use.asked += earliness * (text.joints[sentence_end] == QUESTION)
            if text.classes[word] <= POSSESSIVE or text.joints[word] == HYPHEN or text.joints[word + 1] == HYPHEN:
                count_nominal(text, word, sentence, end, use)
                segment.most = max(segment.most, use.count)
        # Words such as "talk about" announce a subject, less and less as the sentence goes on.
        cue = <float>0.8 * cue + (fact(text, word, CUE) - 128) / <float>64


cdef inline void write_features(
    float* out, const Text* text, const Segment* segment, const Use* use, const Term* term, float n_segments
) noexcept nogil:
    cdef float count = use.count, nominal = use.n_nominal, size = segment.end - segment.start
    out[:30] = [
        log_of(use.count),
        count / segment.most,
        log_of(segment.end - segment.start),
        log_of(1 + use.first),
        use.first / size,
        log_of(1 + use.second),
        use.last / size,
        logf(use.earliness),
        min(use.asked, <float>2),
        use.first_cue,
        use.best_cue,
        log_of(1 + term.n_before),
        log_of(1 + term.total - term.n_before - use.count),
        log_of(min(segment.start + use.first - term.last_word, FARTHEST) if term.n_before else FARTHEST),
        nominal / count,
        use.n_names / nominal,
        use.n_plural / nominal,
        use.n_determined / nominal,
        use.n_before_of / nominal,
        use.n_heads / nominal,
        use.n_subjects / nominal,
        fact(text, use.word, NOUN_SHARE),
        fact(text, use.word, RARITY),
        fact(text, use.word, HEADING_RATE),
        fact(text, use.word, SPOKEN),
        fact(text, use.word, BURSTINESS),
        fact(text, use.word, CAPITAL_SHARE),
        fact(text, use.word, LENGTH),
        term.n_segments / n_segments,
        1 / n_segments,
    ]


cdef void count_terms(const Text* text, const int64_t[::1] edges, Term* whole) noexcept nogil:
    cdef Py_ssize_t segment, word
    cdef Term* term
    for segment in range(edges.shape[0] - 1):
        for word in range(edges[segment], edges[segment + 1]):
            term = whole + text.terms[word]
            term.total += 1
            term.n_segments += term.last_segment != segment + 1
            term.last_segment = <int32_t>segment + 1


cdef int32_t describe_segment(
    const Text* text, Segment* segment, Term* whole, float n_segments, float[:, ::1] features, int32_t n_rows,
    int32_t* rows,
) noexcept nogil:
    """Return the new number of rows. The segment's ``uses`` are all zeros, before and after."""
    cdef Py_ssize_t index, word
    cdef Term* term
    cdef Use* use
    count_uses(text, segment)
    for index in range(segment.n_terms):
        use, term = segment.uses + segment.terms[index], whole + segment.terms[index]
        use.row = -1
        if use.n_nominal and (use.count > 1 or use.first < OPENING):
            use.row, n_rows = n_rows, n_rows + 1
            write_features(&features[use.row, 0], text, segment, use, term, n_segments)
        term.n_before, term.last_word = term.n_before + use.count, <int32_t>segment.start + use.last
    for word in range(segment.start, segment.end):
        rows[word] = segment.uses[text.terms[word]].row
    for index in range(segment.n_terms):
        memset(segment.uses + segment.terms[index], 0, sizeof(Use))
    return n_rows


def describe(tagged, const int64_t[::1] edges, Py_ssize_t n_terms, float[:, ::1] features, int32_t[::1] rows):
    """Write a row of ``features`` for each noun or adjective of each segment, and return the number of rows.

    edges: (n_segments + 1,), from 0 to n_words. features: (at least the number of content words, N_FEATURES).
    ``rows`` (n_words,) gets each word's row, or -1.
    """
    cdef Text text = text_of(tagged)
    # The first of each is for the term -1, so that a stop word needs no branch.
    cdef Term* whole = <Term*>calloc(n_terms + 1, sizeof(Term))
    cdef Use* uses = <Use*>calloc(n_terms + 1, sizeof(Use))
    cdef int32_t* used = <int32_t*>calloc(n_terms + 1, sizeof(int32_t))
    cdef Py_ssize_t index, n_segments = edges.shape[0] - 1
    cdef int32_t n_rows = 0
    cdef Segment segment
    try:
        if whole == NULL or uses == NULL or used == NULL:
            raise MemoryError
        with nogil:
            uses[0].row = -1
            count_terms(&text, edges, whole + 1)
            for index in range(n_segments):
                segment = Segment(edges[index], edges[index + 1], uses + 1, used, 0, 1)
                n_rows = describe_segment(&text, &segment, whole + 1, n_segments, features, n_rows, &rows[0])
    finally:
        free(whole)
        free(uses)
        free(used)
    return n_rows
