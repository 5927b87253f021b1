"""Find each segment's noun phrases, and describe the most promising.

A phrase is a *group*, or two that "of" links. A group is adjectives, possessives and nouns, and ends with a noun, its
*head*. Hyphens make one *compound* of several words, which no phrase splits.
"""

from libc.math cimport expf, logf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from fhmm._kernels.word_facts cimport (
    ADJECTIVE, ALONE, ALWAYS, BROKEN_OFF, COUNTABLE, DETERMINER, END, FIRST, GIVEN_NAME, HEADING_RATE, HEADING_TERMS,
    HYPHEN, N_MENTIONS, N_TERMS, N_WEAKNESSES, NAME, NOUN, NOUN_SHARE, NUMBER, OF, PLURAL, POSSESSIVE, PREPOSITION,
    RARITY, SEGMENT, SPACE, STOP, TAKES_THE, THE, UNFIT, Text, fact, text_of,
)

cdef enum:
    LONGEST = 7  # words
    MOST_TERMS = 4
    MOST_PHRASES = 1024  # in a segment; once there are so many, new ones are passed over
    N_SLOTS = 4096
    MOSTLY_VERB = 90  # shares of a word's uses as a noun, of 255
    SELDOM_VERB = 200
    OFTEN = 5  # mentions, from which even a given name or a doubtful noun is a subject
    EVERYDAY = 115  # the rarity of one word in 15,000
    NO_CLASS = 255

# Columns of the words' features.
cdef enum:
    LOG_COUNT = 0
    SPREAD = 28  # the share of the segments that use the word
    ONE_SEGMENT = 29  # the same for a word of one segment

cdef float UNSEEN_CHANCE = 0.01  # of a word that was not worth describing
cdef float LEAST_SHARE = 0.15  # of the best word's chance, that a phrase's best word must have
cdef float MOST_SEGMENTS = 0.7  # the share that may use a word which is a title by itself

N_FEATURES = 24


cdef struct Words:  # as ``title_words`` described them
    const int32_t* rows
    const float* features
    Py_ssize_t n_features
    const float* chances


cdef struct Mention:
    Py_ssize_t start, end, head
    uint64_t key, spelling  # hashes of the terms, and of the forms
    int32_t n_terms
    float total, least, most  # of the terms' chances
    bint has_of, is_doubtful, is_telling


cdef struct Phrase:
    Mention shown  # in the commonest spelling
    Py_ssize_t slot, first
    int32_t count, n_sure, n_whole, n_singular, n_determined, n_before_of, votes


cdef struct Phrases:
    Py_ssize_t size
    uint16_t slots[N_SLOTS]  # an index in ``found`` plus 1, or 0
    Phrase found[MOST_PHRASES]


cdef inline float chance_of(const Words* words, Py_ssize_t word) noexcept nogil:
    cdef float described = words.chances[max(words.rows[word], 0)]  # read in any case, which saves a branch
    return described if words.rows[word] >= 0 else UNSEEN_CHANCE


cdef inline float feature_of(const Words* words, Py_ssize_t word, int column) noexcept nogil:
    return words.features[words.rows[word] * words.n_features + column] if words.rows[word] >= 0 else 0


cdef inline uint64_t mixed(uint64_t state, int32_t number) noexcept nogil:
    state = (state + <uint64_t>number + 1) * 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 29)


cdef inline uint8_t class_after(const Text* text, Py_ssize_t word) noexcept nogil:
    """The class of the next word, if only a space lies between. The text's last joint is a stop."""
    return text.classes[word + 1] if text.joints[word + 1] == SPACE else <uint8_t>NO_CLASS


cdef inline uint8_t class_before(const Text* text, Py_ssize_t word) noexcept nogil:
    return text.classes[word - 1] if text.joints[word] == SPACE else <uint8_t>NO_CLASS


