/* Eight characters at a time, in an ordinary 64-bit register. */
#include "kernels/atoi/cpu.h"

#include <endian.h>
#include <string.h>

static const uint64_t each_byte = 0x0101010101010101U;

static inline unsigned read_eight(const char *text, uint64_t *value) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    word = le64toh(word) ^ '0' * each_byte;
    /* A byte above 9 has its top bit set, or gets it from the addition. */
    const uint64_t others = ((word + 0x76 * each_byte) | word) & 0x80 * each_byte;
    const unsigned count = ((unsigned)__builtin_ctzll(others >> 7 | UINT64_C(1) << 63) + 1) / 8;
    /* In two halves, since a shift by 64 is undefined. Zeros come in as leading digits. */
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffffU;
    *value = (word * (UINT64_C(10000) << 32 | 1)) >> 32;
    return count;
}

static inline unsigned read_digits(const char *text, uint64_t *magnitude) {
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t first, second;
    const unsigned count = read_eight(text, &first);
    /* After fewer than eight digits this starts on a character that is none, and reads nothing. */
    const unsigned more = read_eight(text + count, &second);
    *magnitude = first * powers[more] + second;
    return count + more;
}

void be_atoi_portable(const be_range *range) {
    be_atoi_records(range, read_digits);
}
