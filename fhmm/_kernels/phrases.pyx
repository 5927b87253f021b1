"""Looking words up, tagging names, and finding cue phrases beside gaps."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fhmm._kernels.fingerprints cimport Word, encoded, fingerprint_of

cdef extern from *:
    """
    #if defined(__GNUC__) || defined(__clang__)
    #define fetch_ahead(address) __builtin_prefetch(address)
    #else
    #define fetch_ahead(address) ((void) (address))
    #endif
    """
    void fetch_ahead(const void* address) nogil

cdef enum:
    N_TAGS = 4  # none, person, place, company
    STATION = 4
    ROW = 24  # six slots of N_TAGS: a word votes for five words around it, and for itself opening a sentence
    N_BUCKETS = 4096
    LONGEST_NAME = 8
    NEAR = 5
    FAR = 20

cdef enum:
    LOWER, CAPITALISED, CAPITALS, NUMBER, INITIAL, CALL_SIGN, CASELESS, N_SHAPES

cdef enum:
    UNLISTED, NETWORK

cdef enum:
    OPENS, AFTER, CLOSES, BEFORE


cdef inline int32_t bucket(Word word, Py_ssize_t start, Py_ssize_t stop, uint32_t state) noexcept nogil:
    """Stored taggers depend on this hash, so it must never change."""
    cdef Py_ssize_t index
    for index in range(max(start, 0), min(stop, word.size)):
        state = (state ^ word.bytes[index]) * 16777619U
    return (state ^ (state >> 15)) % N_BUCKETS


cdef inline int32_t shape_of(Word spelling, Word word) noexcept nogil:
    """A letter is a capital if folding changed it. Accented letters differ in their second byte."""
    cdef Py_ssize_t size = min(spelling.size, word.size), second
    if size == 0:
        return LOWER
    if c"0" <= spelling.bytes[0] <= c"9":
        return NUMBER
    second = size > 1 and spelling.bytes[0] > 127
    if spelling.bytes[0] == word.bytes[0] and spelling.bytes[second] == word.bytes[second]:
        return LOWER
    if size == 1 + second:
        return INITIAL
    if spelling.bytes[size - 1] == word.bytes[size - 1]:
        return CAPITALISED
    return CALL_SIGN if size == 4 and (spelling.bytes[0] == c"K" or spelling.bytes[0] == c"W") else CAPITALS


def fingerprint(list words, uint64_t[::1] out):
    """Fill ``out`` with a 64-bit hash of each word, and 0 for ``None``."""
    cdef Py_ssize_t index
    cdef list keep_alive = []
    for index in range(out.shape[0]):
        out[index] = 0 if words[index] is None else fingerprint_of(encoded(words[index], keep_alive))


def describe(list spellings, list folded, uint64_t[:, ::1] fingerprints, int32_t[:, ::1] traits):
    """Fill ``fingerprints`` (2, n): of each folded word, and of it without a possessive 's.

    Fill ``traits`` (4, n), also without the 's: its shape, and hashes of its first three, last three and last two
    bytes. In a text that is nearly all lower case, or mostly capitals, words other than numbers have no shape.
    """
    cdef Py_ssize_t index, n_lower = 0, n_upper = 0
    cdef list keep_alive = []
    cdef Word word
    cdef int32_t shape
    for index in range(traits.shape[1]):
        word = encoded(folded[index], keep_alive)
        fingerprints[0, index] = fingerprints[1, index] = fingerprint_of(word)
        if word.size > 2 and word.bytes[word.size - 2] == c"'" and word.bytes[word.size - 1] == c"s":
            word.size -= 2
            fingerprints[1, index] = fingerprint_of(word)
        traits[0, index] = shape = shape_of(encoded(spellings[index], keep_alive), word)
        traits[1, index] = bucket(word, 0, 3, 1)
        traits[2, index] = bucket(word, word.size - 3, word.size, 2)
        traits[3, index] = bucket(word, word.size - 2, word.size, 3)
        n_lower += shape == LOWER
        n_upper += shape == CAPITALISED or shape == CAPITALS
    if 50 * n_upper <= n_lower or n_upper >= 4 * n_lower:
        for index in range(traits.shape[1]):
            if traits[0, index] != NUMBER:
                traits[0, index] = CASELESS


cdef inline uint64_t slot_of(const uint64_t* table, uint64_t mask, uint64_t key) noexcept nogil:
    """The low half of a key picks the first slot to try. A slot holds the high half and the value plus 1, or 0."""
    cdef uint64_t slot = key & mask
    while table[slot] and (table[slot] ^ key) >> 32:
        slot = (slot + 1) & mask
    return slot


def store(const uint64_t[::1] keys, const int32_t[::1] values, uint64_t[::1] table):
    """Put values that are not negative in a table of zeros, whose length is a power of two above their number."""
    cdef Py_ssize_t index
    with nogil:
        for index in range(keys.shape[0]):
            table[slot_of(&table[0], table.shape[0] - 1, keys[index])] = (
                (keys[index] >> 32 << 32) + <uint64_t> values[index] + 1
            )


def look_up(const uint64_t[::1] table, const uint64_t[::1] keys, int32_t[::1] out):
    """Fill ``out`` with each key's value, or -1."""
    cdef Py_ssize_t index
    cdef uint64_t mask = table.shape[0] - 1
    with nogil:
        for index in range(keys.shape[0]):
            fetch_ahead(&table[keys[index] & mask])
        for index in range(keys.shape[0]):
            out[index] = <int32_t> (<int64_t> (table[slot_of(&table[0], mask, keys[index])] & 0xFFFFFFFFULL) - 1)


