#include "runtime/gpu/gpu.h"

#include "base/clock.h"

/* The build may know more. */
#ifndef BE_NO_CUDA
#define BE_NO_CUDA "built without CUDA"
#endif

#include <sched.h>
#include <stdlib.h>

be_status be_gpu_failure(const be_gpu *gpu, int code, const char *action, be_error *error) {
    return BE_FAIL(error, code == BE_CUDA_NO_MEMORY ? BE_UNAVAILABLE : BE_FAILED, "GPU %s: %s",
                   action, gpu->api->explain(code).text);
}

be_status be_gpu_absent(const be_gpu *gpu, be_error *error) {
    return BE_FAIL(error, BE_UNAVAILABLE, "%s",
                   *gpu->absence.text ? gpu->absence.text : BE_NO_CUDA);
}

be_status be_gpu_start(be_gpu *gpu, unsigned streams, be_error *error) {
    if (!gpu->api)
        return be_gpu_absent(gpu, error);
    if (!gpu->started) {
        const int64_t start_ns = be_now_ns();
        int code = gpu->api->start_driver(&gpu->device_count);
        if (!code)
            code = gpu->api->start_context(gpu->device);
        if (code)
            return BE_FAIL(error, BE_UNAVAILABLE, "%s", gpu->api->explain(code).text);
        gpu->startup_ns = be_since_ns(start_ns);
        gpu->started = true;
    }
    if (streams && !gpu->sleeping_event)
        BE_TRY(BE_GPU(gpu, error, event_create, &gpu->sleeping_event, BE_EVENT_SLEEPING));
    for (; gpu->stream_count < streams; gpu->stream_count++) {
        void **stream = &gpu->streams[gpu->stream_count];
        BE_TRY(BE_GPU(gpu, error, stream_create, stream));
        const int code = gpu->api->event_create(&gpu->events[gpu->stream_count], BE_EVENT_PLAIN);
        if (code) {
            gpu->api->stream_destroy(*stream);
            return be_gpu_failure(gpu, code, "event_create", error);
        }
    }
    return BE_OK;
}

void be_gpu_stop(be_gpu *gpu) {
    if (gpu->sleeping_event)
        gpu->api->event_destroy(gpu->sleeping_event);
    gpu->sleeping_event = NULL;
    for (; gpu->stream_count; gpu->stream_count--) {
        gpu->api->stream_destroy(gpu->streams[gpu->stream_count - 1]);
        gpu->api->event_destroy(gpu->events[gpu->stream_count - 1]);
    }
}

be_status be_gpu_wait(const be_gpu *gpu, unsigned streams, be_error *error) {
    int first = 0;
    for (unsigned i = 0; i < streams; i++) {
        const int code = gpu->api->stream_wait(gpu->streams[i]);
        first = first ? first : code;
    }
    return be_gpu_check(gpu, first, "stream_wait", error);
}

be_status be_gpu_await_event(const be_gpu *gpu, void *event, be_wait wait, be_error *error) {
    if (wait != BE_WAIT_YIELD)
        return BE_GPU(gpu, error, event_wait, event);
    for (bool reached = false;; sched_yield()) {
        BE_TRY(BE_GPU(gpu, error, event_query, event, &reached));
        if (reached)
            return BE_OK;
    }
}

static be_status wait_idly(const be_gpu *gpu, unsigned streams, be_wait wait, be_error *error) {
    void *event = wait == BE_WAIT_SLEEP ? gpu->sleeping_event : gpu->events[0];
    BE_TRY(be_gpu_join(gpu, streams, error));
    BE_TRY(BE_GPU(gpu, error, event_record, event, gpu->streams[0]));
    return be_gpu_await_event(gpu, event, wait, error);
}

/* The device's own flags would choose for every thread of the user's program. After a failure the
 * plain wait still makes sure that nothing runs on. */
be_status be_gpu_await(const be_gpu *gpu, unsigned streams, be_wait wait, be_error *error) {
    if (wait != BE_WAIT_SLEEP && wait != BE_WAIT_YIELD)
        return be_gpu_wait(gpu, streams, error);
    const be_status status = wait_idly(gpu, streams, wait, error);
    if (status != BE_OK)
        be_gpu_wait(gpu, streams, &(be_error){""});
    return status;
}

be_status be_gpu_fork(const be_gpu *gpu, unsigned streams, be_error *error) {
    if (streams > 1)
        BE_TRY(BE_GPU(gpu, error, event_record, gpu->events[0], gpu->streams[0]));
    for (unsigned i = 1; i < streams; i++)
        BE_TRY(BE_GPU(gpu, error, stream_follow, gpu->streams[i], gpu->events[0]));
    return BE_OK;
}

be_status be_gpu_join(const be_gpu *gpu, unsigned streams, be_error *error) {
    for (unsigned i = 1; i < streams; i++) {
        BE_TRY(BE_GPU(gpu, error, event_record, gpu->events[i], gpu->streams[i]));
        BE_TRY(BE_GPU(gpu, error, stream_follow, gpu->streams[0], gpu->events[i]));
    }
    return BE_OK;
}

be_status be_gpu_barrier(const be_gpu *gpu, unsigned streams, be_error *error) {
    BE_TRY(be_gpu_join(gpu, streams, error));
    return be_gpu_fork(gpu, streams, error);
}

unsigned be_gpu_queues(void) {
    const char *set = getenv(BE_QUEUES_VARIABLE);
    const unsigned long count = set ? strtoul(set, NULL, 10) : 0;
    return count ? (unsigned)BE_MIN(count, BE_MOST_QUEUES) : BE_USUAL_QUEUES;
}
