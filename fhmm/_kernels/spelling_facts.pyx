"""Fill in the facts about spellings that are met for the first time. The work is done on their UTF-8."""

from string import ascii_lowercase, ascii_uppercase, digits

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy, memset, strlen

from fhmm._kernels.fingerprints cimport Word, encoded, fingerprint_of
from fhmm._kernels.word_facts cimport (
    ADJECTIVE, ALWAYS, CAPITALISED, CAPITALS, CASE, CLASSES, HESITATION, KEYWORD_CLASS, LENGTH, LOWER, MAY_BE_NAME,
    MIXED, N_CHOICES, NAME, NOUN_SHARE, UNFIT, USUAL_CASE, VERB, VERB_ING,
)

cdef extern from "bits.h" nogil:
    void fetch "fhmm_fetch"(const void* address)

cdef enum:
    LONGEST_WORD = 30
    LONGEST_MEASURED = 20
    ACRONYM = 3  # letters at most; a longer ordinary word in capitals is only shouted
    SHORTEST_ROOT = 3
    MOST_ENDINGS = 8
    N_STAND_INS = 13

# The classes of keywords, as in ``fhmm/_labelling/keyword_classes.py``.
cdef enum:
    NO_KEYWORD, WEAK, ORDINARY, WITH_CAPITAL
    UNLISTED = 255

# The kinds of byte, as flags. Numerals include the marks inside a number.
cdef enum:
    SMALL = 1
    CAPITAL = 2
    NUMERAL = 4
    APOSTROPHE = 8
    OTHER = 16

cdef uint8_t KINDS[256]
memset(KINDS, OTHER, 256)
KINDS[ord("'")] = APOSTROPHE
for kind, members in ((SMALL, ascii_lowercase), (CAPITAL, ascii_uppercase), (NUMERAL, digits + ",.")):
    for member in members.encode():
        KINDS[member] = kind

LONGEST_ACRONYM = ACRONYM

# A word that the lexicon lacks takes the row of "*" and the first of these endings that it has. Numbers have "*0".
cdef tuple NAMES = ("*ing", "*ous", "*ive", "*ble", "*ful", "*'s", "*ly", "*ed", "*al", "*ic", "*ss", "*s", "*")
cdef Word STAND_INS[N_STAND_INS]
for place in range(N_STAND_INS):
    STAND_INS[place] = encoded(NAMES[place], [])


cdef struct Spelling:
    Word written
    Word word  # in lower case, with straight apostrophes
    uint8_t lowered[LONGEST_WORD]  # room for an ASCII word
    Py_ssize_t length  # in characters
    uint8_t kinds  # of the bytes that are written
    bint is_number  # whether it begins with a digit, of any script
    uint32_t key
    const uint8_t* entry  # in the lexicon, or NULL


cdef struct Table:  # facts by the keys of words
    const uint32_t* keys  # ascending
    int64_t size
    const uint8_t* facts
    Py_ssize_t n_facts


cdef struct Endings:
    Word words[MOST_ENDINGS]
    Py_ssize_t size


cdef Table table_of(table) except *:
    cdef const uint32_t[::1] keys = table.keys
    cdef const uint8_t[:, ::1] facts = table.facts
    return Table(&keys[0], keys.shape[0], &facts[0, 0], facts.shape[1])


cdef inline uint32_t key_of(Word word) noexcept nogil:
    return fingerprint_of(word) >> 32


cdef inline int64_t first_guess(const Table* table, uint32_t key) noexcept nogil:
    return key * table.size >> 32