cdef inline void add(int32_t* scores, const int16_t* votes) noexcept nogil:
    cdef Py_ssize_t tag
    for tag in range(N_TAGS):
        scores[tag] += votes[tag]


cdef inline void add_weights(int16_t* votes, const int8_t* weights, Py_ssize_t n_weights) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(n_weights):
        votes[index] += weights[index]


def sum_votes(
    const int32_t[::1] entries,
    const int32_t[:, ::1] traits,
    const int8_t[:, ::1] word_weights,
    const int8_t[:, ::1] class_weights,
    const int8_t[:, ::1] affix_weights,
    int16_t[:, ::1] votes,
):
    """Add each spelling's weights to ``votes`` (n_spellings, 25) zeros. The last column says if it is a station.

    An entry is 256 times the row of ``word_weights`` plus the class, or -1 for the last row and no class.
    """
    cdef Py_ssize_t form, affix, row, word_class
    with nogil:
        for form in range(votes.shape[0]):
            row = word_weights.shape[0] - 1 if entries[form] < 0 else entries[form] >> 8
            word_class = UNLISTED if entries[form] < 0 else entries[form] & 255
            add_weights(&votes[form, 0], &word_weights[row, 0], ROW)
            add_weights(&votes[form, 0], &class_weights[word_class * N_SHAPES + traits[0, form], 0], ROW)
            for affix in range(1, 4):
                add_weights(&votes[form, 2 * N_TAGS], &affix_weights[traits[affix, form], 0], N_TAGS)
            votes[form, ROW] = word_class == NETWORK or (word_class == UNLISTED and traits[0, form] == CALL_SIGN)


