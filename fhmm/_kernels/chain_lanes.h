/* A vector of floats, as wide as the build allows. Rows are padded to 8 floats, which every width divides. */
#include <stdint.h>
#include <string.h>

/* The steps of a recursion must melt into their loop, or its state goes through memory. */
#if defined(__GNUC__)
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#define chain_prefetch(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#define chain_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define chain_prefetch(address) ((void)0)
#endif

#define CHAIN_EXPONENT_BITS 0x7f800000
/* The bits of 2^(60 - e) are these minus the bits of 2^e. */
#define CHAIN_RESCALE_BITS 0x9d000000u
/* Keeps 2^(60 - e) finite. */
#define CHAIN_SMALLEST_TOTAL 1e-19f

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
/* Denormal numbers cost a hundred cycles each on many processors. */
static inline unsigned chain_flush_denormals(void) {
    unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | 0x8040);
    return saved;
}
#define chain_restore_denormals _mm_setcsr
#else
#define chain_flush_denormals() 0u
#define chain_restore_denormals(saved) ((void)(saved))
#endif

#if defined(__AVX2__)
#define CHAIN_LANES 8
typedef __m256 chain_lanes;
#define chain_load _mm256_loadu_ps
#define chain_store _mm256_storeu_ps
#define chain_spread _mm256_set1_ps
#define chain_first _mm256_cvtss_f32
#define chain_add _mm256_add_ps
#define chain_subtract _mm256_sub_ps
#define chain_multiply _mm256_mul_ps
#define chain_multiply_add _mm256_fmadd_ps
#define chain_larger _mm256_max_ps
/* A float shuffle of one vector compiles to vpermilps, which takes three times as long on Zen. */
#define CHAIN_SHUFFLE(x, order) _mm256_castsi256_ps(_mm256_shuffle_epi32(_mm256_castps_si256(x), order))
#define CHAIN_ACROSS(name, join)                      \
    static inline __m256 name(__m256 x) {             \
        x = join(x, _mm256_permute2f128_ps(x, x, 1)); \
        x = join(x, CHAIN_SHUFFLE(x, 0x4e));          \
        return join(x, CHAIN_SHUFFLE(x, 0xb1));       \
    }
CHAIN_ACROSS(chain_sum_across, _mm256_add_ps)
CHAIN_ACROSS(chain_largest_across, _mm256_max_ps)
static inline __m256 chain_rescaler(__m256 total) {
    __m256i bits = _mm256_castps_si256(_mm256_max_ps(total, _mm256_set1_ps(CHAIN_SMALLEST_TOTAL)));
    bits = _mm256_and_si256(bits, _mm256_set1_epi32(CHAIN_EXPONENT_BITS));
    return _mm256_castsi256_ps(_mm256_sub_epi32(_mm256_set1_epi32((int)CHAIN_RESCALE_BITS), bits));
}

#elif defined(__x86_64__) || defined(_M_X64)
#define CHAIN_LANES 4
typedef __m128 chain_lanes;
#define chain_load _mm_loadu_ps
#define chain_store _mm_storeu_ps
#define chain_spread _mm_set1_ps
#define chain_first _mm_cvtss_f32
#define chain_add _mm_add_ps
#define chain_subtract _mm_sub_ps
#define chain_multiply _mm_mul_ps
#define chain_multiply_add(x, y, z) _mm_add_ps(_mm_mul_ps(x, y), z)
#define chain_larger _mm_max_ps
#define CHAIN_ACROSS(name, join)                    \
    static inline __m128 name(__m128 x) {           \
        x = join(x, _mm_shuffle_ps(x, x, 0x4e));    \
        return join(x, _mm_shuffle_ps(x, x, 0xb1)); \
    }
CHAIN_ACROSS(chain_sum_across, _mm_add_ps)
CHAIN_ACROSS(chain_largest_across, _mm_max_ps)
static inline __m128 chain_rescaler(__m128 total) {
    __m128i bits = _mm_castps_si128(_mm_max_ps(total, _mm_set1_ps(CHAIN_SMALLEST_TOTAL)));
    bits = _mm_and_si128(bits, _mm_set1_epi32(CHAIN_EXPONENT_BITS));
    return _mm_castsi128_ps(_mm_sub_epi32(_mm_set1_epi32((int)CHAIN_RESCALE_BITS), bits));
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#define CHAIN_LANES 4
typedef float32x4_t chain_lanes;
#define chain_load vld1q_f32
#define chain_store vst1q_f32
#define chain_spread vdupq_n_f32
#define chain_first(x) vgetq_lane_f32(x, 0)
#define chain_add vaddq_f32
#define chain_subtract vsubq_f32
#define chain_multiply vmulq_f32
#define chain_multiply_add(x, y, z) vfmaq_f32(z, x, y)
#define chain_larger vmaxq_f32
#define chain_sum_across(x) vdupq_n_f32(vaddvq_f32(x))
#define chain_largest_across(x) vdupq_n_f32(vmaxvq_f32(x))
static inline float32x4_t chain_rescaler(float32x4_t total) {
    uint32x4_t bits = vreinterpretq_u32_f32(vmaxq_f32(total, vdupq_n_f32(CHAIN_SMALLEST_TOTAL)));
    bits = vandq_u32(bits, vdupq_n_u32(CHAIN_EXPONENT_BITS));
    return vreinterpretq_f32_u32(vsubq_u32(vdupq_n_u32(CHAIN_RESCALE_BITS), bits));
}

#else
#define CHAIN_LANES 1
typedef float chain_lanes;
#define chain_load(address) (*(address))
#define chain_store(address, x) (*(address) = (x))
#define chain_spread(x) ((float)(x))
#define chain_first(x) (x)
#define chain_add(x, y) ((x) + (y))
#define chain_subtract(x, y) ((x) - (y))
#define chain_multiply(x, y) ((x) * (y))
#define chain_multiply_add(x, y, z) ((x) * (y) + (z))
static inline float chain_larger(float x, float y) { return x > y ? x : y; }
#define chain_sum_across(x) (x)
#define chain_largest_across(x) (x)
static inline float chain_rescaler(float total) {
    uint32_t bits;
    total = chain_larger(total, CHAIN_SMALLEST_TOTAL);
    memcpy(&bits, &total, sizeof bits);
    bits = CHAIN_RESCALE_BITS - (bits & CHAIN_EXPONENT_BITS);
    memcpy(&total, &bits, sizeof bits);
    return total;
}
#endif
