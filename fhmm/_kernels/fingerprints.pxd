# The 64-bit hash by which tables know a word. Stored tables depend on it, so it must never change.

from libc.stdint cimport uint8_t, uint64_t

cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size) except NULL

cdef struct Word:
    const uint8_t* bytes
    Py_ssize_t size


cdef inline Word encoded(text, list keep_alive) except *:
    cdef Word word
    try:
        word.bytes = <const uint8_t*> PyUnicode_AsUTF8AndSize(text, &word.size)
    except UnicodeEncodeError:  # a user's tokenizer can give a lone surrogate
        text = text.encode("utf-8", "backslashreplace").decode()
        keep_alive.append(text)
        word.bytes = <const uint8_t*> PyUnicode_AsUTF8AndSize(text, &word.size)
    return word


cdef inline uint64_t fingerprint_of(Word word) noexcept nogil:
    """FNV-1a, mixed once more so that both halves depend on every byte."""
    cdef uint64_t state = 0xCBF29CE484222325ULL
    cdef Py_ssize_t index
    for index in range(word.size):
        state = (state ^ word.bytes[index]) * 0x100000001B3ULL
    state = (state ^ (state >> 32)) * 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 29)
