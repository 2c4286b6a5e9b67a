/* As many floats at a time as the processor takes: wider vectors than its own make gcc's code several times slower. */
#if defined __AVX512F__
#define LANES 16
#elif defined __AVX__
#define LANES 8
#else
#define LANES 4
#endif
#define EACH_LANE for (int i = 0; i < LANES; i++)
typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int Flags __attribute__((vector_size(4 * LANES)));

static inline Lanes lanes_at(const float *first) { return *(const Lanes *)first; }
static inline Lanes all(float a) { return (Lanes){0} + a; }
static inline Lanes choose(Flags flags, Lanes set, Lanes clear) { return (Lanes)((flags & (Flags)set) | (~flags & (Flags)clear)); }

#if LANES == 16
#include <immintrin.h>
static inline Lanes larger(Lanes a, Lanes b) { return _mm512_max_ps(a, b); }
static inline Lanes smaller(Lanes a, Lanes b) { return _mm512_min_ps(a, b); }
static inline unsigned below(Lanes a, Lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static inline float largest(Lanes a) { return _mm512_reduce_max_ps(a); }
#elif LANES == 8
#include <immintrin.h>
static inline Lanes larger(Lanes a, Lanes b) { return _mm256_max_ps(a, b); }
static inline Lanes smaller(Lanes a, Lanes b) { return _mm256_min_ps(a, b); }
static inline unsigned below(Lanes a, Lanes b) { return _mm256_movemask_ps((Lanes)(a < b)); }
static inline float largest(Lanes a) {
    __m128 most = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    most = _mm_max_ps(most, _mm_movehl_ps(most, most));
    return _mm_max_ss(most, _mm_movehdup_ps(most))[0];
}
#else
static inline Lanes larger(Lanes a, Lanes b) { return choose(a > b, a, b); }
static inline Lanes smaller(Lanes a, Lanes b) { return choose(a < b, a, b); }
static inline unsigned below(Lanes a, Lanes b) { unsigned bits = 0; EACH_LANE bits |= (a[i] < b[i]) << i; return bits; }
static inline float largest(Lanes a) { float most = a[0]; EACH_LANE most = a[i] > most ? a[i] : most; return most; }
#endif
