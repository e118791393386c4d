#include "harness/process/gpu_probe.h"

#include "base/clock.h"

#include <unistd.h>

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
        return be_gpu_absent(gpu, error);
    child->timeout_ns = gpu->timeout_s ? child->timeout_ns + 1e9 * gpu->timeout_s : 0;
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
    *gpu = (be_gpu){.api = api, .device = device, .timeout_s = timeout_s};
    be_gpu found;
    be_child child = {
        .body = try_launch, .context = gpu, .reply = &found, .reply_bytes = sizeof found};
    be_error error;
    const int64_t start_ns = be_now_ns();
    if (be_gpu_fresh(gpu, &child, &error) == BE_OK) {
        *gpu = found;
        gpu->teardown_ns = child.exit_ns;
    } else {
        gpu->api = NULL;
        gpu->absence = be_textf("%s", error.message);
    }
    gpu->process_ns = be_since_ns(start_ns);
}

be_status be_gpu_start_or_die(be_gpu *gpu, unsigned streams, be_error *error) {
    gpu->touched = true;
    alarm((unsigned)gpu->timeout_s);
    const be_status status = be_gpu_start(gpu, streams, error);
    alarm(0);
    return status;
}
