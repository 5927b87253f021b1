/* What the factor models need beyond simd.h: division, a float's bits, transposition, and sums of rows. */

#if defined(__AVX2__)
#define simd_divide _mm256_div_ps
#define simd_power_below(x) _mm256_and_ps(x, _mm256_castsi256_ps(_mm256_set1_epi32(SIMD_EXPONENT_BITS)))
#define simd_from_bits(x) _mm256_cvtepi32_ps(_mm256_castps_si256(x))
#define simd_to_bits(x) _mm256_castsi256_ps(_mm256_cvttps_epi32(x))
static CYTHON_INLINE void simd_transpose(__m256 *x) {
    __m256 pairs[8], fours[8];
    int i;
    for (i = 0; i < 8; i += 2) {
        pairs[i] = _mm256_unpacklo_ps(x[i], x[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(x[i], x[i + 1]);
    }
    for (i = 0; i < 8; i += 4) {
        fours[i] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
        fours[i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xee);
        fours[i + 2] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0x44);
        fours[i + 3] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0xee);
    }
    for (i = 0; i < 4; i++) {
        x[i] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x20);
        x[i + 4] = _mm256_permute2f128_ps(fours[i], fours[i + 4], 0x31);
    }
}
/* Blends are cheaper than shuffles, and each halving of the sums needs only one of those. */
#define SIMD_FOLD(x, y, mask, order) \
    _mm256_add_ps(_mm256_blend_ps(x, y, mask), SIMD_SHUFFLE(_mm256_blend_ps(y, x, mask), order))
static CYTHON_INLINE __m256 simd_sums_of(__m256 *x) {
    __m256 pairs[4], low, high;
    int i;
    for (i = 0; i < 4; i++)
        pairs[i] = SIMD_FOLD(x[2 * i], x[2 * i + 1], 0xaa, 0xb1);
    low = SIMD_FOLD(pairs[0], pairs[1], 0xcc, 0x4e);
    high = SIMD_FOLD(pairs[2], pairs[3], 0xcc, 0x4e);
    return _mm256_add_ps(_mm256_blend_ps(low, high, 0xf0), _mm256_permute2f128_ps(low, high, 0x21));
}

#elif defined(__x86_64__) || defined(_M_X64)
#define simd_divide _mm_div_ps
#define simd_power_below(x) _mm_and_ps(x, _mm_castsi128_ps(_mm_set1_epi32(SIMD_EXPONENT_BITS)))
#define simd_from_bits(x) _mm_cvtepi32_ps(_mm_castps_si128(x))
#define simd_to_bits(x) _mm_castsi128_ps(_mm_cvttps_epi32(x))
#define simd_transpose(x) _MM_TRANSPOSE4_PS((x)[0], (x)[1], (x)[2], (x)[3])

#elif defined(__aarch64__) || defined(_M_ARM64)
#define simd_divide vdivq_f32
#define simd_power_below(x) \
    vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(x), vdupq_n_u32(SIMD_EXPONENT_BITS)))
#define simd_from_bits(x) vcvtq_f32_s32(vreinterpretq_s32_f32(x))
#define simd_to_bits(x) vreinterpretq_f32_s32(vcvtq_s32_f32(x))
static CYTHON_INLINE void simd_transpose(float32x4_t *x) {
    float32x4_t low_even = vzip1q_f32(x[0], x[2]), high_even = vzip2q_f32(x[0], x[2]);
    float32x4_t low_odd = vzip1q_f32(x[1], x[3]), high_odd = vzip2q_f32(x[1], x[3]);
    x[0] = vzip1q_f32(low_even, low_odd);
    x[1] = vzip2q_f32(low_even, low_odd);
    x[2] = vzip1q_f32(high_even, high_odd);
    x[3] = vzip2q_f32(high_even, high_odd);
}

#else
#define simd_divide(x, y) ((x) / (y))
#define simd_transpose(x) ((void)0)
static inline float simd_power_below(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits &= SIMD_EXPONENT_BITS;
    memcpy(&x, &bits, sizeof bits);
    return x;
}
static inline float simd_from_bits(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (float)bits;
}
static inline float simd_to_bits(float x) {
    int32_t bits = (int32_t)x;
    memcpy(&x, &bits, sizeof bits);
    return x;
}
#endif

#if !defined(__AVX2__)
static CYTHON_INLINE simd_lanes simd_sums_of(simd_lanes *x) {
    int i;
    simd_transpose(x);
    for (i = 1; i < SIMD_LANES; i++)
        x[0] = simd_add(x[0], x[i]);
    return x[0];
}
#endif
