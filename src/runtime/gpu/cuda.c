/* The table of GPU calls, over the CUDA runtime. */
#include "runtime/gpu/api.h"
#include "runtime/gpu/kernels.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

_Static_assert((int)cudaErrorMemoryAllocation == BE_CUDA_NO_MEMORY, "api.h repeats this code");

static be_text explain(int code) {
    (void)cudaGetLastError();
    int driver = 0;
    switch (code) {
    case cudaErrorInsufficientDriver:
        /* A missing driver and an old one share this code; only the version tells them apart. */
        if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
            return be_textf("no NVIDIA driver is installed");
        return be_textf("the driver supports CUDA %d.%d, but this build needs %d; update the "
                        "driver or build with an older toolkit",
                        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
        return be_textf("this build has no code for the GPU (CUDA error %d); rebuild on this "
                        "machine, or set CUDA_ARCH",
                        code);
    default:
        return be_textf("%s (CUDA error %d)", cudaGetErrorString((cudaError_t)code), code);
    }
}

static int start_driver(int *device_count) {
    *device_count = 0;
    return (int)cudaGetDeviceCount(device_count);
}

static int set_waiting(be_gpu_waiting how) {
    static const unsigned flags[] = {[BE_GPU_SPIN] = cudaDeviceScheduleSpin,
                                     [BE_GPU_YIELD] = cudaDeviceScheduleYield,
                                     [BE_GPU_BLOCK] = cudaDeviceScheduleBlockingSync};
    return (int)cudaSetDeviceFlags(flags[how]);
}

/* Only the driver's management library knows these two. Without it they stay unknown. */
static void ask_nvml(const char *bus_id, be_gpu_info *info) {
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW), *handle;
    if (!nvml)
        return;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2"), (*stop)(void) = dlsym(nvml, "nvmlShutdown");
    int (*release_of)(char *, unsigned) = dlsym(nvml, "nvmlSystemGetDriverVersion");
    int (*find)(const char *, void **) = dlsym(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    int (*persistence_of)(void *, int *) = dlsym(nvml, "nvmlDeviceGetPersistenceMode");
    if (!start || !stop || !release_of || !find || !persistence_of || start() != 0)
        return;
    int persistent;
    release_of(info->driver_release, sizeof info->driver_release);
    if (find(bus_id, &handle) == 0 && persistence_of(handle, &persistent) == 0)
        info->persistence = persistent ? "on" : "off";
    stop();
}

static int describe(int device, be_gpu_info *info) {
    struct cudaDeviceProp properties;
    size_t free_bytes = 0, total_bytes = 0;
    cudaError_t code = cudaGetDeviceProperties(&properties, device);
    if (code == cudaSuccess)
        code = cudaMemGetInfo(&free_bytes, &total_bytes);
    if (code != cudaSuccess)
        return (int)code;
    *info = (be_gpu_info){.name = be_textf("%s", properties.name),
                          .memory_bytes = total_bytes,
                          .free_bytes = free_bytes,
                          .capability = properties.major * 10 + properties.minor,
                          .multiprocessors = properties.multiProcessorCount,
                          .copy_engines = properties.asyncEngineCount,
                          .runtime_version = CUDART_VERSION};
    ask_nvml(be_textf("%08x:%02x:%02x.0", properties.pciDomainID, properties.pciBusID,
                      properties.pciDeviceID)
                 .text,
             info);
    return (int)cudaDriverGetVersion(&info->driver_version);
}

static bool reaches(const void *memory) {
    struct cudaPointerAttributes found;
    return cudaPointerGetAttributes(&found, memory) == cudaSuccess &&
           found.type != cudaMemoryTypeUnregistered && found.devicePointer == memory;
}

static int event_query(void *event, bool *reached) {
    const cudaError_t code = cudaEventQuery(event);
    *reached = code == cudaSuccess;
    return code == cudaErrorNotReady ? 0 : (int)code;
}

static int event_elapsed(void *start, void *stop, double *ns) {
    float ms = 0;
    cudaError_t code = cudaEventSynchronize(stop);
    if (code == cudaSuccess)
        code = cudaEventElapsedTime(&ms, start, stop);
    *ns = (double)ms * 1e6;
    return (int)code;
}

static int graph_end(void *stream, void **graph) {
    cudaGraph_t captured;
    cudaError_t code = cudaStreamEndCapture(stream, &captured);
    if (code != cudaSuccess)
        return (int)code;
    code = cudaGraphInstantiate((cudaGraphExec_t *)graph, captured, 0);
    cudaGraphDestroy(captured);
    return (int)code;
}

/* Those that are one call of CUDA's. */
#define CALL(signature, call)                                                                      \
    static int signature {                                                                         \
        return (int)(call);                                                                        \
    }

CALL(start_context(int device), (device < 0 ? cudaFree(NULL) : cudaSetDevice(device)))
CALL(current_device(int *device), cudaGetDevice(device))
CALL(allocate(void **device, size_t bytes), cudaMalloc(device, bytes))
CALL(release(void *device), cudaFree(device))
CALL(allocate_host(void **host, size_t bytes), cudaHostAlloc(host, bytes, cudaHostAllocMapped))
CALL(release_host(void *host), cudaFreeHost(host))
CALL(lock(void *host, size_t bytes), cudaHostRegister(host, bytes, cudaHostRegisterMapped))
CALL(unlock(void *host), cudaHostUnregister(host))
CALL(copy_in(void *device, const void *host, size_t bytes, void *stream),
     cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream))
