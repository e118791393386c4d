#include "gpu/gpu.h"

#include "base/child.h"
#include "base/clock.h"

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

void be_gpu_probe(be_gpu *gpu, const be_gpu_api *api, int device) {
    *gpu = (be_gpu){.api = api, .device = device};
    if (!api) {
        gpu->absence = be_textf("built without CUDA");
        return;
    }
    be_child child = {.body = try_launch,
                      .context = gpu,
                      .reply = gpu,
                      .reply_bytes = sizeof *gpu,
                      .timeout_s = BE_GPU_TIMEOUT_S};
    be_error error;
    const int64_t start_ns = be_now_ns();
    if (be_child_run(&child, &error) != BE_OK) {
        gpu->api = NULL;
        gpu->absence = be_textf("%s%s", child.died ? "CUDA start-up " : "", error.message);
    }
    gpu->process_ns = be_since_ns(start_ns);
}

be_status be_gpu_start(be_gpu *gpu, unsigned streams, be_error *error) {
    if (!gpu->api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", gpu->absence.text);
    if (!gpu->started) {
        gpu->started = true;
        const int64_t start_ns = be_now_ns();
        BE_TRY(BE_GPU(gpu, error, start_driver, &gpu->device_count));
        BE_TRY(BE_GPU(gpu, error, start_context, gpu->device));
        gpu->startup_ns = be_since_ns(start_ns);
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
