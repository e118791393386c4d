/* What the hardware allows: pinned threads that spin for ever, and do nothing or only read. */
#include "peer.h"

#include "base/base.h"
#include "runtime/pool/wait.h"

#include <pthread.h>
#include <stdalign.h>

typedef struct line {
    alignas(128) atomic_ulong count;
} line;

typedef uint64_t chunk __attribute__((vector_size(64)));

static line go, drawn, done[4096];
static const be_peer_call *shared;
static void (*work)(unsigned thread);

static void *spin(void *argument) {
    line *own = argument;
    for (unsigned long call = 1;; call++) {
        while (atomic_load_explicit(&go.count, memory_order_acquire) != call)
            BE_RELAX();
        if (work)
            work((unsigned)(own - done));
        atomic_store_explicit(&own->count, call, memory_order_release);
    }
    return NULL;
}

/* The harness cannot tell these threads from CUDA's, so they are pinned here. */
static const char *start(const be_peer_call *call) {
    cpu_set_t allowed;
    shared = call;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return "cannot read the affinity";
    for (unsigned cpu = 0, i = 0; cpu < CPU_SETSIZE && i < call->threads; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        pthread_t thread = pthread_self();
        if (i > 0 && pthread_create(&thread, NULL, spin, &done[i]) != 0)
            return "cannot create a thread";
        cpu_set_t own = {0};
        CPU_SET(cpu, &own);
        pthread_setaffinity_np(thread, sizeof own, &own);
        i++;
    }
    return NULL;
}

static const char *go_round(const be_peer_call *call) {
    const unsigned long ticket = ++done[0].count;
    atomic_store_explicit(&go.count, ticket, memory_order_release);
    if (work)
        work(0);
    for (unsigned long late = 1; late;) {
        late = 0;
        for (unsigned i = 1; i < call->threads; i++)
            late |= atomic_load_explicit(&done[i].count, memory_order_acquire) ^ ticket;
        if (late)
            BE_RELAX();
    }
    return NULL;
}

/* Reading several stretches side by side keeps more of the hardware's prefetchers busy. */
static inline void read_stretches(const chunk *data, size_t count, size_t stretches) {
    chunk all = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t stretch = 0; stretch < stretches; stretch++)
            all ^= data[stretch * count + i];
    __asm__ volatile("" : : "m"(all));
}

static size_t chunk_count(void) {
    return shared->job->size * sizeof(float) / sizeof(chunk);
}

static inline void read_share(unsigned thread, size_t stretches) {
    const size_t count = chunk_count() / shared->threads / stretches;
    read_stretches((const chunk *)shared->job->buffers[0] + thread * stretches * count, count,
                   stretches);
}

/* Nobody waits for a slow CPU. Relaxed: the counter only hands out numbers. */
static void read_drawn(unsigned thread) {
    (void)thread;
    const size_t block = 8200, total = chunk_count();
    for (size_t at;
         (at = atomic_fetch_add_explicit(&drawn.count, block, memory_order_relaxed)) < total;)
        read_stretches((const chunk *)shared->job->buffers[0] + at, BE_MIN(block, total - at) / 8,
                       8);
}

static const char *start_drawing(const be_peer_call *call) {
    work = read_drawn;
    return start(call);
}

static const char *draw_round(const be_peer_call *call) {
    drawn.count = 0;
    return go_round(call);
}

static void read_one(unsigned thread) {
    read_share(thread, 1);
}

static void read_eight(unsigned thread) {
    read_share(thread, 8);
}

static const char *start_reading_one(const be_peer_call *call) {
    work = read_one;
    return start(call);
}

static const char *start_reading_eight(const be_peer_call *call) {
    work = read_eight;
    return start(call);
}

BE_PEER(fork_join) = {.open = start, .run = go_round};
BE_PEER(read_in_blocks) = {.open = start_drawing, .run = draw_round};
BE_PEER(read_in_order) = {.open = start_reading_one, .run = go_round};
BE_PEER(read_side_by_side) = {.open = start_reading_eight, .run = go_round};
