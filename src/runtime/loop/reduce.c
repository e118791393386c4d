/* be_loop_reduce. Its blocks depend on the call's size alone, and so do the result's bits. */
#include "base/base.h"

#include <breakeven/loop.h>
#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>

/* A block costs a few nanoseconds, and there must be enough of them for items that are slow. */
enum { BLOCK_WORK = 1024, LEAST_BLOCKS = 16 };

enum { STACK_BYTES = BE_LOOP_MOST_BLOCKS * sizeof(double) };

unsigned be_loop_blocks(uint64_t count, uint64_t work) {
    const uint64_t wanted = BE_MAX(LEAST_BLOCKS, (work ? work : count) / BLOCK_WORK);
    return (unsigned)BE_MIN(count, BE_MIN(wanted, BE_LOOP_MOST_BLOCKS));
}

typedef struct reduction {
    be_loop_reduce_fn *fn;
    void *context;
    uint64_t each, longer; /* the first blocks have one item more */
    const void *identity;
    char *partials;
    size_t bytes;
} reduction;

/* The usual size is a constant, which makes this a store and no call. */
static inline void copy(void *to, const void *from, size_t bytes) {
    if (bytes == sizeof(double))
        memcpy(to, from, sizeof(double));
    else
        memcpy(to, from, bytes);
}

static inline void run_block(const reduction *r, uint64_t block, void *partial) {
    const uint64_t begin = block * r->each + BE_MIN(block, r->longer);
    copy(partial, r->identity, r->bytes);
    r->fn(r->context, begin, begin + r->each + (block < r->longer), partial);
}

static void run_blocks(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const reduction *r = context;
    for (uint64_t block = begin; block < end; block++)
        run_block(r, block, r->partials + block * r->bytes);
}

/* Without memory for all the partials, each is combined as soon as it is made. */
__attribute__((noinline)) static void reduce_in_turn(reduction r, unsigned blocks,
                                                     be_loop_combine_fn *combine, void *result) {
    alignas(BE_LINE_BYTES) char identity[r.bytes], partial[r.bytes];
    r.identity = memcpy(identity, result, r.bytes);
    for (unsigned block = 0; block < blocks; block++) {
        run_block(&r, block, partial);
        combine(r.context, result, partial);
    }
}

static void release(char *const *heap) {
    free(*heap);
}

void be_loop_reduce(be_loop *loop, uint64_t count, uint64_t work, be_loop_reduce_fn *fn,
                    be_loop_combine_fn *combine, void *context, void *result, size_t bytes) {
    const unsigned blocks = be_loop_blocks(count, work);
    if (!blocks || !fn || !combine || !result || !bytes)
        return;
    alignas(BE_LINE_BYTES) char stack[STACK_BYTES];
    reduction r = {fn, context, count / blocks, count % blocks, result, stack, bytes};
    __attribute__((cleanup(release))) char *heap = NULL;
    if (blocks * bytes > sizeof stack) {
        const int program_errno = errno;
        heap = aligned_alloc(BE_LINE_BYTES, be_round_up(blocks * bytes, BE_LINE_BYTES));
        r.partials = heap;
        errno = program_errno;
    }
    if (!r.partials) {
        reduce_in_turn(r, blocks, combine, result);
        return;
    }
    be_loop_for_work(loop, blocks, work ? work : count, run_blocks, &r);
    for (unsigned block = 0; block < blocks; block++)
        combine(context, result, r.partials + block * bytes);
}
