#include "experiments/lab/lab.h"

#include "harness/process/gpu_probe.h"
#include "kernels/variant.h"

static be_status open_gpu(be_lab *lab, be_error *error) {
    be_gpu *gpu = &lab->bench->rig->gpu;
    if (!gpu->api)
        return be_bench_skip_gpu(lab->bench, error);
    BE_TRY(be_gpu_start_or_die(gpu, 1, error));
    lab->gpu = gpu;
    lab->kernels = BE_IF_CUDA(be_cuda_classics());
    lab->stream = gpu->streams[0];
    for (size_t i = 0; i < BE_COUNT(lab->events); i++)
        BE_TRY(BE_GPU(gpu, error, event_create, &lab->events[i], BE_EVENT_TIMED));
    return BE_GPU(gpu, error, allocate_host, (void **)&lab->notes, sizeof *lab->notes);
}

be_status be_with_lab(be_bench *bench, be_status (*body)(be_lab *lab, be_error *error),
                      be_error *error) {
    be_lab lab = {.bench = bench};
    be_status status = open_gpu(&lab, error);
    if (status == BE_OK)
        status = body(&lab, error);
    for (size_t i = 0; i < BE_COUNT(lab.events); i++)
        if (lab.events[i])
            lab.gpu->api->event_destroy(lab.events[i]);
    if (lab.notes)
        lab.gpu->api->release_host(lab.notes);
    return status;
}
