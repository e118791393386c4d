#include "subjects/workload/digest.h"

#include <stdatomic.h>
#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 16 };

typedef struct region {
    const unsigned char *bytes;
    uint64_t count;
    atomic_uint_least64_t digest;
} region;

/* Each block is salted with its place, so that their sum depends on their order. */
static void digest_blocks(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    region *whole = context;
    uint64_t sum = 0;
    for (uint64_t at = begin * BLOCK_BYTES; at < end * BLOCK_BYTES; at += BLOCK_BYTES)
        sum += XXH3_64bits_withSeed(whole->bytes + at, BE_MIN(BLOCK_BYTES, whole->count - at), at);
    atomic_fetch_add(&whole->digest, sum);
}

uint64_t be_digest_bytes(be_pool *helpers, const void *bytes, uint64_t count) {
    region whole = {.bytes = bytes, .count = count};
    const uint64_t blocks = be_ceil_div(count, BLOCK_BYTES);
    if (!helpers || blocks < 2) {
        digest_blocks(&whole, 0, blocks, 0);
        return whole.digest;
    }
    be_pool_enter(helpers);
    be_pool_for(helpers, 0, blocks, 0, digest_blocks, &whole);
    be_pool_leave(helpers);
    return whole.digest;
}
