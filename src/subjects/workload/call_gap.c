#include "subjects/workload/call_gap.h"

#include "base/clock.h"

#include <stdlib.h>

/* A sleep overshoots by about this much, so the end of a gap is waited out on the clock. */
static const int64_t sleep_slack_ns = 100000;

#if defined(__x86_64__)
#define CAN_FLUSH true
/* clflushopt, which CPUs without it take for the slower clflush. */
#define FLUSH(address) __asm__ volatile(".byte 0x66; clflush %0" : : "m"(*(address)))
#define FLUSHED() __asm__ volatile("mfence" : : : "memory")
#elif defined(__aarch64__)
#define CAN_FLUSH true
#define FLUSH(address) __asm__ volatile("dc civac, %0" : : "r"(address) : "memory")
#define FLUSHED() __asm__ volatile("dsb sy" : : : "memory")
#else
#define CAN_FLUSH false
#define FLUSH(address) (void)(address)
#define FLUSHED()
#endif

/* The instruction reaches every core's caches, so one thread can do it all. */
static void flush(const be_plan *plan) {
    const be_storage *storage = plan->storage;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        for (uint64_t at = 0; storage->job.buffers[i] && at < storage->bytes[i]; at += 64)
            FLUSH((const char *)storage->job.buffers[i] + at);
    FLUSHED();
}

/* As wide as the loads of code that is built for any CPU. */
typedef uint64_t block __attribute__((vector_size(16), may_alias));

enum { LINE_BYTES = 64 };

static uint64_t input_lines(const be_storage *storage, unsigned buffer) {
    return storage->job.layout[buffer].role == BE_INPUT
               ? be_ceil_div(storage->bytes[buffer], LINE_BYTES)
               : 0;
}

be_status be_prepare_writes(be_dataset *data, be_error *error) {
    const be_storage *storage = &data->storage;
    if (data->line_starts)
        return BE_OK;
    char *kept = data->line_starts = malloc(storage->copied_bytes / LINE_BYTES + BE_MAX_BUFFERS);
    if (!kept)
        return BE_NO_MEMORY(error);
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        for (uint64_t line = 0, end = input_lines(storage, i); line < end; line++)
            *kept++ = ((const char *)storage->job.buffers[i])[line * LINE_BYTES];
    return BE_OK;
}

/* The values must stay as they are, so that the answer can still be checked. But loading a line and
 * then storing it takes it from a worker's cache in two steps, where a program's plain stores take
 * one. So each line gets as many stores as would fill it, all of the byte that it starts with. */
void be_write_inputs(const be_plan *plan) {
    const be_storage *storage = plan->storage;
    const be_dataset *data = be_dataset_of(plan);
    const char *kept = data->line_starts;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        if (storage->job.layout[i].role == BE_INOUT && storage->bytes[i])
            memcpy(storage->job.buffers[i], data->originals + storage->offsets[i],
                   storage->bytes[i]);
        volatile char *line = storage->job.buffers[i];
        for (uint64_t left = input_lines(storage, i); left > 0; left--, line += LINE_BYTES) {
            const char byte = *kept++;
            *line = byte, *line = byte, *line = byte, *line = byte;
        }
    }
}

void be_read_outputs(const be_plan *plan) {
    const be_storage *storage = plan->storage;
    block sum = {0};
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        const block *buffer = storage->job.buffers[i];
        const uint64_t blocks = be_role_writes(storage->job.layout[i].role)
                                    ? be_ceil_div(storage->bytes[i], sizeof(block))
                                    : 0;
        for (uint64_t at = 0; at < blocks; at++)
            sum += buffer[at];
    }
    __asm__ volatile("" : : "r"(sum[0] + sum[1]));
}

be_status be_call_gap(be_pattern pattern, be_plan *plan, int64_t *spent_ns, be_error *error) {
    if (pattern.cache == BE_CACHE_COLD && !CAN_FLUSH)
        return BE_FAIL(error, BE_UNAVAILABLE, "--cache cold needs an x86-64 or AArch64 CPU");
    /* Reading the CPU clock is a system call, which would stretch a short gap. */
    int64_t mark_ns = be_now_ns();
    if (pattern.cache != BE_CACHE_FRESH)
        BE_TRY(be_drive_restore(plan, error));
    /* Threads that last have shared the restoring, or have spun through it. */
    *spent_ns +=
        (int64_t)be_lap_ns(&mark_ns) * (plan->executor->fork_join ? plan->config.threads : 1);
    if (pattern.cache == BE_CACHE_COLD)
        flush(plan);
    /* A cold cache should not also mean a sleeping pool; that is what a gap is for. */
    if (pattern.cache == BE_CACHE_COLD && pattern.gap_ns == 0)
        be_pool_for(plan->pool, 0, plan->config.threads, 0, be_pool_nothing, NULL);
    *spent_ns += (int64_t)be_lap_ns(&mark_ns);
    const int64_t gap_ns = (int64_t)pattern.gap_ns, end_ns = mark_ns + gap_ns;
    be_watch_leave(BE_OK);
    if (gap_ns > sleep_slack_ns) {
        const int64_t before_ns = be_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        be_sleep_ns(gap_ns - sleep_slack_ns);
        *spent_ns += be_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
    }
    be_drive_watch(plan);
    mark_ns = be_now_ns();
    be_busy_ns(end_ns - mark_ns);
    *spent_ns += (int64_t)be_since_ns(mark_ns);
    return BE_OK;
}