def tag(const int16_t[:, ::1] votes, const int32_t[::1] forms, const uint8_t[::1] gap_kinds, uint8_t[::1] tags):
    """Fill ``tags``. Names that touch are one name, with the tag that scores best over its words.

    Slot ``2 + d`` of a spelling's votes is for the word ``d`` places on, within the sentence.
    """
    cdef Py_ssize_t word, start = 0, column, n_words = forms.shape[0]
    cdef int32_t scores[N_TAGS]
    cdef int64_t totals[N_TAGS]
    cdef bint is_name
    totals[:] = [0, 0, 0, 0]
    with nogil:
        for word in range(n_words):
            for column in range(N_TAGS):
                scores[column] = votes[forms[word], 2 * N_TAGS + column]
            if word == 0 or gap_kinds[word]:
                add(scores, &votes[forms[word], 5 * N_TAGS])
            else:
                add(scores, &votes[forms[word - 1], 3 * N_TAGS])
                if word > 1 and not gap_kinds[word - 1]:
                    add(scores, &votes[forms[word - 2], 4 * N_TAGS])
            if word + 1 < n_words and not gap_kinds[word + 1]:
                add(scores, &votes[forms[word + 1], N_TAGS])
                if word + 2 < n_words and not gap_kinds[word + 2]:
                    add(scores, &votes[forms[word + 2], 0])
            is_name = max(scores[1], scores[2], scores[3]) > scores[0] and not votes[forms[word], ROW]
            if start < word and (gap_kinds[word] or not is_name):
                end_name(totals, &tags[start], word - start)
                start = word
            if is_name:
                for column in range(N_TAGS):
                    totals[column] += scores[column]
            else:
                tags[word] = STATION if votes[forms[word], ROW] else 0
                start = word + 1
        if start < n_words:
            end_name(totals, &tags[start], n_words - start)


cdef inline void end_name(int64_t* totals, uint8_t* tags, Py_ssize_t n_words) noexcept nogil:
    """Give a name's words its best tag, and clear the totals for the next."""
    cdef Py_ssize_t index
    cdef uint8_t best = 2 if totals[2] > totals[1] else 1
    best = 3 if totals[3] > totals[best] else best
    for index in range(n_words):
        tags[index] = best
    for index in range(N_TAGS):
        totals[index] = 0


def mark_phrases(
    const int32_t[::1] forms,
    const int32_t[::1] symbols,
    const uint8_t[::1] tags,
    const uint8_t[::1] gap_kinds,
    const int64_t[::1] gaps,
    const int32_t[::1] first_rule,
    const int32_t[:, ::1] rules,
    const int32_t[::1] elements,
    Py_ssize_t n_classes,
    float[:, ::1] out,
):
    """Set ``out[gap, column]`` to 1 wherever a rule's phrase stands in the rule's place beside a gap.

    A rule is (start, stop, place, column), and its phrase ``elements[start:stop]``. An element below ``n_classes``
    matches a run of words with that tag, any other a word whose form has that symbol. The rules that begin with
    element ``e`` run from ``first_rule[e]`` to ``first_rule[e + 1]``.
    """
    cdef Py_ssize_t word, end, limit, rule, entry, gap, way, n_passed = 0
    cdef Py_ssize_t n_words = forms.shape[0], n_gaps = gaps.shape[0]
    cdef int32_t opening, element, place
    with nogil:
        for word in range(n_words):
            if n_passed < n_gaps and gaps[n_passed] == word:
                n_passed += 1
            for way in range(2):
                opening = tags[word] if way else symbols[forms[word]]
                if opening <= 0 or (way and word and tags[word - 1] == opening and not gap_kinds[word]):
                    continue
                for rule in range(first_rule[opening], first_rule[opening + 1]):
                    end = word
                    for entry in range(rules[rule, 0], rules[rule, 1]):
                        element = elements[entry]
                        if end == n_words or element != (tags[end] if element < n_classes else symbols[forms[end]]):
                            end = -1
                            break
                        limit = min(end + (LONGEST_NAME if element < n_classes else 1), n_words)
                        end += 1
                        while end < limit and tags[end] == element and not gap_kinds[end]:
                            end += 1
                    if end < 0:
                        continue
                    place = rules[rule, 2]
                    if place == OPENS or place == AFTER:
                        gap = n_passed - 1
                        limit = FAR if place == AFTER else 1
                        while gap >= 0 and word - gaps[gap] < limit:
                            out[gap, rules[rule, 3]] = 1
                            gap -= 1
                            limit = min(limit, NEAR)
                    else:
                        gap = n_passed
                        while gap < n_gaps and gaps[gap] < end:
                            gap += 1
                        limit = FAR if place == BEFORE else 1
                        while gap < n_gaps and gaps[gap] - end < limit:
                            out[gap, rules[rule, 3]] = 1
                            gap += 1
                            limit = min(limit, NEAR)
