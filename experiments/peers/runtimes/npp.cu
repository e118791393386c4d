/* NPP's Canny, on rows that are aligned as it likes them. Its rules are not OpenCV's, so its answer
 * cannot be checked against the reference. */
#include "try.cuh"

#include <nppi_filtering_functions.h>

static Npp8u *picture, *edges, *scratch;
static size_t pitch;
static NppiSize size;
static NppStreamContext context;

static const char *start(const be_peer_call *call) {
    if (const char *trouble = start_stream(call))
        return trouble;
    const be_job *job = call->job;
    size = {int(job->size / job->units), int(job->units)};
    cudaDeviceProp properties;
    TRY(cudaGetDeviceProperties(&properties, call->device));
    context.hStream = stream;
    context.nCudaDeviceId = call->device;
    context.nMultiProcessorCount = properties.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = properties.maxThreadsPerBlock;
    context.nSharedMemPerBlock = properties.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = properties.major;
    context.nCudaDevAttrComputeCapabilityMinor = properties.minor;
    context.nStreamFlags = cudaStreamNonBlocking;
    int scratch_bytes = 0;
    if (nppiFilterCannyBorderGetBufferSize(size, &scratch_bytes) != NPP_SUCCESS)
        return "NPP refuses the picture's size";
    TRY(cudaMalloc(&scratch, size_t(scratch_bytes)));
    TRY(cudaMallocPitch(&picture, &pitch, size.width, size.height));
    TRY(cudaMallocPitch(&edges, &pitch, size.width, size.height));
    TRY(cudaMemcpy2DAsync(picture, pitch, job->buffers[0], size.width, size.width, size.height,
                          cudaMemcpyHostToDevice, stream));
    return nullptr;
}

static const char *find_edges(const be_peer_call *call) {
    const NppStatus status = nppiFilterCannyBorder_8u_C1R_Ctx(
        picture, int(pitch), size, NppiPoint{0, 0}, edges, int(pitch), size, NPP_FILTER_SOBEL,
        NPP_MASK_SIZE_3_X_3, Npp16s(call->job->params[0]), Npp16s(call->job->params[1]), nppiNormL1,
        NPP_BORDER_REPLICATE, scratch, context);
    TRY(cudaStreamSynchronize(stream));
    return status == NPP_SUCCESS ? nullptr : "nppiFilterCannyBorder failed";
}

BE_PEER(canny) = {start, find_edges};
