# How alike the windows on the two sides of each gap are: in their topics, their words, their meaning and their style.

from libc.math cimport logf, sqrt, sqrtf
from libc.stdint cimport int8_t, int32_t, int64_t
from libc.string cimport memset

from fhmm._kernels.simd cimport LANES, add_product, load_bytes, prefetch, spread

cdef enum:
    CACHE_LINE = 64
    LOOKAHEAD = 12  # tokens by which a word's vector is fetched ahead
    N_FUNCTION_WORDS = 48
    N_SPEAKERS = 16
    FIRST_PACE_WINDOW = 2
    N_PACE_WINDOWS = 3


cdef inline void add_row(float* total, const int8_t* row, float weight, Py_ssize_t n_columns) noexcept nogil:
    cdef Py_ssize_t column
    for column from 0 <= column <= n_columns - LANES by LANES:
        add_product(total + column, spread(weight), load_bytes(row + column))
    for column in range(n_columns - n_columns % LANES, n_columns):
        total[column] += weight * row[column]


cdef int vector_cosines(
    Text text, const float* vectors, Py_ssize_t n_columns, const float* weights, float[:, :] out
) except -1 nogil:
    """Fill the first columns of ``out`` with the cosine between each two windows' summed ``vectors`` (n_units, n).

    Unless ``weights`` (n_units,) is NULL, each unit first loses its share, by weight, of the sum of all the vectors.
    """
    cdef float* running = <float*>text.space(text.n_units + 1, n_columns * sizeof(float))
    cdef float* total = <float*>text.zeros(n_columns, sizeof(float))
    cdef Py_ssize_t unit, window, gap, column, pair, n_pairs = text.n_gaps * text.n_windows
    cdef float* sums = <float*>text.space(n_pairs, 3 * sizeof(float))
    cdef const float* first
    cdef const float* middle
    cdef const float* last
    cdef float total_weight = 0, share = 0, before, after, product, before_square, after_square
    memset(running, 0, n_columns * sizeof(float))
    for unit in range(text.n_units if weights else 0):
        total_weight += weights[unit]
        for column in range(n_columns):
            total[column] += vectors[unit * n_columns + column]
    for unit in range(text.n_units):
        if total_weight > 0:
            share = weights[unit] / total_weight
        for column in range(n_columns):
            running[(unit + 1) * n_columns + column] = vectors[unit * n_columns + column] - share * total[column]
    # A loop of its own, so that a large running sum cannot be reassociated into the difference above.
    for unit in range(text.n_units):
        for column in range(n_columns):
            running[(unit + 1) * n_columns + column] += running[unit * n_columns + column]
    for gap in range(text.n_gaps):
        middle = running + (gap + 1) * n_columns
        for window in range(text.n_windows):
            first = running + text.windows[window, 0, gap] * n_columns
            last = running + text.windows[window, 1, gap] * n_columns
            product = before_square = after_square = 0
            for column in range(n_columns):
                before = middle[column] - first[column]
                after = last[column] - middle[column]
                product += before * after
                before_square += before * before
                after_square += after * after
            pair = gap * text.n_windows + window
            sums[pair], sums[n_pairs + pair], sums[2 * n_pairs + pair] = product, before_square, after_square
    for pair in range(n_pairs):  # the roots vectorise here
        sums[pair] /= sqrtf(sums[n_pairs + pair]) * sqrtf(sums[2 * n_pairs + pair]) + <float>1e-6
    for gap in range(text.n_gaps):
        for window in range(text.n_windows):
            out[gap, window] = sums[gap * text.n_windows + window]
    return 0


cdef struct Tally:  # of a term. Whole numbers keep the running sums exact
    int64_t weight
    int64_t sides[2]  # its weight times its count: before the gap, and after it


cdef struct Sums:
    int64_t product
    int64_t squares[2]


cdef inline void move(Sums* sums, Tally* tally, int side, int change) noexcept nogil:
    """Add one occurrence to a side, or take one away."""
    sums.product += change * tally.sides[1 - side]
    sums.squares[side] += 2 * change * tally.sides[side] + tally.weight
    tally.sides[side] += change * tally.weight


