/* Four matrices at a time, one in each 64-bit lane. The entries are named row by row, a to i. */
#include "kernels/determinant/determinant.h"

#include <immintrin.h>

/* Each lane holds two neighbouring entries of its matrix. */
typedef struct pairs {
    __m256i first, second;
} pairs;

static __m256i load_halves(const int32_t *low, const int32_t *high) {
    return _mm256_loadu2_m128i((const __m128i_u *)high, (const __m128i_u *)low);
}

/* Four consecutive entries from each of four matrices. */
static pairs load_pairs(const int32_t *entry) {
    const __m256i even = load_halves(entry, entry + 18), odd = load_halves(entry + 9, entry + 27);
    return (pairs){_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)};
}

static __m256i upper(__m256i lanes) {
    return _mm256_shuffle_epi32(lanes, _MM_SHUFFLE(3, 3, 1, 1));
}

static __m256i minor_of(__m256i p, __m256i q, __m256i r, __m256i s) {
    return _mm256_sub_epi64(_mm256_mul_epi32(p, q), _mm256_mul_epi32(r, s));
}

/* A signed 32-bit entry times a 64-bit minor, modulo 2^64. Adding 2^31 makes the minor's upper half
 * right for a lower half that is read as signed. */
static __m256i times(__m256i entry, __m256i minor) {
    const __m256i high = upper(_mm256_add_epi64(minor, _mm256_set1_epi64x(INT64_C(1) << 31)));
    return _mm256_add_epi64(_mm256_mul_epi32(entry, minor),
                            _mm256_slli_epi64(_mm256_mul_epi32(entry, high), 32));
}

static __m256i four_determinants(const int32_t *matrices) {
    const pairs abcd = load_pairs(matrices), efgh = load_pairs(matrices + 4);
    const __m256i a = abcd.first, b = upper(a), c = abcd.second, d = upper(c);
    const __m256i e = efgh.first, f = upper(e), g = efgh.second, h = upper(g);
    const __m256i i = load_pairs(matrices + 8).first; /* may read into the buffer's slack */
    const __m256i sum =
        _mm256_add_epi64(times(a, minor_of(e, i, f, h)), times(c, minor_of(d, h, e, g)));
    return _mm256_sub_epi64(sum, times(b, minor_of(d, i, f, g)));
}

void be_determinant_avx2(const be_range *range) {
    const int32_t *matrices = range->buffers[BE_DETERMINANT_MATRICES];
    int64_t *results = range->buffers[BE_DETERMINANT_RESULTS];
    const uint64_t end = range->end;
    uint64_t i = range->begin;
    for (; i + 4 <= end; i += 4)
        _mm256_storeu_si256((__m256i_u *)(results + i), four_determinants(matrices + 9 * i));
    for (; i < end; i++)
        results[i] = be_determinant_of(matrices + 9 * i);
}
