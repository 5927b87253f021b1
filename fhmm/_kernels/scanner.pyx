"""Find the words of a text, and number the distinct spellings."""

from cpython.unicode cimport PyUnicode_DecodeLatin1, PyUnicode_GetLength
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

from fhmm._kernels.characters cimport APOSTROPHE, CASELESS, DIGIT, MARK, PHRASED, UNCLASSIFIED, UNSPACED


cdef extern from "Python.h":
    uint32_t* PyUnicode_AsUCS4(object text, uint32_t* buffer, Py_ssize_t length, int copy_null) except NULL
    str PyUnicode_DecodeUTF32(const char* data, Py_ssize_t size, const char* errors, int* byte_order)


cdef enum:
    KEPT = 256  # characters of a spelling that are stored, so that a blob costs no memory

LONGEST_SPELLING = KEPT

# Python's string hash differs in each process, so no text can be prepared to collide in the table.
cdef uint64_t SEED = <uint64_t>hash("fhmm")
cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL


cdef struct Slot:
    uint32_t code
    uint32_t entry  # where the spelling is in the pool; 0 for an empty slot


cdef struct Table:
    Slot* slots
    size_t mask
    uint32_t* pool  # for each spelling: its number, its length, its characters
    size_t used
    size_t capacity
    int32_t size


cdef inline uint32_t hash_of(const uint32_t* word, Py_ssize_t length) noexcept nogil:
    cdef uint64_t state = SEED
    cdef Py_ssize_t index
    for index in range(length):
        state = (state ^ word[index]) * MULTIPLIER
    return <uint32_t>(state >> 32)


cdef inline Slot* slot_of(const Table* table, const uint32_t* word, Py_ssize_t length, uint32_t code) noexcept nogil:
    """The slot that holds this spelling, or the empty one where it belongs."""
    cdef size_t place = code & table.mask
    cdef const uint32_t* entry
    cdef Py_ssize_t index
    while table.slots[place].entry:
        if table.slots[place].code == code:
            entry = table.pool + table.slots[place].entry
            if entry[1] == length:
                index = 0
                while index < length and entry[2 + index] == word[index]:
                    index += 1
                if index == length:
                    break
        place = (place + 1) & table.mask
    return table.slots + place


cdef bint double_slots(Table* table) noexcept nogil:
    cdef size_t mask = 2 * table.mask + 1, old, place
    cdef Slot* slots = <Slot*>calloc(mask + 1, sizeof(Slot))
    if slots == NULL:
        return False
    for old in range(table.mask + 1):
        if table.slots[old].entry:
            place = table.slots[old].code & mask
            while slots[place].entry:
                place = (place + 1) & mask
            slots[place] = table.slots[old]
    free(table.slots)
    table.slots, table.mask = slots, mask
    return True


cdef int32_t insert(Table* table, Slot* slot, const uint32_t* word, Py_ssize_t length, uint32_t code) noexcept nogil:
    """Number a new spelling; -1 if memory has run out."""
    cdef uint32_t* pool
    cdef Py_ssize_t index
    if table.used + length + 2 > table.capacity:
        if table.capacity >= (<size_t>1) << 30:
            return -1
        pool = <uint32_t*>realloc(table.pool, 2 * table.capacity * sizeof(uint32_t))
        if pool == NULL:
            return -1
        table.pool, table.capacity = pool, 2 * table.capacity
    if 2 * <size_t>table.size > table.mask:
        if not double_slots(table):
            return -1
        slot = slot_of(table, word, length, code)
    slot.code, slot.entry = code, <uint32_t>table.used
    pool = table.pool + table.used
    pool[0], pool[1] = table.size, <uint32_t>length
    for index in range(length):
        pool[2 + index] = word[index]
    table.used += length + 2
    table.size += 1
    return table.size - 1


cdef inline int32_t number_of(Table* table, const uint32_t* word, Py_ssize_t length, uint32_t code) noexcept nogil:
    cdef Slot* slot = slot_of(table, word, length, code)
    return <int32_t>table.pool[slot.entry] if slot.entry else insert(table, slot, word, length, code)


cdef str decode(const uint32_t* word, Py_ssize_t length):
    cdef uint8_t narrow[KEPT]
    cdef uint32_t bits = 0, probe = 1
    cdef Py_ssize_t index
    for index in range(length):
        bits |= word[index]
        narrow[index] = <uint8_t>word[index]
    if bits < 256:
        return PyUnicode_DecodeLatin1(<const char*>narrow, length, NULL)
    cdef int byte_order = -1 if (<uint8_t*>&probe)[0] else 1
    return PyUnicode_DecodeUTF32(<const char*>word, 4 * length, "surrogatepass", &byte_order)


