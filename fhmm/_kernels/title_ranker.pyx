"""The title model's networks, and the titles that their scores make of each segment's phrases."""

from libc.math cimport expf
from libc.stdint cimport int64_t

from fhmm._kernels.simd cimport LANES, first, lanes, larger, load, multiply_add, spread, sum_across
from fhmm._kernels.word_facts cimport (
    END, FIRST, HEADING_TERMS, N_MENTIONS, N_TERMS, N_WEAKNESSES, SEGMENT, Text, text_of,
)

cdef enum:
    UNITS = 32
    MOST_PHRASES = 12  # of a segment
    MOST_TERMS = 5  # of two phrases together
    LONGEST_ENDING = 2  # letters

N_UNITS, N_PHRASES = UNITS, MOST_PHRASES

cdef double VERBATIM_WEIGHT = 0.1  # of the chance that an author would write just this phrase, beside its expected F1
cdef double SECOND_PHRASE_COST = 0.02
cdef double WEAKNESS = 0.75  # the factor on a phrase's scores for each of its weaknesses


cdef struct Phrase:
    Py_ssize_t row
    const int64_t* found
    double matches  # how many of its terms the author's heading is expected to hold
    double verbatim
    double worth


def predict(
    const float[:, ::1] features,
    const float[:, ::1] hidden_weights,
    const float[::1] hidden_biases,
    const float[:, ::1] output_weights,
    const float[::1] output_biases,
    float[:, ::1] out,
):
    """Fill ``out`` (n_rows, n_outputs) with the probabilities of a network with one layer of rectified units.

    features: (n_rows, n_features). hidden_weights: (n_features, N_UNITS). output_weights: (n_outputs, N_UNITS).
    """
    cdef Py_ssize_t row, feature, part, output
    cdef lanes units[UNITS]
    cdef lanes value
    cdef float log_odds
    with nogil:
        for row in range(features.shape[0]):
            for part in range(UNITS // LANES):
                units[part] = load(&hidden_biases[part * LANES])
            for feature in range(features.shape[1]):
                value = spread(features[row, feature])
                for part in range(UNITS // LANES):
                    units[part] = multiply_add(value, load(&hidden_weights[feature, part * LANES]), units[part])
            for output in range(out.shape[1]):
                value = spread(0)
                for part in range(UNITS // LANES):
                    value = multiply_add(
                        larger(units[part], spread(0)), load(&output_weights[output, part * LANES]), value
                    )
                log_odds = first(sum_across(value)) + output_biases[output]
                out[row, output] = 1 / (1 + expf(-min(max(log_odds, <float>-20), <float>20)))


cdef inline double worth_of(double matches, int64_t n_terms, double verbatim) noexcept nogil:
    """Mostly the F1 that a title is expected to have."""
    return 2 * matches / (n_terms + HEADING_TERMS) + VERBATIM_WEIGHT * verbatim


cdef void insert(
    Py_ssize_t row, const int64_t* found, const float* scores, Phrase* ranked, Py_ssize_t n_ranked
) noexcept nogil:
    """Add a phrase to those that are ranked by worth, after any that are worth as much."""
    cdef double factor = WEAKNESS ** <double>found[N_WEAKNESSES]
    cdef Phrase phrase = Phrase(row, found, factor * scores[0] * found[N_TERMS], factor * scores[1], 0)
    phrase.worth = worth_of(phrase.matches, found[N_TERMS], phrase.verbatim)
    while n_ranked > 0 and ranked[n_ranked - 1].worth < phrase.worth:
        ranked[n_ranked] = ranked[n_ranked - 1]
        n_ranked -= 1
    ranked[n_ranked] = phrase


cdef inline bint may_be_second(const int64_t* found) noexcept nogil:
    """Most poor titles are a good phrase joined to a passing mention."""
    return found[N_WEAKNESSES] == 0 and found[N_MENTIONS] >= (3 if found[N_TERMS] == 1 else 2)


cdef bint share_a_term(const Text* text, const int64_t* one, const int64_t* other) noexcept nogil:
    cdef Py_ssize_t word, other_word
    for word in range(one[FIRST], one[END]):
        for other_word in range(other[FIRST], other[END]):
            if text.terms[word] == text.terms[other_word] >= 0:
                return True
    return False


cdef bint end_alike(const Text* text, list folded, const int64_t* one, const int64_t* other) except -1:
    """Whether the phrases end in forms of one word, which get two terms if the language has not been stemmed."""
    cdef str shorter = folded[text.forms[one[END] - 1]], longer = folded[text.forms[other[END] - 1]]
    if len(shorter) > len(longer):
        shorter, longer = longer, shorter
    return len(longer) - len(shorter) <= LONGEST_ENDING and longer.startswith(shorter)


cdef int pair_up(const Text* text, list folded, const Phrase* ranked, Py_ssize_t n_ranked, int64_t* out) except -1:
    """Write the first phrase's row, that of the later one which adds most to it, and whether it may stand alone."""
    cdef const Phrase* other
    cdef Py_ssize_t place
    cdef int64_t n_terms, partner = -1
    cdef double worth, best = 0
    for place in range(1, n_ranked):
        other = ranked + place
        n_terms = ranked.found[N_TERMS] + other.found[N_TERMS]
        worth = worth_of(ranked.matches + other.matches, n_terms, ranked.verbatim)
        if (
            may_be_second(other.found)
            and worth > best
            and n_terms <= MOST_TERMS
            and not share_a_term(text, ranked.found, other.found)
            and (text.is_english or not end_alike(text, folded, ranked.found, other.found))
        ):
            partner, best = other.row, worth
    # A weak phrase wants a partner.
    cdef double alone = 0 if ranked.found[N_WEAKNESSES] else ranked.worth + SECOND_PHRASE_COST
    out[:3] = [ranked.row, partner, best <= alone]
    return 0


def rank(tagged, list folded, const int64_t[:, ::1] found, const float[:, ::1] scores, int64_t[:, ::1] out):
    """Fill ``out`` (n_phrases, 3) with each segment's phrases, best first.

    A row gets the phrase's row in ``found``, that of its best partner or -1, and whether it is better alone.
    ``found`` has at most N_PHRASES of a segment, in adjacent rows. ``scores`` (n_phrases, 2) are the network's.
    ``folded`` has a word for each form; an English text needs none.
    """
    cdef Text text = text_of(tagged)
    cdef Phrase ranked[MOST_PHRASES]
    cdef Py_ssize_t start = 0, row, place
    for row in range(found.shape[0]):
        insert(row, &found[row, 0], &scores[row, 0], ranked, row - start)
        if row + 1 == found.shape[0] or found[row + 1, SEGMENT] != found[row, SEGMENT]:
            for place in range(start, row + 1):
                pair_up(&text, folded, ranked + place - start, row + 1 - place, &out[place, 0])
            start = row + 1
