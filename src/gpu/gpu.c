#include "gpu/gpu.h"

#include "base/clock.h"

#include <unistd.h>

be_status be_gpu_failure(const be_gpu *gpu, int code, const char *action, be_error *error) {
    return BE_FAIL(error, code == BE_CUDA_NO_MEMORY ? BE_UNAVAILABLE : BE_FAILED, "GPU %s: %s",
                   action, gpu->api->explain(code).text);
}

/* A listed device may still refuse the binary, so only a launch proves that it works. */
static be_status try_launch(void *context, void *reply, be_error *error) {
    be_gpu *gpu = reply;
    *gpu = *(const be_gpu *)context;
    const be_gpu_api *api = gpu->api;
    int code = api->start_driver(&gpu->device_count);
    if (!code && gpu->device >= gpu->device_count)
        return BE_FAIL(error, BE_UNAVAILABLE, "there is no device %d; CUDA lists %d, from 0",
                       gpu->device, gpu->device_count);
    if (!code)
        code = api->start_context(gpu->device);
    if (!code)
        code = api->launch_empty(NULL);
    if (!code)
        code = api->stream_wait(NULL);
    if (!code)
        code = api->describe(gpu->device, &gpu->info);
    return code ? BE_FAIL(error, BE_UNAVAILABLE, "%s", api->explain(code).text) : BE_OK;
}

void be_gpu_give_up(be_gpu *gpu) {
    gpu->api = NULL;
    gpu->hung = true;
    gpu->absence = be_textf("CUDA hung while starting, and was stopped after %d s", gpu->timeout_s);
}

be_status be_gpu_fresh(be_gpu *gpu, be_child *child, be_error *error) {
    if (!gpu->api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", gpu->absence.text);
    child->timeout_s += gpu->timeout_s;
    const be_status status = be_child_run(child, error);
    if (child->hung) {
        be_gpu_give_up(gpu);
        return BE_FAIL(error, BE_FAILED, "%s", gpu->absence.text);
    }
    if (child->died)
        be_error_prefix(error, "a fresh CUDA process");
    return status;
}

void be_gpu_probe(be_gpu *gpu, const be_gpu_api *api, int device, int timeout_s) {
    *gpu = (be_gpu){
        .api = api, .device = device, .timeout_s = timeout_s, .absence = {"built without CUDA"}};
    be_gpu found;
    be_child child = {
        .body = try_launch, .context = gpu, .reply = &found, .reply_bytes = sizeof found};
    be_error error;
    const int64_t start_ns = be_now_ns();
    if (be_gpu_fresh(gpu, &child, &error) == BE_OK) {
        *gpu = found;
    } else {
        gpu->api = NULL;
        gpu->absence = be_textf("%s", error.message);
    }
    gpu->process_ns = be_since_ns(start_ns);
}

static be_status start_context(be_gpu *gpu, be_error *error) {
    const int64_t start_ns = be_now_ns();
    BE_TRY(BE_GPU(gpu, error, start_driver, &gpu->device_count));
    BE_TRY(BE_GPU(gpu, error, start_context, gpu->device));
    gpu->startup_ns = be_since_ns(start_ns);
    return BE_OK;
}

be_status be_gpu_start(be_gpu *gpu, unsigned streams, be_error *error) {
    if (!gpu->api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", gpu->absence.text);
    if (!gpu->started) {
        gpu->started = true;
        alarm((unsigned)gpu->timeout_s);
        const be_status status = start_context(gpu, error);
        alarm(0);
        BE_TRY(status);
    }
    for (; gpu->stream_count < streams; gpu->stream_count++) {
        BE_TRY(BE_GPU(gpu, error, stream_create, &gpu->streams[gpu->stream_count]));
        BE_TRY(BE_GPU(gpu, error, event_create, &gpu->events[gpu->stream_count], false));
    }
    return BE_OK;
}

void be_gpu_stop(be_gpu *gpu) {
    for (; gpu->stream_count; gpu->stream_count--) {
        gpu->api->stream_destroy(gpu->streams[gpu->stream_count - 1]);
        gpu->api->event_destroy(gpu->events[gpu->stream_count - 1]);
    }
}

be_status be_gpu_wait(const be_gpu *gpu, unsigned streams, be_error *error) {
    for (unsigned i = 0; i < streams; i++)
        BE_TRY(BE_GPU(gpu, error, stream_wait, gpu->streams[i]));
    return BE_OK;
}

be_status be_gpu_barrier(const be_gpu *gpu, unsigned streams, be_error *error) {
    if (streams < 2)
        return BE_OK;
    for (unsigned i = 1; i < streams; i++) {
        BE_TRY(BE_GPU(gpu, error, event_record, gpu->events[i], gpu->streams[i]));
        BE_TRY(BE_GPU(gpu, error, stream_follow, gpu->streams[0], gpu->events[i]));
    }
    BE_TRY(BE_GPU(gpu, error, event_record, gpu->events[0], gpu->streams[0]));
    for (unsigned i = 1; i < streams; i++)
        BE_TRY(BE_GPU(gpu, error, stream_follow, gpu->streams[i], gpu->events[0]));
    return BE_OK;
}