cdef class Lexicon:
    """Spellings, numbered in order of first use. One thread at a time may use it."""

    cdef Table table
    cdef size_t taken

    def __cinit__(self):
        self.table.mask, self.table.capacity, self.table.used, self.taken = 2047, 8192, 1, 1
        self.table.slots = <Slot*>calloc(self.table.mask + 1, sizeof(Slot))
        self.table.pool = <uint32_t*>realloc(NULL, self.table.capacity * sizeof(uint32_t))
        if self.table.slots == NULL or self.table.pool == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.table.slots)
        free(self.table.pool)

    def __len__(self):
        return self.table.size

    def add(self, list spellings not None, int32_t[::1] forms):
        """Write the number of each spelling to ``forms``."""
        cdef uint32_t word[KEPT]
        cdef Py_ssize_t index, length
        for index in range(len(spellings)):
            spelling = spellings[index]
            length = PyUnicode_GetLength(spelling)
            if length > KEPT:
                spelling, length = spelling[:KEPT], KEPT
            PyUnicode_AsUCS4(spelling, word, KEPT, 0)
            forms[index] = number_of(&self.table, word, length, hash_of(word, length))
            if forms[index] < 0:
                raise MemoryError

    def take_new(self):
        """Return the spellings that were added since the last call."""
        cdef list spellings = []
        cdef const uint32_t* entry
        while self.taken < self.table.used:
            entry = self.table.pool + self.taken
            spellings.append(decode(entry + 2, entry[1]))
            self.taken += entry[1] + 2
        return spellings


def read_characters(text, uint32_t[::1] characters, uint8_t[::1] classes, classify):
    """Fill ``characters`` with the text's code points and a final 0, and classify those never met before."""
    cdef Py_ssize_t index
    PyUnicode_AsUCS4(text, &characters[0], characters.shape[0], 1)
    if not text.isascii():
        for index in range(characters.shape[0]):
            if classes[characters[index]] == UNCLASSIFIED:
                classes[characters[index]] = classify(characters[index])


# The final 0 belongs to no word, so every loop below stops at it without a test of the length.

cdef inline Py_ssize_t after_marks(const uint32_t* text, const uint8_t* classes, Py_ssize_t at) noexcept nogil:
    while classes[text[at]] == MARK:
        at += 1
    return at


cdef inline bint is_unspaced(uint8_t kind) noexcept nogil:
    return kind == UNSPACED or kind == PHRASED


cdef inline Py_ssize_t count_letters(
    const uint32_t* text, const uint8_t* classes, Py_ssize_t at, Py_ssize_t step, Py_ssize_t first
) noexcept nogil:
    """Letters in a row from ``at`` in one direction, up to 3; a digit among them gives 3."""
    cdef Py_ssize_t count = 0
    while count < 3 and at >= first and classes[text[at]] <= MARK:
        if classes[text[at]] == DIGIT:
            return 3
        count += classes[text[at]] != MARK
        at += step
    return count


cdef inline bint joins(const uint32_t* text, const uint8_t* classes, Py_ssize_t start, Py_ssize_t at) noexcept nogil:
    """Whether this character is inside a word: don't, 4.5, 1,000, U.S, Ph.D."""
    cdef uint32_t character = text[at]
    cdef Py_ssize_t before, after
    if classes[character] == APOSTROPHE:
        return classes[text[at + 1]] <= CASELESS
    if (character != c"." and character != c",") or classes[text[at + 1]] > DIGIT:
        return False
    if classes[text[at + 1]] == DIGIT:
        return classes[text[at - 1]] == DIGIT
    if character == c",":
        return False
    before, after = count_letters(text, classes, at - 1, -1, start), count_letters(text, classes, at + 1, 1, start)
    return before + after <= 3 and before < 3 and after < 3


def find_words(
    const uint32_t[::1] characters,
    const uint8_t[::1] character_classes,
    Py_ssize_t at,
    Lexicon lexicon not None,
    int64_t[:, ::1] spans,
    int32_t[::1] forms,
):
    """Scan from ``at`` until the text ends or ``forms`` is full.

    Return the number of words, the offset at which to go on, and the length of the longest word.
    """
    cdef const uint32_t* text = &characters[0]
    cdef const uint8_t* classes = &character_classes[0]
    cdef Py_ssize_t end = characters.shape[0] - 1, n_words = 0, longest = 0, start, length, second
    cdef uint64_t state
    cdef uint32_t code
    cdef int32_t form = 0
    cdef uint8_t kind
    with nogil:
        while at < end and n_words < forms.shape[0]:
            kind, start = classes[text[at]], at
            if kind <= DIGIT:
                state = SEED
                while True:
                    state = (state ^ text[at]) * MULTIPLIER
                    at += 1
                    if classes[text[at]] > MARK and (text[at] == c" " or not joins(text, classes, start, at)):
                        break
                length, code = at - start, <uint32_t>(state >> 32)
            elif is_unspaced(kind):
                # A bigram's span is its first character, and both for a run's last, so that spans never overlap.
                at = second = after_marks(text, classes, at + 1)
                if is_unspaced(classes[text[at]]):
                    second = after_marks(text, classes, at + 1)
                    if not is_unspaced(classes[text[second]]):
                        at = second
                length = second - start
                code = hash_of(text + start, length)
            else:
                at += 1
                continue
            longest = max(longest, length)
            if length > KEPT:
                length, code = KEPT, hash_of(text + start, KEPT)
            form = number_of(&lexicon.table, text + start, length, code)
            if form < 0:
                break
            spans[n_words, 0], spans[n_words, 1], forms[n_words] = start, at, form
            n_words += 1
    if form < 0:
        raise MemoryError
    return n_words, at, longest
