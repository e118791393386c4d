/* Copies from and to pageable memory, through small rings of page-locked buffers.
 *
 * CUDA stages such copies too, but on one thread, which is several times slower than the bus. Here
 * the pool fills or empties one slot while the streams move the others. */
#ifndef BE_RUNTIME_GPU_STAGE_H
#define BE_RUNTIME_GPU_STAGE_H

#include "runtime/storage.h"

enum { BE_RING_SLOTS = 4 };

typedef struct be_slot {
    char *memory;
    void *event; /* marks the end of its last copy */
    bool busy;
    char *destination; /* where an outgoing slot's bytes still have to go */
    size_t bytes;
} be_slot;

typedef struct be_ring {
    be_slot slots[BE_RING_SLOTS];
    unsigned next;
} be_ring;

typedef struct be_stage {
    const be_gpu *gpu;
    be_pool *pool;
    be_wait wait;
    char *memory; /* the job's staging, which holds a small job's inputs and outputs whole */
    size_t slot_bytes;
    be_ring in, out;
} be_stage;

/* Close it in any case. Closing one that is all zeros does nothing. */
be_status be_stage_open(be_stage *stage, be_storage *storage, be_pool *pool, be_wait wait,
                        be_error *error);
void be_stage_close(be_stage *stage);

be_status be_stage_in(be_stage *stage, char *device, const char *host, size_t bytes, void *stream,
                      be_error *error);

/* The bytes have all arrived only after be_stage_drain. */
be_status be_stage_out(be_stage *stage, char *host, const char *device, size_t bytes, void *stream,
                       be_error *error);
be_status be_stage_drain(be_stage *stage, be_error *error);

/* Once the streams are idle: frees every slot, and forgets what a failed call left to hand on. */
void be_stage_reset(be_stage *stage);

/* memcpy on as many of the pool's threads as the size is worth. */
void be_stage_move(const be_stage *stage, char *to, const char *from, size_t bytes);

#endif
