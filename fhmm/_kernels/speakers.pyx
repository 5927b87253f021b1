"""Find the few words that could name a speaker, so that patterns need not search the whole text."""

from libc.stdint cimport int64_t, uint8_t

from fhmm._kernels.word_facts cimport BEFORE_NAME, CASE, GIVEN_NAME, LOWER, PAUSE, Text, fact, text_of

cdef enum:
    MENTIONS_READ = 10  # of each given name


def possible_names(tagged, const int64_t[:, ::1] spans, int64_t opening_end):
    """Return the start of each word that may be introduced; and the form, start and end of each that may be spoken to.

    The first have a capital, follow a word that can end an introduction, and start before ``opening_end``.
    The second are given names that follow such a word or come before a mark.
    """
    cdef Text text = text_of(tagged)
    cdef uint8_t[::1] mentions = bytearray(len(tagged.facts))
    cdef list introduced = [], addressed = []
    cdef Py_ssize_t word
    for word in range(1, spans.shape[0]):
        if spans[word, 0] >= opening_end:
            break
        if fact(&text, word - 1, BEFORE_NAME) and fact(&text, word, CASE) != LOWER:
            introduced.append(spans[word, 0])
    for word in range(spans.shape[0]):
        if fact(&text, word, GIVEN_NAME) and mentions[text.forms[word]] < MENTIONS_READ:
            mentions[text.forms[word]] += 1
            if text.joints[word + 1] >= PAUSE or (word > 0 and fact(&text, word - 1, BEFORE_NAME)):
                addressed.append((text.forms[word], spans[word, 0], spans[word, 1]))
    return introduced, addressed
