"""Find the words of a text, and number the distinct spellings."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_DecodeLatin1, PyUnicode_GetLength
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memchr, memcpy, memset

from fhmm._kernels.characters cimport APOSTROPHE, CASELESS, DIGIT, MARK, PHRASED, UNCLASSIFIED, UNSPACED
from fhmm._kernels.spellings cimport Slot, Table, hash_of, mixed, number_of


cdef extern from "Python.h":
    uint32_t* PyUnicode_AsUCS4(object text, uint32_t* buffer, Py_ssize_t length, int copy_null) except NULL
    str PyUnicode_DecodeUTF32(const char* data, Py_ssize_t size, const char* errors, int* byte_order)


cdef extern from "bits.h" nogil:
    int lowest_bit "fhmm_lowest_bit"(uint64_t bits)
    uint64_t eight_flags "fhmm_eight_flags"(const uint8_t* flags)
    void fetch "fhmm_fetch"(const void* address)


cdef enum:
    KEPT = 256  # characters of a spelling that are stored, so that a blob costs no memory
    WINDOW = 2048  # characters that are split into runs at a time
    MOST_RUNS = 1024  # in a window
    SHORT = 12  # characters of a word that fit in a `Recent`
    RECENT_BITS = 16
    BATCH = 32  # spellings that are looked up together, so that their cache misses overlap
    LONG_TEXT = 30000  # characters, from which words repeat enough to repay the table of recent ones


cdef struct Recent:  # a short Latin-1 word, padded with zeros
    uint64_t head
    uint32_t tail
    int32_t form


cdef struct Scan:
    const uint32_t* text
    const uint8_t* classes
    Table* table
    int64_t* spans
    int32_t* forms
    Py_ssize_t room
    Py_ssize_t n_words
    Py_ssize_t at
    Py_ssize_t longest
    bint out_of_memory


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


cdef class Spellings:
    """Spellings, numbered in order of first use. One thread at a time may use it."""

    cdef Table table
    cdef Recent* recent

    def __cinit__(self):
        # Python's string hash differs in each process, so no text can be prepared to collide in the table.
        self.table.seed = <uint64_t>hash("fhmm")
        self.table.mask, self.table.capacity, self.table.used = 2047, 8192, 1
        self.table.slots = <Slot*>calloc(self.table.mask + 1, sizeof(Slot))
        self.table.pool = <uint32_t*>realloc(NULL, self.table.capacity * sizeof(uint32_t))
        self.table.entries = <uint32_t*>realloc(NULL, (self.table.mask + 1) * sizeof(uint32_t))
        if self.table.slots == NULL or self.table.pool == NULL or self.table.entries == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.table.slots)
        free(self.table.pool)
        free(self.table.entries)
        free(self.recent)

    def __len__(self):
        return self.table.size

    def add(self, list spellings not None, int32_t[::1] forms):
        """Write the number of each spelling to ``forms``, and -1 for ``None``."""
        cdef uint32_t words[BATCH][1 + KEPT]
        cdef const uint32_t* batch[BATCH]
        cdef Py_ssize_t first, index, count
        for first in range(0, len(spellings), BATCH):
            count = min(<Py_ssize_t>BATCH, len(spellings) - first)
            for index in range(count):
                spelling, batch[index] = spellings[first + index], NULL
                if spelling is not None:
                    spelling = spelling[:KEPT] if PyUnicode_GetLength(spelling) > KEPT else spelling
                    PyUnicode_AsUCS4(spelling, words[index] + 1, KEPT, 0)
                    words[index][0], batch[index] = <uint32_t>PyUnicode_GetLength(spelling), words[index]
            self.number(batch, count, &forms[first])

    def merge(self, Spellings other not None, int32_t[::1] forms):
        """Do as ``add`` with all the spellings of another table, without making strings of them."""
        cdef const uint32_t* batch[BATCH]
        cdef Py_ssize_t first, index, count
        for first in range(0, other.table.size, BATCH):
            count = min(<Py_ssize_t>BATCH, other.table.size - first)
            for index in range(count):
                batch[index] = other.table.pool + other.table.entries[first + index] + 1
            self.number(batch, count, &forms[first])

    cdef int number(self, const uint32_t** words, Py_ssize_t count, int32_t* forms) except -1:
        """Each word is NULL, or its length and then its characters."""
        cdef uint32_t codes[BATCH]
        cdef Py_ssize_t index
        for index in range(count):
            codes[index] = hash_of(self.table.seed, words[index] + 1, words[index][0]) if words[index] else 0
            fetch(self.table.slots + (codes[index] & self.table.mask))
        for index in range(count):
            fetch(self.table.pool + self.table.slots[codes[index] & self.table.mask].entry)
        for index in range(count):
            forms[index] = -1
            if words[index]:
                forms[index] = number_of(&self.table, words[index] + 1, words[index][0], codes[index])
                if forms[index] < 0:
                    raise MemoryError
        return PyErr_CheckSignals()

    def spelling(self, Py_ssize_t form):
        """Return the spelling with this number."""
        cdef const uint32_t* entry = self.table.pool + self.table.entries[form]
        return decode(entry + 2, entry[1])

    def chosen(self, const Py_ssize_t[::1] forms):
        """Return the spellings with these numbers."""
        cdef list spellings = []
        cdef const uint32_t* entry
        cdef Py_ssize_t index
        for index in range(forms.shape[0]):
            entry = self.table.pool + self.table.entries[forms[index]]
            spellings.append(decode(entry + 2, entry[1]))
            if index % 65536 == 65535:
                PyErr_CheckSignals()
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


cdef void scan_until(Scan* scan, Py_ssize_t end) noexcept nogil:
    """Take every word that starts before ``end``, while there is room. This defines what a word is."""
    cdef const uint32_t* text = scan.text
    cdef const uint8_t* classes = scan.classes
    cdef Py_ssize_t at = scan.at, n_words = scan.n_words, start, length, second
    cdef uint64_t state
    cdef uint32_t code
    cdef int32_t form
    cdef uint8_t kind
    while at < end and n_words < scan.room:
        kind, start = classes[text[at]], at
        if kind <= DIGIT:
            state = scan.table.seed
            while True:
                state = mixed(state, text[at])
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
            code = hash_of(scan.table.seed, text + start, length)
        else:
            at += 1
            continue
        if length > KEPT:
            scan.longest = max(scan.longest, length)
            length, code = KEPT, hash_of(scan.table.seed, text + start, KEPT)
        form = number_of(scan.table, text + start, length, code)
        if form < 0:
            scan.out_of_memory, scan.room = True, 0
            break
        scan.spans[2 * n_words], scan.spans[2 * n_words + 1], scan.forms[n_words] = start, at, form
        n_words += 1
    scan.at, scan.n_words = at, n_words


cdef inline Py_ssize_t find_runs(const uint32_t* text, uint8_t* narrow, uint16_t* edges) noexcept nogil:
    """Find the stretches of a window that may hold words, without a branch for each character.

    ``narrow`` gets the characters as bytes, with 255 for those that do not fit.
    """
    cdef uint8_t solid[WINDOW + 2]
    cdef uint8_t inside[WINDOW]
    cdef uint8_t byte
    cdef uint64_t bits, changes, previous = 0
    cdef Py_ssize_t index, part, n_edges = 0
    for index in range(WINDOW + 1):
        narrow[index] = <uint8_t>min(<int32_t>text[index], <int32_t>255)
    solid[0] = 0
    for index in range(WINDOW + 1):
        byte = narrow[index]
        solid[index + 1] = (<uint8_t>((byte | 32) - c"a") < 26) | (<uint8_t>(byte - c"0") < 10) | (byte > 127)
    for index in range(WINDOW):
        byte = narrow[index]
        byte = (byte == c".") | (byte == c",") | (byte == c"'")
        inside[index] = solid[index + 1] | (byte & solid[index] & solid[index + 2])
    for index in range(0, WINDOW, 64):
        bits = 0
        for part in range(0, 64, 8):
            bits |= eight_flags(inside + index + part) << part
        changes, previous = bits ^ (bits << 1 | previous), bits >> 63
        while changes:
            edges[n_edges] = <uint16_t>(index + lowest_bit(changes))
            changes &= changes - 1
            n_edges += 1
    return n_edges


cdef void scan_window(Scan* scan, Recent* recent) noexcept nogil:
    """Do as ``scan_until`` for the next ``WINDOW`` characters. A run that was once a word is that word again."""
    cdef uint8_t narrow[WINDOW + 16]
    cdef uint8_t masks[2 * SHORT]
    cdef uint16_t edges[WINDOW + 1]
    cdef Py_ssize_t base = scan.at, n_edges = find_runs(scan.text + base, narrow, edges), run, start, length, word
    cdef Recent keys[MOST_RUNS]
    cdef Recent mask
    cdef Recent* entry
    memset(narrow + WINDOW + 1, 0, 15)
    memset(masks, 255, SHORT)
    memset(masks + SHORT, 0, SHORT)
    for run in range(n_edges // 2):  # first ask for all the entries, so that their cache misses overlap
        length = min(<Py_ssize_t>edges[2 * run + 1] - edges[2 * run], <Py_ssize_t>SHORT)
        memcpy(keys + run, narrow + edges[2 * run], SHORT)
        memcpy(&mask, masks + SHORT - length, SHORT)
        keys[run].head &= mask.head
        keys[run].tail &= mask.tail
        keys[run].form = <int32_t>(mixed(keys[run].head, <uint64_t>keys[run].tail << 7) >> (64 - RECENT_BITS))
        fetch(recent + keys[run].form)
    for run in range(n_edges // 2):
        start, length, word = edges[2 * run], edges[2 * run + 1] - edges[2 * run], scan.n_words
        entry = recent + keys[run].form
        if (entry.head == keys[run].head) & (entry.tail == keys[run].tail) & (length <= SHORT):
            scan.spans[2 * word], scan.spans[2 * word + 1] = base + start, base + start + length
            scan.forms[word], scan.n_words = entry.form, word + 1
            continue
        scan.at = base + start
        scan_until(scan, base + start + length)
        if scan.n_words == word + 1 and scan.spans[2 * word + 1] - scan.spans[2 * word] == length <= SHORT:
            if memchr(narrow + start, 255, length) == NULL:
                entry.head, entry.tail, entry.form = keys[run].head, keys[run].tail, scan.forms[word]
    scan.at = base + (edges[n_edges - 1] if n_edges % 2 else WINDOW)
    scan_until(scan, base + WINDOW)


def find_words(
    const uint32_t[::1] characters,
    const uint8_t[::1] classes,
    Py_ssize_t at,
    Spellings spellings not None,
    int64_t[:, ::1] spans,
    int32_t[::1] forms,
):
    """Scan from ``at`` until the text ends or ``forms``, which is not empty, is full.

    Return the number of words, the offset at which to go on, and the length of the longest word that was cut short.
    """
    cdef Py_ssize_t end = characters.shape[0] - 1
    cdef Scan scan = Scan(
        &characters[0], &classes[0], &spellings.table, &spans[0, 0], &forms[0], forms.shape[0], 0, at, 0, False
    )
    if spellings.recent == NULL and end >= LONG_TEXT:
        spellings.recent = <Recent*>calloc(1 << RECENT_BITS, sizeof(Recent))
    with nogil:
        while spellings.recent != NULL and scan.at + WINDOW <= end and scan.n_words + WINDOW <= scan.room:
            scan_window(&scan, spellings.recent)
        scan_until(&scan, end)
    if scan.out_of_memory:
        raise MemoryError
    return scan.n_words, scan.at, scan.longest
