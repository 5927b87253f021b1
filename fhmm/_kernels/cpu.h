/* Whether the processor has AVX2 and FMA, and the operating system saves their registers. */
#if defined(_M_X64)
#include <intrin.h>
#if defined(__GNUC__) || defined(__clang__)
__attribute__((target("xsave"))) /* for _xgetbv */
#endif
static int fhmm_has_avx2(void) {
    const int fma_osxsave_avx = (1 << 12) | (1 << 27) | (1 << 28);
    int registers[4];
    __cpuid(registers, 0);
    if (registers[0] < 7) return 0;
    __cpuid(registers, 1);
    if ((registers[2] & fma_osxsave_avx) != fma_osxsave_avx || (_xgetbv(0) & 6) != 6) return 0;
    __cpuidex(registers, 7, 0);
    return (registers[1] >> 5) & 1;
}
#elif defined(__x86_64__)
#include <cpuid.h>
static int fhmm_has_avx2(void) {
    const unsigned fma_osxsave_avx = (1u << 12) | (1u << 27) | (1u << 28);
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & fma_osxsave_avx) != fma_osxsave_avx) return 0;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & 6) != 6 || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 0;
    return (b >> 5) & 1;
}
#else
static int fhmm_has_avx2(void) { return 0; }
#endif
