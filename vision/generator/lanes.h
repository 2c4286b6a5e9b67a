/* Sixteen floats at a time: AVX-512 where the processor has it, plain loops elsewhere. */
typedef float Lanes __attribute__((vector_size(64), aligned(4)));

static inline Lanes lanes_at(const float *first) { return *(const Lanes *)first; }
static inline Lanes all(float a) { return (Lanes){0} + a; }

#ifdef __AVX512F__
#include <immintrin.h>
static inline Lanes larger(Lanes a, Lanes b) { return _mm512_max_ps(a, b); }
static inline Lanes smaller(Lanes a, Lanes b) { return _mm512_min_ps(a, b); }
static inline unsigned below(Lanes a, Lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
static inline Lanes choose(unsigned bits, Lanes set, Lanes clear) { return _mm512_mask_blend_ps(bits, clear, set); }
static inline float largest(Lanes a) { return _mm512_reduce_max_ps(a); }
#else
#define EACH_LANE for (int i = 0; i < 16; i++)
static inline Lanes larger(Lanes a, Lanes b) { EACH_LANE a[i] = a[i] > b[i] ? a[i] : b[i]; return a; }
static inline Lanes smaller(Lanes a, Lanes b) { EACH_LANE a[i] = a[i] < b[i] ? a[i] : b[i]; return a; }
static inline unsigned below(Lanes a, Lanes b) { unsigned bits = 0; EACH_LANE bits |= (a[i] < b[i]) << i; return bits; }
static inline Lanes choose(unsigned bits, Lanes set, Lanes clear) { EACH_LANE if (bits >> i & 1) clear[i] = set[i]; return clear; }
static inline float largest(Lanes a) { float most = a[0]; EACH_LANE most = a[i] > most ? a[i] : most; return most; }
#endif
