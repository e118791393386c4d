#include "subjects/workload/guard_bytes.h"

#include <unistd.h>

static uint64_t gap_bytes(const be_storage *storage, unsigned buffer) {
    const uint64_t bytes = storage->bytes[buffer];
    return storage->job.buffers[buffer]
               ? be_round_up(bytes + BE_SLACK_BYTES, (uint64_t)getpagesize()) - bytes
               : 0;
}

/* An input's slack may be read, and holds zeros. */
static uint64_t zero_bytes(const be_storage *storage, unsigned buffer) {
    return storage->job.layout[buffer].role == BE_INPUT ? BE_SLACK_BYTES : 0;
}

static unsigned char *gap_of(const be_storage *storage, unsigned buffer) {
    return (unsigned char *)storage->job.buffers[buffer] + storage->bytes[buffer];
}

void be_guard_bytes_mark(const be_storage *storage) {
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        if (!gap_bytes(storage, i))
            continue;
        memset(gap_of(storage, i), BE_POISON, gap_bytes(storage, i));
        memset(gap_of(storage, i), 0, zero_bytes(storage, i));
    }
}

static be_status blame(const be_storage *storage, unsigned buffer, uint64_t at, be_error *error) {
    const uint64_t bytes = gap_bytes(storage, buffer);
    for (unsigned next = 0; 2 * at > bytes && next < BE_MAX_BUFFERS; next++)
        if (storage->job.buffers[next] == gap_of(storage, buffer) + bytes)
            return BE_FAIL(error, BE_WRONG, "buffer %u was written before its start", next);
    return BE_FAIL(error, BE_WRONG, "buffer %u was written past its end", buffer);
}

be_status be_guard_bytes_check(const be_storage *storage, be_error *error) {
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        const uint64_t bytes = gap_bytes(storage, i), zeros = zero_bytes(storage, i);
        for (uint64_t at = 0; at < bytes; at++)
            if (gap_of(storage, i)[at] != (at < zeros ? 0 : BE_POISON))
                return blame(storage, i, at, error);
    }
    return BE_OK;
}

be_status be_guard_bytes_check_partials(const be_plan *plan, be_error *error) {
    const size_t size = plan->storage->workload->partial_bytes,
                 end = plan->split.parts * plan->partial_stride;
    for (size_t at = plan->split.parts ? end - plan->partial_stride + size : 0;
         at < end + BE_SLACK_BYTES; at++)
        if (((const unsigned char *)plan->partials)[at] != BE_POISON)
            return BE_FAIL(error, BE_WRONG,
                           "wrong answer: a partial was written past its %zu bytes; .partial_bytes "
                           "makes room for more",
                           size);
    return BE_OK;
}
