/* What a command tells each process that measures for it, and what it hears back. It is shared
 * memory that outlives an exec, so its pointers mean nothing on the other side. */
#ifndef BE_HARNESS_PROCESS_ORDER_H
#define BE_HARNESS_PROCESS_ORDER_H

#include "harness/bench.h"
#include "harness/process/watch.h"

/* Holds the number of the System V segment that the order is in. A file would count against the
 * limit on file sizes. */
#define BE_ORDER_VARIABLE "BREAKEVEN_ORDER"

/* A command puts this at the start of a struct that has what else it needs to say. */
typedef struct be_order {
    int segment;
    be_path journal_path;
    int journal_file;
    off_t journal_start; /* of its study, which is all that it needs to read */
    bool has_gpu;
    be_gpu gpu;
    int64_t deadline_ns;

    /* Both ways. */
    be_replica replica;
    be_random rounds;
    be_load_monitor monitor;

    /* The answer. The first two are there even after a crash. */
    be_text activity;
    be_watch watch; /* of a plug-in */
    bool returned, gpu_hung, unwritable;
    be_status status;
    be_error error;

    be_shared_state shared;
    be_snapshot snapshot;
} be_order;

/* So many bytes of zeros. They last until be_order_free, or the end of this process. */
be_status be_order_create(size_t bytes, be_order **order, be_error *error);
void be_order_free(be_order *order);

/* In a process that was started for an order of so many bytes. */
be_status be_order_receive(size_t bytes, be_order **order, be_error *error);

/* Has `measure` work on a bench that is set up as ordered, and leaves the outcome in the order. The
 * bench's rig must be loaded, without a GPU. */
void be_order_carry_out(be_order *order, be_bench *bench,
                        be_status (*measure)(void *context, be_bench *bench, be_error *error),
                        void *context);

#endif