CALL(copy_out(void *host, const void *device, size_t bytes, void *stream),
     cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream))
CALL(fill(void *device, int byte, size_t bytes, void *stream),
     cudaMemsetAsync(device, byte, bytes, stream))
CALL(stream_create(void **stream),
     cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking))
CALL(stream_destroy(void *stream), cudaStreamDestroy(stream))
CALL(stream_wait(void *stream), cudaStreamSynchronize(stream))
CALL(stream_follow(void *stream, void *event), cudaStreamWaitEvent(stream, event, 0))
CALL(event_create(void **event, be_event_kind kind),
     cudaEventCreateWithFlags((cudaEvent_t *)event,
                              kind == BE_EVENT_TIMED
                                  ? cudaEventDefault
                                  : cudaEventDisableTiming |
                                        (kind == BE_EVENT_SLEEPING ? cudaEventBlockingSync : 0)))
CALL(event_destroy(void *event), cudaEventDestroy(event))
CALL(event_record(void *event, void *stream), cudaEventRecord(event, stream))
CALL(event_wait(void *event), cudaEventSynchronize(event))
CALL(graph_begin(void *stream), cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal))
CALL(graph_launch(void *graph, void *stream), cudaGraphLaunch(graph, stream))
CALL(graph_destroy(void *graph), cudaGraphExecDestroy(graph))

const be_gpu_api *be_gpu_calls(void) {
    static const be_gpu_api api = {
        .explain = explain,
        .start_driver = start_driver,
        .start_context = start_context,
        .current_device = current_device,
        .set_waiting = set_waiting,
        .describe = describe,
        .allocate = allocate,
        .release = release,
        .allocate_host = allocate_host,
        .release_host = release_host,
        .lock = lock,
        .unlock = unlock,
        .reaches = reaches,
        .copy_in = copy_in,
        .copy_out = copy_out,
        .fill = fill,
        .launch_empty = be_launch_empty,
        .launch_copy = be_launch_copy,
        .launch_signal = be_launch_signal,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_wait = stream_wait,
        .stream_follow = stream_follow,
        .event_create = event_create,
        .event_destroy = event_destroy,
        .event_record = event_record,
        .event_wait = event_wait,
        .event_query = event_query,
        .event_elapsed = event_elapsed,
        .graph_begin = graph_begin,
        .graph_end = graph_end,
        .graph_launch = graph_launch,
        .graph_destroy = graph_destroy,
    };
    return &api;
}