cdef int term_cosines(Text text, const float* rarity, float[:, :] out) except -1 nogil:
    """Fill the first columns of ``out`` with the cosine between the term counts of each two windows, by rarity."""
    cdef Py_ssize_t window, gap, first, middle, last, stem, token
    cdef const int32_t* tokens = &text.tokens[0]
    cdef const int64_t* starts = &text.starts[0]
    cdef Tally* tallies = <Tally*>text.space(text.n_stems, sizeof(Tally))
    cdef Sums sums
    for stem in range(text.n_stems):
        tallies[stem].weight = <int32_t>(4 * rarity[stem] * rarity[stem])
    for window in range(text.n_windows):
        for stem in range(text.n_stems):
            tallies[stem].sides[0] = tallies[stem].sides[1] = 0
        sums.product = sums.squares[0] = sums.squares[1] = 0
        first = middle = last = 0
        for gap in range(text.n_gaps):
            token, last = last, starts[text.windows[window, 1, gap]]
            for token in range(token, last):
                move(&sums, tallies + tokens[token], 1, 1)
            token, middle = middle, starts[gap + 1]
            for token in range(token, middle):
                move(&sums, tallies + tokens[token], 1, -1)
                move(&sums, tallies + tokens[token], 0, 1)
            token, first = first, starts[text.windows[window, 0, gap]]
            for token in range(token, first):
                move(&sums, tallies + tokens[token], 0, -1)
            out[gap, window] = <float>(sums.product / (sqrt(<double>sums.squares[0] * sums.squares[1]) + 1e-9))
    return 0


cdef float known_share(Text text, const int32_t* rows) noexcept nogil:
    """The share of the content words whose stem has a row."""
    cdef Py_ssize_t stem, n_known = 0
    for stem in range(text.n_stems):
        n_known += text.counts[stem] * (rows[stem] >= 0)
    return <float>n_known / text.n_tokens if text.n_tokens else 1


cdef class Topics(Task):
    """From the chance of a change at each gap, and each unit's summed posteriors (n_units, n_topics)."""

    cdef const float[::1] changes
    cdef const float[:, :] sums

    def __init__(self, changes, sums):
        self.changes, self.sums = changes, sums

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Py_ssize_t n_topics = self.sums.shape[1], gap, unit, topic
        cdef float* roots = <float*>text.space(text.n_units, n_topics * sizeof(float))
        cdef float share = known_share(text, &text.vocabulary_ids[0])
        for gap in range(text.n_gaps):
            out[gap, 0], out[gap, 1], out[gap, 2] = self.changes[gap], bounded_logit(self.changes[gap]), share
        for unit in range(text.n_units):
            for topic in range(n_topics):
                roots[unit * n_topics + topic] = sqrtf(self.sums[unit, topic])
        return vector_cosines(text, roots, n_topics, NULL, out[:, 3:])


