#include "base/clock.h"
#include "experiments/overheads/rungs.h"
#include "harness/process/gpu_probe.h"

#include <stdlib.h>

be_status be_gpu_props_open(be_props *props, be_error *error) {
    be_gpu *gpu = &props->rig->gpu;
    BE_TRY(be_gpu_start_or_die(gpu, 1, error));
    BE_TRY(BE_GPU(gpu, error, allocate_host, &props->small_host, BE_SMALL_COPY_BYTES));
    BE_TRY(BE_GPU(gpu, error, allocate, &props->small_device, BE_SMALL_COPY_BYTES));
    BE_TRY(BE_GPU(gpu, error, launch_empty, gpu->streams[0]));
    BE_TRY(BE_GPU(gpu, error, graph_begin, gpu->streams[0]));
    BE_TRY(BE_GPU(gpu, error, launch_empty, gpu->streams[0]));
    BE_TRY(BE_GPU(gpu, error, graph_end, gpu->streams[0], &props->graph));
    props->block = malloc(BE_BLOCK_BYTES);
    if (!props->block)
        return BE_NO_MEMORY(error);
    memset(props->block, 1, BE_BLOCK_BYTES);
    return be_gpu_wait(gpu, 1, error);
}

void be_gpu_props_close(be_props *props) {
    const be_gpu_api *api = props->rig->gpu.api;
    if (props->graph)
        api->graph_destroy(props->graph);
    if (props->small_device)
        api->release(props->small_device);
    if (props->small_host)
        api->release_host(props->small_host);
    free(props->block);
}

static be_status launch(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_gpu *gpu = &((be_props *)self)->rig->gpu;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        BE_TRY(BE_GPU(gpu, error, launch_empty, gpu->streams[0]));
        *elapsed_ns += be_since_ns(start_ns);
        BE_TRY(be_gpu_wait(gpu, 1, error));
    }
    return BE_OK;
}

static be_status launch_graph(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    const be_props *props = self;
    const be_gpu *gpu = &props->rig->gpu;
    while (calls--) {
        BE_TRY(BE_GPU(gpu, error, graph_launch, props->graph, gpu->streams[0]));
        BE_TRY(be_gpu_wait(gpu, 1, error));
    }
    return BE_OK;
}

static be_status copy(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    const be_props *props = self;
    const be_gpu *gpu = &props->rig->gpu;
    while (calls--) {
        BE_TRY(BE_GPU(gpu, error, copy_in, props->small_device, props->small_host,
                      BE_SMALL_COPY_BYTES, gpu->streams[0]));
        BE_TRY(be_gpu_wait(gpu, 1, error));
    }
    return BE_OK;
}

static be_status allocate(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_gpu *gpu = &((be_props *)self)->rig->gpu;
    while (calls--) {
        void *memory;
        const int64_t start_ns = be_now_ns();
        BE_TRY(BE_GPU(gpu, error, allocate, &memory, BE_BLOCK_BYTES));
        *elapsed_ns += be_since_ns(start_ns);
        BE_TRY(BE_GPU(gpu, error, release, memory));
    }
    return BE_OK;
}

static be_status lock(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_props *props = self;
    const be_gpu *gpu = &props->rig->gpu;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        BE_TRY(BE_GPU(gpu, error, lock, props->block, BE_BLOCK_BYTES));
        *elapsed_ns += be_since_ns(start_ns);
        BE_TRY(BE_GPU(gpu, error, unlock, props->block));
    }
    return BE_OK;
}

const be_rung be_gpu_rungs[] = {
    {"launch a kernel", &be_executor_gpu_resident, {.run = launch, .self_timed = true}},
    {"launch a kernel and wait", &be_executor_gpu_resident, {.run = launch}},
    {"launch a graph and wait", &be_executor_gpu_resident, {.run = launch_graph}},
    {"copy 4 KiB to the GPU", &be_executor_gpu, {.run = copy}},
    {"cudaMalloc 64 MiB", &be_executor_gpu, {.run = allocate, .self_timed = true}},
    {"pin 64 MiB from malloc", &be_executor_gpu, {.run = lock, .self_timed = true}},
    {NULL, 0, {0}},
};
