/* Between 64 bytes, each 0 or 255, and 64 bits. Compilers do not find these instructions alone. */
#ifndef BE_KERNELS_CANNY_BITS_H
#define BE_KERNELS_CANNY_BITS_H

#include <stdint.h>

#if defined(__AVX512BW__)
#include <immintrin.h>

static inline uint64_t be_bits_of(const uint8_t *bytes) {
    return _mm512_movepi8_mask(_mm512_loadu_si512(bytes));
}

static inline void be_bytes_of(uint64_t bits, uint8_t *bytes) {
    _mm512_storeu_si512(bytes, _mm512_movm_epi8(bits));
}

#elif defined(__AVX2__)
#include <immintrin.h>

static inline uint64_t be_bits_of(const uint8_t *bytes) {
    const __m256i_u *halves = (const __m256i_u *)bytes;
    return (uint32_t)_mm256_movemask_epi8(halves[0]) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(halves[1]) << 32;
}

static inline void be_bytes_of(uint64_t bits, uint8_t *bytes) {
    const __m256i own_byte =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i own_bit = _mm256_set1_epi64x((long long)0x8040201008040201U);
    for (int half = 0; half < 2; half++) {
        const __m256i spread =
            _mm256_shuffle_epi8(_mm256_set1_epi32((int)(bits >> 32 * half)), own_byte);
        ((__m256i_u *)bytes)[half] = _mm256_cmpeq_epi8(_mm256_and_si256(spread, own_bit), own_bit);
    }
}

#else
#include <endian.h>
#include <string.h>

/* A multiplication by 0x0101… adds all eight bytes into the top one, or copies one into all. */
static inline uint64_t be_bits_of(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (int at = 0; at < 64; at += 8) {
        uint64_t eight;
        memcpy(&eight, bytes + at, sizeof eight);
        bits |= ((le64toh(eight) & 0x8040201008040201U) * 0x0101010101010101U) >> 56 << at;
    }
    return bits;
}

static inline void be_bytes_of(uint64_t bits, uint8_t *bytes) {
    for (int at = 0; at < 64; at += 8) {
        const uint64_t own = ((bits >> at & 0xff) * 0x0101010101010101U) & 0x8040201008040201U;
        const uint64_t eight =
            htole64(((own + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U) * 0xff);
        memcpy(bytes + at, &eight, sizeof eight);
    }
}

#endif
#endif
