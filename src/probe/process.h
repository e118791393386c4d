/* The probe is loaded into other people's programs, and stands between them and the functions that
 * it watches. It must never change what they do. So it allocates nothing, takes no lock, keeps
 * errno, and calls nothing that can cancel a thread. This file has its state in one process. */
#ifndef BE_PROBE_PROCESS_H
#define BE_PROBE_PROCESS_H

#include "probe/table.h"

#define BE_EXPORT __attribute__((visibility("default")))

typedef struct be_probe_state {
    be_probe_table *table;
    be_probe_process *process; /* NULL: nothing is recorded */
    uint32_t number;           /* of that */
    int64_t begin_ns;
    bool audits; /* more is recorded than threads and regions */
    /* What is known about addresses holds for one generation. A fork begins a new one, and so does
     * the unloading of a library. */
    atomic_uint generation, unloading;
} be_probe_state;

typedef struct be_thread_state {
    bool busy;                  /* in the probe or in CUDA, whose own calls are not the program's */
    bool joined;                /* a thread, since it last created one */
    uint32_t id;                /* 0 until it is needed */
    uint64_t created, blocked;  /* threads; and the time in waits that the probe has seen */
    uint64_t delays[BE_DELAYS]; /* how much sooner it would have got here without each */
} be_thread_state;

extern be_probe_state be_probe;
extern _Thread_local be_thread_state be_self;

/* Another library's constructor may start threads before the probe's own has run. */
void be_probe_start(void);

/* Never equal to an earlier one while a library is being unloaded. */
uint32_t be_generation(void);

/* Takes the next of so many records. Returns its number, or 0 if there is no room. */
uint32_t be_claim(atomic_uint *count, uint32_t most);

/* Brings the process's CPU time and page faults up to date. */
void be_note_usage(void);

static inline bool be_auditing(void) {
    return be_probe.audits && !be_self.busy;
}

/* Counters are relaxed, since they are read only after the command has ended. */
static inline uint64_t be_get(const be_counter *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static inline void be_set(be_counter *counter, uint64_t value) {
    atomic_store_explicit(counter, value, memory_order_relaxed);
}

static inline void be_add(be_counter *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

/* Of two threads that do this at once, the one with less may win. That is near enough. */
static inline void be_raise(be_counter *counter, uint64_t value) {
    if (value > be_get(counter))
        be_set(counter, value);
}

/* The counters of two CPUs can differ a little. */
static inline uint64_t be_since(uint64_t earlier, uint64_t later) {
    return later > earlier ? later - earlier : 0;
}

#endif
