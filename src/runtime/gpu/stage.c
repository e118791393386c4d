#include "runtime/gpu/stage.h"

#include "runtime/gpu/mirror.h"

#include <string.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

/* A slot takes the bus much longer than its two CUDA calls take the host. */
static const size_t largest_slot_bytes = 8 << 20;
static const size_t thread_bytes = 32 << 10;

enum { LINE_BYTES = 64, PREFETCH_BYTES = 2048 };

typedef struct move {
    char *to;
    const char *from;
} move;

static void move_bytes(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const move *job = context;
    memcpy(job->to + begin, job->from + begin, end - begin);
}

static unsigned threads_for(size_t bytes) {
    return (unsigned)(bytes / thread_bytes) + 1;
}

void be_stage_move(const be_stage *stage, char *to, const char *from, size_t bytes) {
    be_pool_for(stage->pool, threads_for(bytes), bytes, 0, move_bytes, &(move){to, from});
}

/* Only the GPU will read these lines, so they are stored past the caches, without being fetched
 * first. With memcpy the pool fills a ring more slowly than the bus drains it. */
static void stream_lines(void *context, uint64_t begin, uint64_t end, unsigned worker) {
#ifdef __x86_64__
    (void)worker;
    const move *job = context;
    char *to = job->to + begin * LINE_BYTES;
    const char *from = job->from + begin * LINE_BYTES;
    for (size_t line = 0; line < (end - begin) * LINE_BYTES; line += LINE_BYTES) {
        __builtin_prefetch(from + line + PREFETCH_BYTES, 0, 2);
        for (size_t at = line; at < line + LINE_BYTES; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    }
    _mm_sfence();
#else
    move_bytes(context, begin * LINE_BYTES, end * LINE_BYTES, worker);
#endif
}

static void fill_slot(const be_stage *stage, const be_slot *slot, const char *from, size_t bytes) {
    const size_t lines = bytes / LINE_BYTES, streamed = lines * LINE_BYTES;
    be_pool_for(stage->pool, threads_for(bytes), lines, 0, stream_lines,
                &(move){slot->memory, from});
    memcpy(slot->memory + streamed, from + streamed, bytes - streamed);
}

be_status be_stage_open(be_stage *stage, be_storage *storage, be_pool *pool, be_wait wait,
                        be_error *error) {
    const be_gpu *gpu = &storage->rig->gpu;
    /* A job that is not large still goes in several pieces, so that its copies overlap. */
    const size_t piece_bytes = be_round_up(BE_MAX(storage->copied_bytes / 8, 512 << 10), 4096);
    *stage = (be_stage){.gpu = gpu,
                        .pool = pool,
                        .wait = wait,
                        .slot_bytes = BE_MIN(piece_bytes, largest_slot_bytes)};
    const size_t slots = storage->output_bytes ? 2 * BE_RING_SLOTS : BE_RING_SLOTS;
    BE_TRY(be_mirror_add_staging(storage, slots * stage->slot_bytes, error));
    stage->memory = storage->mirror.staging;
    for (size_t i = 0; i < slots; i++) {
        be_slot *slot = &(i < BE_RING_SLOTS ? &stage->in : &stage->out)->slots[i % BE_RING_SLOTS];
        slot->memory = stage->memory + i * stage->slot_bytes;
        BE_TRY(BE_GPU(gpu, error, event_create, &slot->event,
                      wait == BE_WAIT_SLEEP ? BE_EVENT_SLEEPING : BE_EVENT_PLAIN));
    }
    return BE_OK;
}

void be_stage_close(be_stage *stage) {
    for (size_t i = 0; i < BE_RING_SLOTS; i++) {
        if (stage->in.slots[i].event)
            stage->gpu->api->event_destroy(stage->in.slots[i].event);
        if (stage->out.slots[i].event)
            stage->gpu->api->event_destroy(stage->out.slots[i].event);
    }
}

void be_stage_reset(be_stage *stage) {
    for (size_t i = 0; i < BE_RING_SLOTS; i++)
        stage->in.slots[i].busy = stage->out.slots[i].busy = false;
}

/* Waits until the ring's oldest slot is free, and hands on what it holds. */
static be_status take_slot(const be_stage *stage, be_ring *ring, be_slot **taken, be_error *error) {
    be_slot *slot = *taken = &ring->slots[ring->next++ % BE_RING_SLOTS];
    if (!slot->busy)
        return BE_OK;
    slot->busy = false;
    BE_TRY(be_gpu_await_event(stage->gpu, slot->event, stage->wait, error));
    if (slot->destination)
        be_stage_move(stage, slot->destination, slot->memory, slot->bytes);
    return BE_OK;
}

be_status be_stage_in(be_stage *stage, char *device, const char *host, size_t bytes, void *stream,
                      be_error *error) {
    for (size_t at = 0; at < bytes; at += stage->slot_bytes) {
        const size_t piece = BE_MIN(stage->slot_bytes, bytes - at);
        be_slot *slot;
        BE_TRY(take_slot(stage, &stage->in, &slot, error));
        fill_slot(stage, slot, host + at, piece);
        BE_TRY(BE_GPU(stage->gpu, error, copy_in, device + at, slot->memory, piece, stream));
        BE_TRY(BE_GPU(stage->gpu, error, event_record, slot->event, stream));
        slot->busy = true;
    }
    return BE_OK;
}

be_status be_stage_out(be_stage *stage, char *host, const char *device, size_t bytes, void *stream,
                       be_error *error) {
    for (size_t at = 0; at < bytes; at += stage->slot_bytes) {
        be_slot *slot;
        BE_TRY(take_slot(stage, &stage->out, &slot, error));
        slot->destination = host + at;
        slot->bytes = BE_MIN(stage->slot_bytes, bytes - at);
        BE_TRY(BE_GPU(stage->gpu, error, copy_out, slot->memory, device + at, slot->bytes, stream));
        BE_TRY(BE_GPU(stage->gpu, error, event_record, slot->event, stream));
        slot->busy = true;
    }
    return BE_OK;
}

be_status be_stage_drain(be_stage *stage, be_error *error) {
    be_slot *slot;
    for (size_t i = 0; i < BE_RING_SLOTS; i++)
        BE_TRY(take_slot(stage, &stage->out, &slot, error));
    return BE_OK;
}