cdef class Similarity(Task):
    """From each stem's ``rarity`` and its row of ``vectors``, whose length is 127. A negative row is none."""

    cdef const int8_t[:, ::1] vectors
    cdef const int32_t[::1] rows
    cdef const float[::1] rarity

    def __init__(self, vectors, rows, rarity):
        self.vectors, self.rows, self.rarity = vectors, rows, rarity

    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        cdef Py_ssize_t n_columns = self.vectors.shape[1], unit, token, line, gap
        cdef int32_t stem, ahead
        if text.n_tokens:
            term_cosines(text, &self.rarity[0], out)
        if text.n_tokens == 0 or n_columns == 0:
            return 0
        cdef float* meanings = <float*>text.zeros(text.n_units, n_columns * sizeof(float))
        cdef float* weights = <float*>text.zeros(text.n_units, sizeof(float))
        cdef float weight, share = known_share(text, &self.rows[0])
        for unit in range(text.n_units):
            for token in range(text.starts[unit], text.starts[unit + 1]):
                stem, ahead = text.tokens[token], self.rows[text.tokens[min(token + LOOKAHEAD, text.n_tokens - 1)]]
                for line in range((n_columns - 1) // CACHE_LINE + 2 if ahead >= 0 else 0):
                    prefetch(&self.vectors[ahead, min(line * CACHE_LINE, n_columns - 1)])
                if self.rows[stem] >= 0:
                    weight = self.rarity[stem] / <float>127
                    add_row(meanings + unit * n_columns, &self.vectors[self.rows[stem], 0], weight, n_columns)
                    weights[unit] += weight
        vector_cosines(text, meanings, n_columns, NULL, out[:, text.n_windows:])
        vector_cosines(text, meanings, n_columns, weights, out[:, 2 * text.n_windows:])
        for gap in range(text.n_gaps):
            out[gap, 3 * text.n_windows] = share
        return 0


cdef int count_function_words(Text text, float* counts) except -1 nogil:
    """Count in each unit the commonest spellings of stop words, each use as (2 + its uses in all) ** -0.5.

    Only spellings used twice count, and the first numbered wins a tie. ``counts`` is zeros.
    """
    cdef Py_ssize_t n_spellings = 0, n_chosen = 0, unit, word, form, place
    cdef int32_t chosen[N_FUNCTION_WORDS + 1]
    cdef float weights[N_FUNCTION_WORDS + 1]
    for word in range(text.n_words):
        n_spellings = max(n_spellings, text.forms[word] + 1)
    cdef int32_t* uses = <int32_t*>text.zeros(n_spellings, sizeof(int32_t))
    cdef int32_t* places = <int32_t*>text.zeros(n_spellings, sizeof(int32_t))
    for word in range(text.n_words):
        uses[text.forms[word]] += text.terms[word] < 0
    for form in range(n_spellings):
        if uses[form] > 1:
            place = n_chosen
            while place > 0 and uses[chosen[place - 1]] < uses[form]:
                chosen[place] = chosen[place - 1]
                place -= 1
            chosen[place] = <int32_t>form
            n_chosen += n_chosen < N_FUNCTION_WORDS
    # The other spellings add nothing to the first column, which saves a branch.
    weights[0] = 0
    for place in range(n_chosen):
        places[chosen[place]] = <int32_t>place + 1
        weights[place + 1] = 1 / sqrtf(uses[chosen[place]] + <float>2)
    for unit in range(text.n_units):
        for word in range(text.edges[unit], text.edges[unit + 1]):
            place = places[text.forms[word]]
            counts[unit * N_FUNCTION_WORDS + place - (place > 0)] += weights[place]
    return 0


cdef class Style(Task):
    cdef int fill(self, Text text, float[:, :] out) except -1 nogil:
        """Cosines of function words and of speakers; then the log of the words a unit, before the gap and after."""
        cdef Py_ssize_t unit, gap, side, window, bound, speaker
        cdef float* lengths = <float*>text.space(text.n_units, sizeof(float))
        cdef float* counts = <float*>text.zeros(text.n_units, N_FUNCTION_WORDS * sizeof(float))
        cdef float[:, :] paces = out[:, 2 * text.n_windows:]
        for unit in range(text.n_units):
            lengths[unit] = text.edges[unit + 1] - text.edges[unit]
        count_function_words(text, counts)
        vector_cosines(text, counts, N_FUNCTION_WORDS, lengths, out)
        if text.speakers[text.n_gaps] >= 0:
            counts = <float*>text.zeros(text.n_units, N_SPEAKERS * sizeof(float))
            for unit in range(text.n_units):
                speaker = <size_t>text.speakers[unit] % N_SPEAKERS
                counts[unit * N_SPEAKERS + speaker] = lengths[unit]
            vector_cosines(text, counts, N_SPEAKERS, NULL, out[:, text.n_windows:])
        for gap in range(text.n_gaps):
            for side in range(2):
                for window in range(N_PACE_WINDOWS):
                    bound = text.windows[FIRST_PACE_WINDOW + window, side, gap]
                    paces[gap, side * N_PACE_WINDOWS + window] = logf(
                        <float>(text.edges[bound] - text.edges[gap + 1]) / (bound - gap - 1)
                    )
        return 0
