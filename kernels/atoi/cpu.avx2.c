/* Sixteen characters at a time: find the digits, move them to the right, and fold them by pairs. */
#include "kernels/atoi/cpu.h"

#include <immintrin.h>

/* Read from position n, this shuffle puts the first n bytes last, and zeros before them. */
static const int8_t right_align[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                       -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
                                       6,  7,  8,  9,  10, 11, 12, 13, 14, 15};

static inline unsigned read_digits(const char *text, uint64_t *magnitude) {
    __m128i digits = _mm_xor_si128(_mm_loadu_si128((const __m128i_u *)text), _mm_set1_epi8('0'));
    const unsigned others = (unsigned)_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76)));
    const unsigned count = _tzcnt_u32(others | 1U << 16);
    digits = _mm_shuffle_epi8(digits, _mm_loadu_si128((const __m128i_u *)(right_align + count)));
    const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    const uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    *magnitude = (both & UINT32_MAX) * 100000000 + (both >> 32);
    return count;
}

void be_atoi_avx2(const be_range *range) {
    be_atoi_records(range, read_digits);
}
