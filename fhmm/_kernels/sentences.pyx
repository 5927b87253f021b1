"""Decide what lies between each two words: a space, the end of a sentence or the end of a paragraph."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fhmm._kernels.characters cimport LOWER, MARK, NEWLINE, PHRASED, SPACE, UNSPACED
from fhmm._kernels.punctuation cimport Span, Text, class_at, is_blank, is_terminator, may_close, sentence_start


cdef enum:
    WORD_GAP = 0
    SENTENCE_GAP = 1
    PARAGRAPH_GAP = 2
    LINE_GAP = 3  # a sentence or a paragraph: settled once the whole text has been seen

cdef enum:  # in columns
    WIDEST_WRAP = 132  # a text with no wider line may be hard-wrapped
    NEVER_WRAPPED = 300
    HEADLINE = 50  # a narrower line was not filled by wrapping
    SHORTEST_PHRASE = 40  # of a Thai sentence; spaces also set off names and numbers


cdef struct Lines:
    Py_ssize_t margin  # the indentation of a line that only continues a sentence
    Py_ssize_t widest
    Py_ssize_t mean_width
    bint unwrapped


cdef inline Py_ssize_t indent_of(uint32_t character) noexcept nogil:
    return 4 if character == c"\t" else 2 if character == 0x3000 else character != 0xFEFF and character != 0x200B


cdef struct Line:
    Py_ssize_t start  # of its first visible character
    Py_ssize_t end  # at its line break
    Py_ssize_t indent
    Py_ssize_t width
    bint punctuated


cdef inline bint is_printable_ascii(const uint32_t* four) noexcept nogil:
    cdef uint64_t pairs[2]
    cdef uint64_t spaces = 0x2000000020ULL
    memcpy(pairs, four, 16)
    return not (pairs[0] | pairs[1] | (pairs[0] - spaces) | (pairs[1] - spaces)) & 0xFFFFFF80FFFFFF80ULL


cdef inline Line line_from(const Text* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    cdef Line line
    cdef uint8_t kind
    line.indent = line.width = 0
    while at < end and class_at(text, at) == SPACE:
        line.indent += indent_of(text.characters[at])
        at += 1
    line.start = at
    while at < end:
        if at + 4 <= end and is_printable_ascii(text.characters + at):
            at += 4
            continue
        if <uint32_t>(text.characters[at] - 32) >= 96:
            kind = class_at(text, at)
            if kind == NEWLINE:
                break
            line.width += (kind == UNSPACED) - (kind == MARK)
        at += 1
    line.end = at
    while at > line.start and class_at(text, at - 1) == SPACE:
        at -= 1
    line.width += at - line.start
    while at > line.start and (may_close(class_at(text, at - 1)) or class_at(text, at - 1) == SPACE):
        at -= 1
    line.punctuated = at > line.start and (is_terminator(class_at(text, at - 1)) or text.characters[at - 1] == c":")
    return line


cdef Lines survey(const Text* text, Py_ssize_t at, Py_ssize_t end) noexcept nogil:
    """Tell hard-wrapped text, whose line ends mean nothing, from text with a paragraph or a sentence a line."""
    cdef Lines lines
    cdef Line line, previous
    cdef Py_ssize_t n_lines = 0, n_wraps = 0, total = 0, least = 4 * end, least_continuing = 4 * end
    previous.width, previous.punctuated, lines.widest = 0, True, 0
    while at < end:
        line = line_from(text, at, end)
        at = line.end + 1
        if line.width <= 0:
            continue
        n_lines += 1
        total += line.width
        lines.widest, least = max(lines.widest, line.width), min(least, line.indent)
        if not previous.punctuated and previous.width < NEVER_WRAPPED:
            n_wraps += previous.width >= HEADLINE or class_at(text, line.start) == LOWER
            if class_at(text, line.start) == LOWER:
                least_continuing = min(least_continuing, line.indent)
        previous = line
    lines.margin = least_continuing if least_continuing < 4 * end else least
    lines.mean_width = total // max(n_lines, 1)
    lines.unwrapped = lines.widest > WIDEST_WRAP and 4 * n_wraps < n_lines
    return lines


cdef inline Py_ssize_t count_breaks(const Text* text, Span gap, Span* breaks) noexcept nogil:
    """Count the line breaks, and note the first and the last. CR LF is one, and so is CR CR LF."""
    cdef Py_ssize_t at, n_returns = 0, n_others = 0
    for at in range(gap.start, gap.end):
        if class_at(text, at) == NEWLINE:
            if n_returns + n_others == 0:
                breaks.start = at
            breaks.end = at
            if text.characters[at] == c"\r":
                n_returns += 1
            else:
                n_others += 1 + (text.characters[at] == 0x2029)
    return n_others if n_others else n_returns


cdef uint8_t line_break_kind(
    const Text* text, const Lines* lines, Span previous, Py_ssize_t indent, uint8_t upcoming
) noexcept nogil:
    """What a single line break after the line ``previous`` means in itself."""
    cdef bint indented = indent >= lines.margin + 2
    if not indented and not lines.unwrapped:
        return WORD_GAP
    cdef Line line = line_from(text, previous.start, previous.end)
    if indented and (line.punctuated or (upcoming != LOWER and 4 * line.width < 3 * lines.widest)):
        return PARAGRAPH_GAP
    if lines.unwrapped and (line.punctuated or upcoming != LOWER or line.width >= NEVER_WRAPPED):
        return LINE_GAP
    return WORD_GAP


cdef int mark_document(
    const Text* text, Span whole, const Span* words, Py_ssize_t n_words, uint8_t* kinds, int64_t* starts
) except -1 nogil:
    cdef Lines lines = survey(text, whole.start, whole.end)
    cdef Span gap, breaks, line
    cdef Py_ssize_t word, start, at = whole.start, opening = words[0].start, n_breaks, indent
    cdef Py_ssize_t width, n_inner = 0, n_line_gaps = 0
    cdef bint plain
    cdef uint8_t kind, upcoming
    cdef uint32_t first, last, wrap = c" " if lines.unwrapped else c"\n"  # a line end that is only a space
    breaks.start = breaks.end = 0
    while at < opening and is_blank(class_at(text, at)):
        at += 1
    kinds[0], starts[0], line.start = PARAGRAPH_GAP, at, whole.start
    starts += 1
    for word in range(1, n_words):
        if word % (1 << 20) == 0:
            with gil:
                PyErr_CheckSignals()
        gap.start, gap.end = words[word - 1].end, words[word].start
        kinds[word] = WORD_GAP
        # The commonest gaps are told apart without a branch, which could not be predicted.
        first, last, width = text.characters[gap.start], text.characters[gap.end - 1], gap.end - gap.start
        plain = ((width == 1) | ((width == 2) & (first == c","))) & ((last == c" ") | (last == wrap) | (last == c"-"))
        if plain & (text.characters[gap.end] < 0xE00):  # before Thai, a space may end a sentence
            line.start += (last == c"\n") * (gap.end - line.start)
            continue
        upcoming = class_at(text, gap.end)
        start = sentence_start(text, words[word - 1], words[word], opening)
        n_breaks = count_breaks(text, gap, &breaks)
        kind = WORD_GAP
        if n_breaks:
            at, indent = breaks.end + 1, 0
            while at < gap.end and class_at(text, at) == SPACE:
                indent += indent_of(text.characters[at])
                at += 1
            line.end = breaks.start
            kind = PARAGRAPH_GAP if n_breaks > 1 else line_break_kind(text, &lines, line, indent, upcoming)
            line.start = breaks.end + 1
            if kind != WORD_GAP:
                start = at
        elif upcoming == PHRASED and gap.end > gap.start and gap.start - opening >= SHORTEST_PHRASE:
            if class_at(text, words[word - 1].start) == PHRASED and first == c" ":
                start = gap.end
        if start >= 0:
            n_inner += kind == WORD_GAP
            n_line_gaps += kind == LINE_GAP
            kinds[word], starts[0], opening = max(kind, <uint8_t>SENTENCE_GAP), start, gap.end
            starts += 1
    if n_line_gaps:
        kind = PARAGRAPH_GAP if 3 * n_inner > n_line_gaps or lines.mean_width >= NEVER_WRAPPED else SENTENCE_GAP
        for word in range(n_words):
            if kinds[word] == LINE_GAP:
                kinds[word] = kind
    return 0


def find_gaps(
    const uint32_t[::1] characters,
    const uint8_t[::1] classes,
    const uint64_t[::1] keys,
    const uint8_t[::1] roles,
    bint dotted_ordinals,
    const int64_t[::1] text_offsets,
    const int64_t[::1] word_offsets,
    const int64_t[:, ::1] spans,
    uint8_t[::1] gap_kinds,
    int64_t[::1] sentence_starts,
):
    """Fill ``gap_kinds`` for several texts, each of which is followed by a 0 in ``characters``.

    The offsets of a text's sentences go to ``sentence_starts``, from the index of its first word on.
    """
    cdef Text text = Text(&characters[0], &classes[0], &keys[0], &roles[0], keys.shape[0], dotted_ordinals)
    cdef Py_ssize_t document, first, n_words
    cdef Span whole
    with nogil:
        for document in range(word_offsets.shape[0] - 1):
            first = word_offsets[document]
            n_words = word_offsets[document + 1] - first
            whole.start, whole.end = text_offsets[document], text_offsets[document + 1] - 1
            if n_words:
                mark_document(
                    &text, whole, <const Span*>&spans[first, 0], n_words, &gap_kinds[first], &sentence_starts[first]
                )
