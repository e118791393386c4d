/* Hysteresis on the CPU: a flood fill whose cells are 64-pixel words.
 *
 * A word is revisited only when it has gained an edge pixel, so the work is linear however the
 * edges wind. Each range first floods within its own rows. Then all go on from their first and last
 * rows with no bounds, at once: bits are only ever set, so it does not matter who sets them. */
#include "kernels/canny/canny.h"

#include <stdatomic.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { OFF_STACK = 0, BOTTOM = 1, FIRST_WORD = 2 }; /* the values of a link */

typedef struct flood {
    const uint64_t *kept;
    _Atomic uint64_t *strong;
    /* A stack threads through its words' links, so it needs no memory of its own and cannot fill.
     */
    _Atomic uint32_t *links;
    uint32_t top;
    uint32_t words;      /* in a row */
    uint32_t begin, end; /* the words that it may enter */
} flood;

/* All the runs of kept pixels that hold a seed. */
INLINE uint64_t fill_runs(uint64_t seeds, uint64_t kept) {
    seeds |= ((kept + seeds) ^ kept) & kept; /* upwards, the carry does it */
    for (int step = 1; step < 64; step *= 2) {
        seeds |= seeds >> step & kept;
        kept &= kept >> step;
    }
    return seeds;
}

INLINE void push(flood *f, uint32_t word, bool shared) {
    uint32_t link = OFF_STACK;
    if (shared ? !atomic_compare_exchange_strong(&f->links[word], &link, f->top)
               : atomic_load_explicit(&f->links[word], memory_order_relaxed) != OFF_STACK)
        return;
    if (!shared)
        atomic_store_explicit(&f->links[word], f->top, memory_order_relaxed);
    f->top = word + FIRST_WORD;
}

INLINE void reach(flood *f, uint32_t word, uint64_t touched, bool shared) {
    const uint64_t strong = atomic_load_explicit(&f->strong[word], memory_order_relaxed);
    const uint64_t fresh = touched & f->kept[word] & ~strong;
    if (!fresh)
        return;
    const uint64_t gained = fill_runs(fresh, f->kept[word]);
    if (shared)
        atomic_fetch_or(&f->strong[word], gained);
    else
        atomic_store_explicit(&f->strong[word], strong | gained, memory_order_relaxed);
    push(f, word, shared);
}

INLINE void spread(flood *f, uint32_t word, bool shared) {
    const uint64_t strong = atomic_load_explicit(&f->strong[word], shared ? memory_order_seq_cst
                                                                          : memory_order_relaxed);
    const uint64_t around = strong | strong << 1 | strong >> 1;
    const uint32_t first = word >= f->begin + f->words ? word - f->words : word;
    const uint32_t last = word + f->words < f->end ? word + f->words : word;
    reach(f, first, around, shared);
    reach(f, last, around, shared);
    if (strong & 1 && word % f->words > 0)
        for (uint32_t beside = first; beside <= last; beside += f->words)
            reach(f, beside - 1, UINT64_C(1) << 63, shared);
    if (strong >> 63 && word % f->words + 1 < f->words)
        for (uint32_t beside = first; beside <= last; beside += f->words)
            reach(f, beside + 1, 1, shared);
}

/* A word leaves the stack before it is read, so whatever it gains later puts it back on one. */
INLINE void flood_from(flood *f, uint32_t word, bool shared) {
    spread(f, word, shared);
    while (f->top != BOTTOM) {
        word = f->top - FIRST_WORD;
        f->top = atomic_load_explicit(&f->links[word], memory_order_relaxed);
        atomic_store_explicit(&f->links[word], OFF_STACK,
                              shared ? memory_order_seq_cst : memory_order_relaxed);
        spread(f, word, shared);
    }
}

static flood flood_of(const be_range *range, uint64_t first_row, uint64_t end_row) {
    const uint64_t words = be_canny_words(range->job);
    return (flood){.kept = range->buffers[BE_CANNY_KEPT],
                   .strong = range->buffers[BE_CANNY_STRONG],
                   .links = range->buffers[BE_CANNY_LINKS],
                   .top = BOTTOM,
                   .words = (uint32_t)words,
                   .begin = (uint32_t)(first_row * words),
                   .end = (uint32_t)(end_row * words)};
}

void be_canny_connect_within(const be_range *range) {
    flood f = flood_of(range, range->begin, range->end);
    uint64_t *strong = range->buffers[BE_CANNY_STRONG];
    memset((uint32_t *)range->buffers[BE_CANNY_LINKS] + f.begin, OFF_STACK,
           (f.end - f.begin) * sizeof(uint32_t));
    for (uint32_t word = f.begin; word < f.end; word++) {
        if (!strong[word])
            continue;
        strong[word] = fill_runs(strong[word], f.kept[word]);
        flood_from(&f, word, false);
    }
}

void be_canny_connect_across(const be_range *range) {
    flood f = flood_of(range, 0, range->job->units);
    for (uint32_t column = 0; column < f.words; column++) {
        if (range->begin > 0)
            flood_from(&f, (uint32_t)range->begin * f.words + column, true);
        if (range->end < range->job->units)
            flood_from(&f, (uint32_t)(range->end - 1) * f.words + column, true);
    }
}