cdef inline uint8_t role_of(const Text* text, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """The class that a word or compound has in a phrase, or NO_CLASS if no title may hold it."""
    cdef uint8_t role = text.classes[last]
    if text.joints[last + 1] == BROKEN_OFF:
        return NO_CLASS
    if first == last:
        if role == OF or role == THE or role == NUMBER:
            return role
        return role if role <= POSSESSIVE and text.terms[last] >= 0 else NO_CLASS
    if role == NUMBER:  # GPT-4
        return NAME if text.classes[first] <= NAME and text.terms[first] >= 0 else NO_CLASS
    if text.terms[last] < 0:  # built-in
        return ADJECTIVE if role == PREPOSITION and text.terms[first] >= 0 else NO_CLASS
    return role if role <= POSSESSIVE else ADJECTIVE


cdef inline bint add_words(const Text* text, const Words* words, Mention* mention, Py_ssize_t end) noexcept nogil:
    """Lengthen a mention. Return False if it grows too long, repeats a word, or is a web address."""
    cdef Py_ssize_t word, earlier
    cdef float chance
    for word in range(mention.end, end):
        mention.spelling = mixed(mention.spelling, text.forms[word])
        if text.terms[word] < 0:
            if fact(text, word, UNFIT) == ALWAYS:
                return False
            if text.classes[word] != THE:
                mention.key = mixed(mention.key, -2 - text.forms[word])
            continue
        for earlier in range(mention.start, word):
            if text.terms[earlier] == text.terms[word]:
                return False
        chance = chance_of(words, word)
        mention.key, mention.head = mixed(mention.key, text.terms[word]), word
        mention.least, mention.most = min(mention.least, chance), max(mention.most, chance)
        mention.total += chance
        mention.n_terms += 1
        mention.is_telling |= fact(text, word, UNFIT) != ALONE
    mention.end = end
    return mention.n_terms <= MOST_TERMS


cdef void record(const Text* text, const Mention* mention, Phrases* phrases) noexcept nogil:
    cdef Py_ssize_t slot = mention.key % N_SLOTS, start = mention.start, last = mention.end - 1
    cdef Phrase* phrase
    while phrases.slots[slot] and phrases.found[phrases.slots[slot] - 1].shown.key != mention.key:
        slot = (slot + 1) % N_SLOTS
    if not phrases.slots[slot]:
        if phrases.size == MOST_PHRASES:
            return
        phrase = &phrases.found[phrases.size]
        memset(phrase, 0, sizeof(Phrase))
        phrase.shown, phrase.slot, phrase.first = mention[0], slot, start
        phrases.size += 1
        phrases.slots[slot] = <uint16_t>phrases.size
    phrase = &phrases.found[phrases.slots[slot] - 1]
    cdef uint8_t before = class_before(text, start)
    cdef bint is_whole = before > ADJECTIVE or text.terms[start - 1] < 0
    phrase.count += 1
    phrase.n_sure += not mention.is_doubtful
    phrase.n_whole += is_whole
    phrase.n_before_of += class_after(text, last) == OF
    if is_whole and (text.classes[last] != PLURAL or mention.has_of) and class_after(text, last) > NAME:
        phrase.n_singular += 1
        phrase.n_determined += before == THE or (text.classes[last] != NAME and before in (DETERMINER, POSSESSIVE))
    # A running majority vote. A plural reads better as a title, and a sentence's first capital says nothing.
    cdef int32_t votes = 1 if text.joints[start] >= STOP else 6 if text.classes[last] == PLURAL else 3
    phrase.votes += votes if mention.spelling == phrase.shown.spelling else -votes
    if phrase.votes < 0:
        phrase.shown, phrase.votes = mention[0], -phrase.votes


cdef inline bint is_doubtful(
    const Text* text, Py_ssize_t first, Py_ssize_t last, uint8_t role, uint8_t previous
) noexcept nogil:
    """Whether the tagger is often wrong about such a step, so that only a phrase that is repeated can be trusted."""
    if not text.is_english:  # only a capital or the word before shows a noun
        return previous != NO_CLASS or not (role == NAME or OF <= class_before(text, first) <= DETERMINER)
    if role > NUMBER:
        return False
    if role == NUMBER or previous == NUMBER or previous == PLURAL:  # "gives users control"
        return True
    if role == NAME:  # its capital may be the sentence's
        return previous == NOUN or (text.joints[first] >= STOP and class_after(text, last) != NAME)
    if role == PLURAL and previous <= NAME and fact(text, last, NOUN_SHARE) < SELDOM_VERB:  # "the bread smells"
        return True
    if role <= PLURAL:  # a compound is often an adjective
        return fact(text, last, NOUN_SHARE) < MOSTLY_VERB or (first < last and class_after(text, last) > NAME)
    return role == ADJECTIVE and previous == NAME


cdef void read_from(
    const Text* text, const Words* words, Py_ssize_t start, Py_ssize_t end, float least, Phrases* phrases
) noexcept nogil:
    """Record each phrase that starts at this word."""
    cdef Mention mention = Mention(start, start, start, 0, 0, 0, 0, 1, 0, False, False, False)
    cdef Py_ssize_t first, last
    cdef uint8_t role, previous = NO_CLASS, following
    cdef bint is_complete = False, is_name = False
    end = min(end, start + LONGEST)
    while mention.end < end and (mention.end == start or text.joints[mention.end] == SPACE):
        first = last = mention.end
        while text.joints[last + 1] == HYPHEN:
            last += 1
            if last == end:
                return
        role, following = role_of(text, first, last), class_after(text, last)
        if role == OF:
            if mention.has_of or not is_complete:
                return
            mention.has_of = True
        elif role == NO_CLASS or (role == THE and previous != OF) or (role == NUMBER and previous != NAME):
            return
        elif role == ADJECTIVE and previous <= PLURAL:
            return
        mention.is_doubtful |= is_doubtful(text, first, last, role, previous)
        if not add_words(text, words, &mention, last + 1):
            return
        # A name may stand without the noun that it qualifies; no other part of a group may.
        is_name = role == NAME and (first == start or is_name)
        is_complete = (role <= NAME or role == NUMBER) and mention.n_terms > 0 and (
            not text.is_english or (following > NAME and following != POSSESSIVE) or (is_name and following <= PLURAL)
        )
        if is_complete and mention.is_telling and mention.most >= least:
            record(text, &mention, phrases)
        previous = role


cdef inline bint may_continue(const Text* text, Py_ssize_t word) noexcept nogil:
    if text.joints[word + 1] == SPACE:
        return text.classes[word] <= THE or text.joints[word] == HYPHEN
    return text.joints[word + 1] == HYPHEN


cdef inline bint may_start(const Text* text, Py_ssize_t word) noexcept nogil:
    """No phrase starts inside a compound or a name."""
    if text.joints[word] == HYPHEN or (text.classes[word] > POSSESSIVE and text.joints[word + 1] != HYPHEN):
        return False
    return not (text.is_english and class_before(text, word) == NAME and text.classes[word] in (NAME, POSSESSIVE))


cdef void find_phrases(
    const Text* text, const Words* words, Py_ssize_t start, Py_ssize_t end, Phrases* phrases
) noexcept nogil:
    """Record the phrases that hold a promising word."""
    cdef Py_ssize_t promising, word, unread = start
    cdef float least = 0
    for word in range(start, end):
        least = max(least, LEAST_SHARE * chance_of(words, word))
    for promising in range(start, end):
        if chance_of(words, promising) < least:
            continue
        word = promising
        while word > max(unread, promising - LONGEST) and may_continue(text, word - 1):
            word -= 1
        for word in range(word, promising + 1):
            if may_start(text, word):
                read_from(text, words, word, end, least, phrases)
        unread = promising + 1


cdef inline float promise_of(const Text* text, const Phrase* phrase) noexcept nogil:
    """About the F1 that a phrase would have as the title; 0 if it may be no phrase at all."""
    cdef Py_ssize_t head = phrase.shown.head
    if phrase.n_whole == 0 or (phrase.n_sure == 0 and phrase.count == 1):
        return 0
    if phrase.shown.n_terms == 1 and phrase.count < OFTEN and (fact(text, head, GIVEN_NAME) or phrase.n_sure == 0):
        return 0
    return 2 * phrase.shown.total / (phrase.shown.n_terms + HEADING_TERMS) * (1 - <float>0.3 / phrase.count)


cdef inline bint takes_the(const Text* text, const Phrase* phrase) noexcept nogil:
    """A wrong article reads worse than none, except before a lone word like "robot"."""
    cdef Py_ssize_t head = phrase.shown.head
    if text.classes[head] == PLURAL and not phrase.shown.has_of:
        return False
    if phrase.shown.n_terms == 1 and text.classes[head] == NOUN and fact(text, head, COUNTABLE):
        return True
    return 3 * phrase.n_determined > 2 * phrase.n_singular


cdef inline int count_weaknesses(const Text* text, const Words* words, const Phrase* phrase) noexcept nogil:
    """A word by itself may well be in the author's heading, and yet tell a reader little.

    It is weak if it needs "the", if it is an everyday one, and if most of the document's segments have it.
    """
    cdef Py_ssize_t word = phrase.shown.start
    if phrase.shown.n_terms > 1:
        return 0
    cdef bint is_everyday = text.is_english and fact(text, word, RARITY) < EVERYDAY
    cdef float widest = max(MOST_SEGMENTS, 2 * feature_of(words, word, ONE_SEGMENT))
    return takes_the(text, phrase) + is_everyday + (feature_of(words, word, SPREAD) > widest)


cdef void write_found(
    int64_t* out, const Text* text, const Words* words, const Phrase* phrase, Py_ssize_t segment
) noexcept nogil:
    out[FIRST], out[END], out[TAKES_THE] = phrase.shown.start, phrase.shown.end, takes_the(text, phrase)
    out[SEGMENT], out[N_TERMS], out[N_MENTIONS] = segment, phrase.shown.n_terms, phrase.count
    out[N_WEAKNESSES] = count_weaknesses(text, words, phrase)


cdef void write_features(
    float* out, const Text* text, const Words* words, const Phrase* phrase, Py_ssize_t start, float best
) noexcept nogil:
    cdef const Mention* shown = &phrase.shown
    cdef float count = phrase.count
    out[:24] = [
        shown.n_terms,
        shown.n_terms == 1,
        shown.has_of,
        logf(count),
        phrase.n_sure / count,
        phrase.n_whole / count,
        phrase.n_determined / count,
        phrase.n_before_of / count,
        min(count / expf(feature_of(words, shown.start, LOG_COUNT)), <float>1),
        min(count / expf(feature_of(words, shown.head, LOG_COUNT)), <float>1),
        logf(1 + phrase.first - start),
        logf(shown.total / shown.n_terms),
        logf(shown.least),
        logf(shown.most),
        logf(chance_of(words, shown.start)),
        logf(chance_of(words, shown.head)),
        promise_of(text, phrase) / best,
        text.classes[shown.head] == PLURAL,
        text.classes[shown.head] == NAME,
        text.classes[shown.start] == NAME,
        text.classes[shown.start] == ADJECTIVE,
        fact(text, shown.head, NOUN_SHARE),
        fact(text, shown.head, RARITY),
        fact(text, shown.head, HEADING_RATE),
    ]


def describe(
    tagged,
    const int64_t[::1] edges,
    const int32_t[::1] rows,
    const float[:, ::1] word_features,
    const float[::1] chances,
    Py_ssize_t n_best,
    float[:, ::1] features,
    int64_t[:, ::1] found,
):
    """Write a row of ``features`` and of ``found`` for each segment's ``n_best`` phrases; return the number of rows.

    The first four arguments are as in ``title_words.describe``. chances: (n_rows,), that a title holds each word.
    The columns of ``found`` are in ``word_facts.pxd``.
    """
    cdef Text text = text_of(tagged)
    cdef Words words = Words(&rows[0], &word_features[0, 0], word_features.shape[1], &chances[0])
    cdef Phrases* phrases = <Phrases*>malloc(sizeof(Phrases))
    cdef float promises[MOST_PHRASES]
    cdef float best = 0
    cdef Py_ssize_t segment, rank, index, chosen, n_rows = 0
    cdef Phrase* phrase
    if phrases == NULL:
        raise MemoryError
    with nogil:
        memset(phrases.slots, 0, sizeof(phrases.slots))
        for segment in range(edges.shape[0] - 1):
            phrases.size = 0
            find_phrases(&text, &words, edges[segment], edges[segment + 1], phrases)
            for index in range(phrases.size):
                phrase = &phrases.found[index]
                promises[index], phrases.slots[phrase.slot] = promise_of(&text, phrase), 0
            for rank in range(min(n_best, phrases.size, found.shape[0] - n_rows)):
                chosen = 0
                for index in range(phrases.size):
                    if promises[index] > promises[chosen]:
                        chosen = index
                if promises[chosen] <= 0:
                    break
                if rank == 0:
                    best = promises[chosen]
                phrase, promises[chosen] = &phrases.found[chosen], 0
                write_features(&features[n_rows, 0], &text, &words, phrase, edges[segment], best)
                write_found(&found[n_rows, 0], &text, &words, phrase, segment)
                n_rows += 1
    free(phrases)
    return n_rows
