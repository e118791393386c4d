/* Counter-based random numbers (SplitMix64). Number i depends on the seed and on i alone, so data
 * is the same however many threads generate it. */
#ifndef BE_BASE_RANDOM_H
#define BE_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t be_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t be_random_at(uint64_t seed, uint64_t index) {
    return be_mix(be_mix(seed) + (index + 1) * 0x9e3779b97f4a7c15U);
}

typedef struct be_random {
    uint64_t seed, drawn;
} be_random;

static inline uint64_t be_random_next(be_random *random) {
    return be_random_at(random->seed, random->drawn++);
}

/* Uniform in [0, 1). */
static inline double be_random_unit(be_random *random) {
    return (double)(be_random_next(random) >> 11) * 0x1p-53;
}

/* Fills order with a random permutation of 0 to count - 1. */
static inline void be_random_order(be_random *random, size_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t other = be_random_next(random) % (i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

#endif
