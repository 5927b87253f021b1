# Whether the punctuation between two words ends a sentence.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from fhmm._kernels.characters cimport (
    APOSTROPHE,
    CASELESS,
    CLOSER,
    DIGIT,
    DOT,
    FULL_STOP,
    LOWER,
    MARK,
    NEWLINE,
    PAUSE,
    QUOTE,
    SPACE,
    STOP,
    UNSPACED,
    UPPER,
)


cdef enum:  # the roles of ``fhmm/_text/abbreviations.py``
    TITLE = 1
    BEFORE_NUMBER = 2
    SHORTENED = 4
    OPENER = 8
    LIST_END = 16
    WHOLE_WORD = 32


cdef struct Text:
    const uint32_t* characters
    const uint8_t* classes
    const uint64_t* keys  # of the words that have a role, ascending
    const uint8_t* roles
    Py_ssize_t n_keys
    bint dotted_ordinals


cdef struct Span:
    int64_t start
    int64_t end


cdef inline uint8_t class_at(const Text* text, Py_ssize_t at) noexcept nogil:
    return text.classes[text.characters[at]]


cdef inline bint is_blank(uint8_t kind) noexcept nogil:
    return kind == SPACE or kind == NEWLINE


cdef inline bint may_close(uint8_t kind) noexcept nogil:
    return kind == CLOSER or kind == QUOTE or kind == APOSTROPHE


cdef inline bint is_terminator(uint8_t kind) noexcept nogil:
    return DOT <= kind <= FULL_STOP


cdef inline uint8_t role_of(const Text* text, Span word) noexcept nogil:
    cdef uint64_t key = 0
    cdef Py_ssize_t at, low = 0, high = text.n_keys, middle
    for at in range(word.start, word.end):
        key = key * 1000003 + text.characters[at]
    while low < high:
        middle = (low + high) // 2
        if text.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return text.roles[low] if low < text.n_keys and text.keys[low] == key else 0


cdef inline bint is_initials(const Text* text, Span word) noexcept nogil:
    """J, U.S or a.m."""
    cdef Py_ssize_t at
    if class_at(text, word.start) > CASELESS:
        return False
    for at in range(word.start + 1, word.end):
        if class_at(text, at) != MARK:
            break
    else:
        return class_at(text, word.start) != CASELESS
    for at in range(word.start + 1, word.end):
        if text.characters[at] == c".":
            return class_at(text, at + 1) != DIGIT
    return False


cdef inline bint dot_ends(
    const Text* text, Span word, Span following, Py_ssize_t opening, bint attached
) noexcept nogil:
    """Whether a single dot after ``word`` ends the sentence whose first word is at ``opening``."""
    cdef uint8_t role = role_of(text, word), first = class_at(text, word.start)
    cdef uint8_t upcoming = class_at(text, following.start)
    cdef bint small_number = first == DIGIT and word.end - word.start <= 2
    if role & TITLE or (role & BEFORE_NUMBER and upcoming == DIGIT and attached):
        return False
    if not attached:
        return True
    if small_number and word.start == opening:  # the number of a list item
        return False
    if role & LIST_END:
        return upcoming == UPPER
    if role & SHORTENED or is_initials(text, word) or (small_number and text.dotted_ordinals):
        return role_of(text, following) & OPENER and text.characters[following.end] != c"."
    if upcoming == LOWER and not role & WHOLE_WORD and class_at(text, following.start + 1) != UPPER:
        # In a text with capitals, a short word here is an abbreviation that no list has.
        return class_at(text, opening) == LOWER or (first == LOWER and word.end - word.start > 4)
    return True


cdef inline Py_ssize_t sentence_start(const Text* text, Span word, Span following, Py_ssize_t opening) noexcept nogil:
    """Where the punctuation between two words starts a new sentence, or -1."""
    cdef Py_ssize_t at, last = -1, n_dots = 0, ahead
    cdef uint8_t kind, upcoming = class_at(text, following.start)
    cdef bint spaced = False, ends, quoted
    for at in range(word.end, following.start):
        kind = class_at(text, at)
        if is_terminator(kind):
            n_dots += (kind == DOT) + 3 * (text.characters[at] == 0x2026)
            if kind == FULL_STOP or not spaced or is_blank(class_at(text, at + 1)):
                last, spaced = at, False
        elif is_blank(kind):
            spaced = last >= 0
        elif kind == PAUSE and not spaced:
            last = -1
    if last < 0:
        return -1
    kind, at = class_at(text, last), last + 1
    while at < following.start and may_close(class_at(text, at)):
        if kind == FULL_STOP and class_at(text, at) == QUOTE and text.characters[at] != c'"':
            break
        at += 1
    cdef bint closed = at > last + 1
    if kind == FULL_STOP:
        ends = not (closed and text.characters[at] == 0x3068)  # Japanese goes on after a quotation with "to"
    elif not spaced:
        ends = kind == STOP and upcoming == UNSPACED
    elif upcoming == LOWER and (closed or n_dots > 2):
        ends = n_dots <= 2 and kind == DOT and class_at(text, opening) == LOWER
    elif kind == STOP:
        ends = upcoming != LOWER or class_at(text, word.start) != UPPER or last > word.end
    else:
        quoted = closed and text.characters[last + 1] != c")" and upcoming == UPPER
        ends = n_dots > 1 or quoted or dot_ends(text, word, following, opening, last == word.end)
    if not ends:
        return -1
    while kind != FULL_STOP and not is_blank(class_at(text, at)) and spaced:
        at += 1
    while True:  # tokenised text sets closing marks apart
        while at < following.start and is_blank(class_at(text, at)):
            at += 1
        ahead = at
        while ahead < following.start and (class_at(text, ahead) == CLOSER or class_at(text, ahead) == APOSTROPHE):
            ahead += 1
        if ahead == at or not is_blank(class_at(text, ahead)):
            return at
        at = ahead