cdef const uint8_t* look_up(const Table* table, uint32_t key) noexcept nogil:
    """Return the key's facts, or NULL. Hashes spread evenly, so a second guess at its place comes close."""
    cdef int64_t row = first_guess(table, key)
    row = min(max(row + (<int64_t>key - table.keys[row]) * table.size // (<int64_t>1 << 32), 0), table.size - 1)
    while row > 0 and table.keys[row] > key:
        row -= 1
    while row < table.size - 1 and table.keys[row] < key:
        row += 1
    return table.facts + row * table.n_facts if table.keys[row] == key else NULL


cdef inline Word word_of(const char* letters) noexcept nogil:
    return Word(<const uint8_t*>letters, strlen(letters))


cdef inline bint ends_with(Word word, Word ending) noexcept nogil:
    cdef Py_ssize_t back
    for back in range(1, ending.size + 1):
        if back > word.size or word.bytes[word.size - back] != ending.bytes[ending.size - back]:
            return False
    return True


cdef inline Word after_first_letter(Word word) noexcept nogil:
    cdef Py_ssize_t size = min(word.size, 1)
    while size < word.size and word.bytes[size] >> 6 == 2:
        size += 1
    return Word(word.bytes + size, word.size - size)


cdef inline bint are_equal(Word word, Word other) noexcept nogil:
    return word.size == other.size and memcmp(word.bytes, other.bytes, word.size) == 0


cdef uint8_t case_of(const Spelling* spelling) noexcept nogil:
    if are_equal(spelling.written, spelling.word):
        return LOWER
    if are_equal(after_first_letter(spelling.written), after_first_letter(spelling.word)):
        return CAPITALISED
    return MIXED if spelling.kinds & SMALL else CAPITALS


cdef bint has_weak_ending(const Spelling* spelling, const Endings* endings) noexcept nogil:
    """Short words, and those like "speed", only seem to have one."""
    cdef Py_ssize_t index
    for index in range(endings.size):
        if ends_with(spelling.word, endings.words[index]):
            if ends_with(spelling.word, word_of("ed")):
                return spelling.length > SHORTEST_ROOT + 2 and not ends_with(spelling.word, word_of("eed"))
            return spelling.length >= SHORTEST_ROOT + endings.words[index].size
    return False


cdef uint8_t unlisted_class(const Spelling* spelling, uint8_t case, const Endings* weak_endings) noexcept nogil:
    if spelling.length < 2 or spelling.kinds == NUMERAL:
        return NO_KEYWORD
    if case != LOWER:
        return WITH_CAPITAL
    return WEAK if spelling.word.size == 2 or has_weak_ending(spelling, weak_endings) else ORDINARY


cdef bint is_unusual(const Spelling* spelling, bint is_english) noexcept nogil:
    """Whether the word is neither plain letters nor a plain number.

    An English one that begins with two letters is usual too, unless it may be a contraction.
    """
    cdef Word word = spelling.word
    if spelling.length > LONGEST_WORD or spelling.kinds == NUMERAL or spelling.kinds <= SMALL | CAPITAL:
        return False
    if is_english and word.size > 2 and KINDS[word.bytes[0]] == KINDS[word.bytes[1]] == SMALL:
        return spelling.kinds & APOSTROPHE and not ends_with(word, word_of("'s"))
    return True


cdef void classify(
    const Spelling* spelling, const Table* listed, const Endings* weak_endings, uint8_t* facts
) noexcept nogil:
    """Write the facts that need no lexicon."""
    cdef const uint8_t* entry = look_up(listed, spelling.key)
    facts[LENGTH], facts[CASE] = min(spelling.length, LONGEST_MEASURED), case_of(spelling)
    if entry:
        memcpy(facts + KEYWORD_CLASS, entry, listed.n_facts)
    if not entry or facts[KEYWORD_CLASS] == UNLISTED:
        facts[KEYWORD_CLASS] = unlisted_class(spelling, facts[CASE], weak_endings)
    if spelling.length > LONGEST_WORD:
        facts[KEYWORD_CLASS], facts[UNFIT] = NO_KEYWORD, ALWAYS
    elif facts[HESITATION] and facts[CASE] <= CAPITALISED:
        facts[UNFIT] = ALWAYS


cdef Word stand_in_of(Word word, bint is_number) noexcept nogil:
    cdef const Word* stand_in = STAND_INS
    if is_number:
        return word_of("*0")
    while not ends_with(word, Word(stand_in.bytes + 1, stand_in.size - 1)):
        stand_in += 1
    return stand_in[0]


def stand_in(str word):
    """Return the lexicon's entry for a folded word that has none of its own."""
    cdef list keep_alive = []
    cdef Word found = stand_in_of(encoded(word, keep_alive), word[:1].isdigit())
    return found.bytes[: found.size].decode()


cdef const uint8_t* entry_or_stand_in(
    const Table* lexicon, const uint8_t* entry, Word word, bint is_number
) noexcept nogil:
    if not entry:
        entry = look_up(lexicon, key_of(stand_in_of(word, is_number)))
    return entry if entry else lexicon.facts


cdef void copy_entry(const Spelling* spelling, const Table* lexicon, uint8_t* facts) noexcept nogil:
    cdef Word owner = Word(spelling.word.bytes, spelling.word.size - 2)
    cdef const uint8_t* entry = entry_or_stand_in(lexicon, spelling.entry, spelling.word, spelling.is_number)
    memcpy(facts, entry, MAY_BE_NAME)
    # A possessive has the classes of its ending, and the other facts of its owner.
    if not spelling.entry and ends_with(spelling.word, word_of("'s")):
        entry = entry_or_stand_in(lexicon, look_up(lexicon, key_of(owner)), owner, spelling.is_number)
        memcpy(facts + NOUN_SHARE, entry + NOUN_SHARE, MAY_BE_NAME - NOUN_SHARE)


cdef void mark_name(const Spelling* spelling, uint8_t* facts) noexcept nogil:
    """Add what a spelling's capitals say to the facts of the word in lower case."""
    cdef uint8_t likeliest = facts[CLASSES], usual_case = facts[USUAL_CASE]
    cdef bint is_shouted = facts[CASE] == CAPITALS and usual_case != CAPITALS and spelling.length > ACRONYM
    if facts[CASE] == LOWER or not (likeliest <= ADJECTIVE or VERB <= likeliest <= VERB_ING):
        return
    facts[MAY_BE_NAME] = facts[CASE] == CAPITALISED and not (likeliest == ADJECTIVE and usual_case == CAPITALISED)
    if not (spelling.entry and (facts[CASE] == CAPITALISED or is_shouted)):
        facts[NOUN_SHARE] = 255
        memset(facts + CLASSES, NAME, N_CHOICES)


cdef void describe_all(
    Spelling* spellings, const Table* listed, const Endings* weak_endings, const Table* lexicon, uint8_t[:, ::1] facts
) noexcept nogil:
    """The lexicon is seldom in the processor's cache, so each loop asks for the memory that the next will read."""
    cdef Py_ssize_t form
    for form in range(facts.shape[0]):
        spellings[form].key = key_of(spellings[form].word)
        if lexicon:
            fetch(lexicon.keys + first_guess(lexicon, spellings[form].key))
    if lexicon:
        for form in range(facts.shape[0]):
            spellings[form].entry = look_up(lexicon, spellings[form].key)
            fetch(spellings[form].entry)
        for form in range(facts.shape[0]):
            copy_entry(spellings + form, lexicon, &facts[form, 0])
    for form in range(facts.shape[0]):
        classify(spellings + form, listed, weak_endings, &facts[form, 0])
        if lexicon:
            mark_name(spellings + form, &facts[form, 0])


cdef int encode(Spelling* spelling, str written, list keep_alive) except -1:
    cdef Py_ssize_t index
    cdef uint8_t letter, kinds = 0
    cdef Word utf8 = encoded(written, keep_alive)
    spelling.length = len(written)
    if utf8.size == spelling.length <= LONGEST_WORD:
        for index in range(utf8.size):
            letter = utf8.bytes[index]
            spelling.lowered[index] = letter + 32 * (KINDS[letter] == CAPITAL)
        spelling.word, spelling.is_number = Word(&spelling.lowered[0], utf8.size), c"0" <= utf8.bytes[0] <= c"9"
    else:
        written = written.replace("’", "'")
        word, spelling.is_number = written.lower(), written[:1].isdigit()
        keep_alive.extend((written, word))
        utf8, spelling.word = encoded(written, keep_alive), encoded(word, keep_alive)
    for index in range(utf8.size):
        kinds |= KINDS[utf8.bytes[index]]
    spelling.written, spelling.kinds = utf8, kinds
    return 0


def describe(list spellings, listed, tuple weak_endings, lexicon, uint8_t[:, ::1] facts):
    """Fill ``facts`` (n_spellings, N_FACTS), which are zeros. Return the unusual spellings, whose class may be wrong.

    ``listed`` and ``lexicon`` each have the ascending ``keys`` of words in lower case, and their ``facts``: the columns
    from KEYWORD_CLASS on, and those before MAY_BE_NAME. Outside English the lexicon is None.
    """
    cdef bint is_english = lexicon is not None
    cdef Table listed_table = table_of(listed), lexicon_table = table_of(lexicon if is_english else listed)
    cdef Py_ssize_t form, index, n_forms = facts.shape[0]
    cdef list keep_alive = []
    cdef Endings endings
    endings.size = min(len(weak_endings), MOST_ENDINGS)
    for index in range(endings.size):
        endings.words[index] = encoded(weak_endings[index], keep_alive)
    cdef Spelling* utf8 = <Spelling*>malloc((n_forms + 1) * sizeof(Spelling))
    if utf8 == NULL:
        raise MemoryError
    try:
        for form in range(n_forms):
            encode(utf8 + form, spellings[form], keep_alive)
        with nogil:
            describe_all(utf8, &listed_table, &endings, &lexicon_table if is_english else NULL, facts)
        return [form for form in range(n_forms) if is_unusual(utf8 + form, is_english)]
    finally:
        free(utf8)


def find_shapes(list spellings, uint8_t[::1] shapes):
    """Fill ``shapes`` with ``istitle() + 2 * isdigit()`` of each spelling."""
    cdef list keep_alive = []
    cdef Py_ssize_t form, index
    cdef uint8_t later_kinds
    cdef Word word
    for form in range(shapes.shape[0]):
        word, later_kinds = encoded(spellings[form], keep_alive), 0
        for index in range(1, word.size):
            later_kinds |= KINDS[word.bytes[index]]
        if word.size and KINDS[word.bytes[0]] <= CAPITAL and later_kinds <= SMALL:
            shapes[form] = KINDS[word.bytes[0]] == CAPITAL
        else:
            shapes[form] = spellings[form].istitle() + 2 * spellings[form].isdigit()
