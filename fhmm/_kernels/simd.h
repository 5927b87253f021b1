/* A vector of floats, as wide as the build allows. Rows are padded to 8 floats, which every width divides. */
#include <stdint.h>
#include <string.h>

/* The steps of a recursion must melt into their loop, or its state goes through memory. */
#undef CYTHON_INLINE
#if defined(__GNUC__) || defined(__clang__)
#define CYTHON_INLINE inline __attribute__((always_inline))
#elif defined(_MSC_VER)
#define CYTHON_INLINE __forceinline
#else
#define CYTHON_INLINE inline
#endif

#if defined(__GNUC__) || defined(__clang__)
#define simd_prefetch(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#define simd_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define simd_prefetch(address) ((void)0)
#endif

#define SIMD_EXPONENT_BITS 0x7f800000
/* The bits of 2^(60 - e) are these minus the bits of 2^e. */
#define SIMD_RESCALE_BITS 0x9d000000u
/* Keeps 2^(60 - e) finite. */
#define SIMD_SMALLEST_TOTAL 1e-19f

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
/* Denormal numbers cost a hundred cycles each on many processors. */
static inline unsigned simd_flush_denormals(void) {
    unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | 0x8040);
    return saved;
}
#define simd_restore_denormals _mm_setcsr
#else
#define simd_flush_denormals() 0u
#define simd_restore_denormals(saved) ((void)(saved))
#endif

#if defined(__AVX2__)
#define SIMD_LANES 8
typedef __m256 simd_lanes;
#define simd_load _mm256_loadu_ps
#define simd_store _mm256_storeu_ps
#define simd_spread _mm256_set1_ps
#define simd_first _mm256_cvtss_f32
#define simd_add _mm256_add_ps
#define simd_subtract _mm256_sub_ps
#define simd_multiply _mm256_mul_ps
#define simd_multiply_add _mm256_fmadd_ps
#define simd_larger _mm256_max_ps
#define simd_load_bytes(address) _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(address))))
/* A float shuffle of one vector compiles to vpermilps, which takes three times as long on Zen. */
#define SIMD_SHUFFLE(x, order) _mm256_castsi256_ps(_mm256_shuffle_epi32(_mm256_castps_si256(x), order))
#define SIMD_ACROSS(name, join)                      \
    static inline __m256 name(__m256 x) {             \
        x = join(x, _mm256_permute2f128_ps(x, x, 1)); \
        x = join(x, SIMD_SHUFFLE(x, 0x4e));          \
        return join(x, SIMD_SHUFFLE(x, 0xb1));       \
    }
SIMD_ACROSS(simd_sum_across, _mm256_add_ps)
SIMD_ACROSS(simd_largest_across, _mm256_max_ps)
static inline __m256 simd_rescaler(__m256 total) {
    __m256i bits = _mm256_castps_si256(_mm256_max_ps(total, _mm256_set1_ps(SIMD_SMALLEST_TOTAL)));
    bits = _mm256_and_si256(bits, _mm256_set1_epi32(SIMD_EXPONENT_BITS));
    return _mm256_castsi256_ps(_mm256_sub_epi32(_mm256_set1_epi32((int)SIMD_RESCALE_BITS), bits));
}

#elif defined(__x86_64__) || defined(_M_X64)
#define SIMD_LANES 4
typedef __m128 simd_lanes;
#define simd_load _mm_loadu_ps
#define simd_store _mm_storeu_ps
#define simd_spread _mm_set1_ps
#define simd_first _mm_cvtss_f32
#define simd_add _mm_add_ps
#define simd_subtract _mm_sub_ps
#define simd_multiply _mm_mul_ps
#define simd_multiply_add(x, y, z) _mm_add_ps(_mm_mul_ps(x, y), z)
#define simd_larger _mm_max_ps
static inline __m128 simd_load_bytes(const int8_t *address) {
    int32_t four;
    memcpy(&four, address, sizeof four);
    __m128i bytes = _mm_cvtsi32_si128(four);
    bytes = _mm_unpacklo_epi8(bytes, bytes);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(bytes, bytes), 24));
}
#define SIMD_ACROSS(name, join)                    \
    static inline __m128 name(__m128 x) {           \
        x = join(x, _mm_shuffle_ps(x, x, 0x4e));    \
        return join(x, _mm_shuffle_ps(x, x, 0xb1)); \
    }
SIMD_ACROSS(simd_sum_across, _mm_add_ps)
SIMD_ACROSS(simd_largest_across, _mm_max_ps)
static inline __m128 simd_rescaler(__m128 total) {
    __m128i bits = _mm_castps_si128(_mm_max_ps(total, _mm_set1_ps(SIMD_SMALLEST_TOTAL)));
    bits = _mm_and_si128(bits, _mm_set1_epi32(SIMD_EXPONENT_BITS));
    return _mm_castsi128_ps(_mm_sub_epi32(_mm_set1_epi32((int)SIMD_RESCALE_BITS), bits));
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define SIMD_LANES 4
typedef float32x4_t simd_lanes;
#define simd_load vld1q_f32
#define simd_store vst1q_f32
#define simd_spread vdupq_n_f32
#define simd_first(x) vgetq_lane_f32(x, 0)
#define simd_add vaddq_f32
#define simd_subtract vsubq_f32
#define simd_multiply vmulq_f32
#define simd_multiply_add(x, y, z) vfmaq_f32(z, x, y)
#define simd_larger vmaxq_f32
static inline float32x4_t simd_load_bytes(const int8_t *address) {
    float numbers[4] = {(float)address[0], (float)address[1], (float)address[2], (float)address[3]};
    return vld1q_f32(numbers);
}
#define simd_sum_across(x) vdupq_n_f32(vaddvq_f32(x))
#define simd_largest_across(x) vdupq_n_f32(vmaxvq_f32(x))
static inline float32x4_t simd_rescaler(float32x4_t total) {
    uint32x4_t bits = vreinterpretq_u32_f32(vmaxq_f32(total, vdupq_n_f32(SIMD_SMALLEST_TOTAL)));
    bits = vandq_u32(bits, vdupq_n_u32(SIMD_EXPONENT_BITS));
    return vreinterpretq_f32_u32(vsubq_u32(vdupq_n_u32(SIMD_RESCALE_BITS), bits));
}

#else
#define SIMD_LANES 1
typedef float simd_lanes;
#define simd_load(address) (*(address))
#define simd_load_bytes(address) ((float)*(address))
#define simd_store(address, x) (*(address) = (x))
#define simd_spread(x) ((float)(x))
#define simd_first(x) (x)
#define simd_add(x, y) ((x) + (y))
#define simd_subtract(x, y) ((x) - (y))
#define simd_multiply(x, y) ((x) * (y))
#define simd_multiply_add(x, y, z) ((x) * (y) + (z))
static inline float simd_larger(float x, float y) { return x > y ? x : y; }
#define simd_sum_across(x) (x)
#define simd_largest_across(x) (x)
static inline float simd_rescaler(float total) {
    uint32_t bits;
    total = simd_larger(total, SIMD_SMALLEST_TOTAL);
    memcpy(&bits, &total, sizeof bits);
    bits = SIMD_RESCALE_BITS - (bits & SIMD_EXPONENT_BITS);
    memcpy(&total, &bits, sizeof bits);
    return total;
}
#endif
