#include "peer.h"

#include <pthreadpool.h>

static pthreadpool_t pool;

static void nothing(void *context, size_t index) {
    (void)context, (void)index;
}

static const char *start(const be_peer_call *call) {
    pool = pthreadpool_create(call->threads);
    return pool ? NULL : "pthreadpool_create failed";
}

static const char *fork_and_join(const be_peer_call *call) {
    pthreadpool_parallelize_1d(pool, nothing, NULL, call->threads, 0);
    return NULL;
}

BE_PEER(fork_join) = {.open = start, .run = fork_and_join};
