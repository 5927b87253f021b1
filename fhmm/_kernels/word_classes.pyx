"""Find what joins each word to the one before it, and its part of speech."""

from cpython.mem cimport PyMem_Free
from libc.stdint cimport int32_t, int64_t, uint8_t

from fhmm._kernels.word_facts cimport (
    ALONE, BROKEN_OFF, CLASSES, COSTS, HYPHEN, MAY_BE_NAME, N_CHOICES, NAME, PAUSE, QUESTION, SPACE, STOP, UNFIT,
)

cdef extern from "Python.h":
    Py_UCS4* PyUnicode_AsUCS4Copy(object text) except NULL

cdef enum:
    REACH = 8  # characters between two words that are looked at
    LONGEST_STUTTER = 4


cdef bint is_stutter(const Py_UCS4* text, Py_ssize_t start, Py_ssize_t end, Py_ssize_t next_end) noexcept nogil:
    """Whether the word before a hyphen is how the word after it begins, as in "mo-model"."""
    cdef Py_ssize_t size = end - start, index
    if size > LONGEST_STUTTER or end + 1 + size > next_end:
        return False
    for index in range(size):
        if <int>text[start + index] | 32 != <int>text[end + 1 + index] | 32:
            return False
    return True


cdef uint8_t joint_of(const Py_UCS4* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    cdef uint8_t joint = SPACE
    cdef Py_ssize_t offset
    cdef Py_UCS4 character
    if end - start == 1 and text[start] == " ":
        return SPACE
    for offset in range(start, min(end, start + REACH)):
        character = text[offset]
        if character in " \n\r\xa0":
            continue
        if end - start == 1 and character in "-‐‑_./&":
            return HYPHEN
        if character in "?？؟":
            return QUESTION
        if character in ".!…。！":
            joint = STOP
        elif joint == SPACE:
            joint = BROKEN_OFF if offset == start and character == "-" else PAUSE
    return PAUSE if joint == SPACE and not 0 < end - start <= REACH else joint


def find_joints(text, const int64_t[:, ::1] spans, const uint8_t[::1] gap_kinds, uint8_t[::1] joints):
    """Fill ``joints`` (n_words + 1,). It sees the sentences inside a given unit, which ``gap_kinds`` does not."""
    cdef Py_ssize_t word, n_words = spans.shape[0]
    cdef uint8_t joint
    cdef Py_UCS4* characters = PyUnicode_AsUCS4Copy(text)
    with nogil:
        joints[0] = joints[n_words] = STOP
        for word in range(1, n_words):
            joint = joint_of(characters, spans[word - 1, 1], spans[word, 0])
            if joint == HYPHEN and is_stutter(characters, spans[word - 1, 0], spans[word - 1, 1], spans[word, 1]):
                joint = BROKEN_OFF
            joints[word] = STOP if gap_kinds[word] and joint < STOP and joint != BROKEN_OFF else joint
    PyMem_Free(characters)


def tag(
    const int32_t[::1] forms,
    const uint8_t[:, ::1] facts,
    const uint8_t[::1] joints,
    const uint8_t[:, :, ::1] step_costs,
    uint8_t[:, ::1] came_from,
    uint8_t[::1] classes,
    int32_t[::1] terms,
):
    """Fill ``classes`` (n_words,) with the cheapest path through the classes that each word can have: Viterbi's.

    In ``terms`` (n_words,), each word that is unfit for a title in its class becomes -1.
    facts: (n_forms, N_FACTS). step_costs: (n_joints, n_classes, n_classes). Scratch: came_from (n_words, N_CHOICES).
    """
    cdef Py_ssize_t word, now, before, n_words = forms.shape[0]
    cdef int64_t totals[N_CHOICES]
    cdef int64_t new_totals[N_CHOICES]
    cdef int64_t best
    cdef uint8_t as_name[2 * N_CHOICES]
    cdef const uint8_t* choices
    cdef const uint8_t* previous = as_name
    with nogil:
        for now in range(N_CHOICES):
            as_name[CLASSES + now], as_name[COSTS + now], totals[now] = NAME, 0, 0
        for word in range(n_words):
            choices = choices_of(&facts[forms[word], 0], joints[word], as_name)
            for now in range(N_CHOICES):
                # The two low bits carry the choice, so that taking the least needs no branch.
                best = 4 * (totals[0] + step_costs[joints[word], previous[0], choices[now]])
                for before in range(1, N_CHOICES):
                    best = min(
                        best, 4 * (totals[before] + step_costs[joints[word], previous[before], choices[now]]) + before
                    )
                came_from[word, now], new_totals[now] = best & 3, (best >> 2) + choices[COSTS + now]
            for now in range(N_CHOICES):
                totals[now] = new_totals[now]
            previous = choices
        now = 0
        for before in range(1, N_CHOICES):
            if totals[before] < totals[now]:
                now = before
        for word in range(n_words - 1, -1, -1):
            classes[word] = choices_of(&facts[forms[word], 0], joints[word], as_name)[now]
            now = came_from[word, now]
            if facts[forms[word], UNFIT] > ALONE + (classes[word] == NAME):
                terms[word] = -1


cdef inline const uint8_t* choices_of(const uint8_t* facts, uint8_t joint, const uint8_t* as_name) noexcept nogil:
    """A capital inside a sentence makes a name."""
    return as_name if facts[MAY_BE_NAME] and joint < STOP else facts
