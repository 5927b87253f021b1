# A hash table that numbers spellings in order of first use.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc


cdef struct Slot:
    uint32_t code
    uint32_t entry  # where the spelling is in the pool; 0 for an empty slot


cdef struct Table:
    Slot* slots
    size_t mask
    uint32_t* pool  # for each spelling: its number, its length, its characters
    uint32_t* entries  # (mask + 1,) where each number's spelling is in the pool
    size_t used
    size_t capacity
    int32_t size
    uint64_t seed


cdef inline uint64_t mixed(uint64_t state, uint64_t value) noexcept nogil:
    return (state ^ value) * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t hash_of(uint64_t state, const uint32_t* word, Py_ssize_t length) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(length):
        state = mixed(state, word[index])
    return <uint32_t>(state >> 32)


cdef inline Slot* slot_of(
    const Table* table, const uint32_t* word, Py_ssize_t length, uint32_t code
) noexcept nogil:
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


cdef inline bint double_slots(Table* table) noexcept nogil:
    cdef size_t mask = 2 * table.mask + 1, old, place
    cdef uint32_t* entries = <uint32_t*>realloc(table.entries, (mask + 1) * sizeof(uint32_t))
    if entries == NULL:
        return False
    table.entries = entries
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


cdef inline int32_t insert(
    Table* table, Slot* slot, const uint32_t* word, Py_ssize_t length, uint32_t code
) noexcept nogil:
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
    table.entries[table.size] = slot.entry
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
