"""Find what joins each word to the one before it, and its part of speech."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from fhmm._kernels.word_facts cimport (
    ADJECTIVE, BROKEN_OFF, CLASSES, COSTS, HYPHEN, LENGTH, MAY_BE_NAME, N_CHOICES, NAME, NOUN_SHARE, PAUSE, QUESTION,
    SPACE, STOP, USUAL_CASE,
)

cdef extern from "Python.h":
    Py_UCS4 PyUnicode_ReadChar(object text, Py_ssize_t index) except? <Py_UCS4>-1

cdef enum:
    REACH = 8  # characters between two words that are looked at
    LONGEST_STUTTER = 4

cdef enum:
    LOWER, CAPITALISED, CAPITALS


cdef bint is_stutter(text, Py_ssize_t start, Py_ssize_t end, Py_ssize_t next_end) except -1:
    """Whether the word before a hyphen is how the word after it begins, as in "mo-model"."""
    cdef Py_ssize_t size = end - start, index
    if size > LONGEST_STUTTER or end + 1 + size > next_end:
        return False
    for index in range(size):
        if <int>PyUnicode_ReadChar(text, start + index) | 32 != <int>PyUnicode_ReadChar(text, end + 1 + index) | 32:
            return False
    return True


cdef uint8_t joint_of(text, Py_ssize_t start, Py_ssize_t end) except 255:
    cdef uint8_t joint = SPACE
    cdef Py_ssize_t offset
    cdef Py_UCS4 character
    if end - start == 1 and PyUnicode_ReadChar(text, start) == " ":
        return SPACE
    for offset in range(start, min(end, start + REACH)):
        character = PyUnicode_ReadChar(text, offset)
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
    joints[0] = joints[n_words] = STOP
    for word in range(1, n_words):
        joint = joint_of(text, spans[word - 1, 1], spans[word, 0])
        if joint == HYPHEN and is_stutter(text, spans[word - 1, 0], spans[word - 1, 1], spans[word, 1]):
            joint = BROKEN_OFF
        joints[word] = STOP if gap_kinds[word] and joint < STOP and joint != BROKEN_OFF else joint


def mark_names(
    list spellings,
    list lowered,
    const uint8_t[::1] known,
    const uint8_t[::1] is_open,
    Py_ssize_t longest_acronym,
    uint8_t[:, ::1] facts,
):
    """Add what each spelling's capitals say to its ``facts``, which are those of the word in lower case.

    ``known`` (n_spellings,) says which the lexicon has, and ``is_open`` (n_classes,) whose words may also be names.
    """
    cdef Py_ssize_t form, choice
    cdef uint8_t likeliest, usual_case
    cdef bint is_name
    for form in range(facts.shape[0]):
        spelling, likeliest, usual_case = spellings[form], facts[form, CLASSES], facts[form, USUAL_CASE]
        if not is_open[likeliest] or spelling == lowered[form]:
            continue
        if spelling[1:] == lowered[form][1:]:
            facts[form, MAY_BE_NAME] = not (likeliest == ADJECTIVE and usual_case == CAPITALISED)
            is_name = not known[form]
        else:  # unless it is only shouted
            is_name = not (
                known[form] and usual_case != CAPITALS and facts[form, LENGTH] > longest_acronym and spelling.isupper()
            )
        if is_name:
            facts[form, NOUN_SHARE] = 255
            for choice in range(N_CHOICES):
                facts[form, CLASSES + choice] = NAME


def tag(
    const int32_t[::1] forms,
    const uint8_t[:, ::1] facts,
    const uint8_t[::1] joints,
    const uint8_t[:, :, ::1] step_costs,
    uint8_t[:, ::1] came_from,
    uint8_t[::1] classes,
):
    """Fill ``classes`` (n_words,) with the cheapest path through the classes that each word can have: Viterbi's.

    facts: (n_forms, n_facts). step_costs: (n_joints, n_classes, n_classes). Scratch: came_from (n_words, N_CHOICES).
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


cdef inline const uint8_t* choices_of(const uint8_t* facts, uint8_t joint, const uint8_t* as_name) noexcept nogil:
    """A capital inside a sentence makes a name."""
    return as_name if facts[MAY_BE_NAME] and joint < STOP else facts
