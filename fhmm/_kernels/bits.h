/* Two instructions that C has no portable name for, and a way to gather flags into a word. */
#ifndef FHMM_BITS_H
#define FHMM_BITS_H

#include <stdint.h>

#if defined(__GNUC__)
#define fhmm_lowest_bit(bits) __builtin_ctzll(bits)
#define fhmm_fetch(address) __builtin_prefetch(address)
#else
static inline int fhmm_lowest_bit(uint64_t bits) {
    int index = 0;
    for (; !(bits & 1); bits >>= 1) index++;
    return index;
}
#define fhmm_fetch(address) ((void)(address))
#endif

/* Bit i of the result is flags[i], for eight bytes that are 0 or 1. Compilers make one load of the shifts. */
static inline uint64_t fhmm_eight_flags(const uint8_t *flags) {
    uint64_t bytes = (uint64_t)flags[0] | (uint64_t)flags[1] << 8 | (uint64_t)flags[2] << 16 |
                     (uint64_t)flags[3] << 24 | (uint64_t)flags[4] << 32 | (uint64_t)flags[5] << 40 |
                     (uint64_t)flags[6] << 48 | (uint64_t)flags[7] << 56;
    return bytes * 0x0102040810204080ULL >> 56;
}

#endif
