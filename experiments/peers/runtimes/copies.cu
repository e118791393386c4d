/* The GPU's floors: the bus, and its own memory. */
#include "try.cuh"

static char *device;
static cudaStream_t return_stream;

static size_t bytes_with_role(const be_job *job, be_role role) {
    size_t bytes = 0;
    for (const be_buffer &buffer : job->layout)
        bytes += buffer.role == role ? job->units * buffer.unit_bytes + buffer.extra_bytes : 0;
    return bytes;
}

static size_t moved_bytes(const be_job *job) {
    return bytes_with_role(job, BE_INPUT) + bytes_with_role(job, BE_OUTPUT);
}

static const char *start(const be_peer_call *call) {
    if (const char *trouble = start_stream(call))
        return trouble;
    TRY(cudaMalloc(&device, moved_bytes(call->job)));
    TRY(cudaMemsetAsync(device, 0x5a, moved_bytes(call->job), stream));
    return nullptr;
}

static const char *start_pinned(const be_peer_call *call) {
    if (const char *trouble = start(call))
        return trouble;
    TRY(cudaHostRegister(call->job->buffers[0], bytes_with_role(call->job, BE_INPUT), 0));
    return nullptr;
}

static const char *copy_in(const be_peer_call *call) {
    TRY(cudaMemcpyAsync(device, call->job->buffers[0], bytes_with_role(call->job, BE_INPUT),
                        cudaMemcpyHostToDevice, stream));
    TRY(cudaStreamSynchronize(stream));
    return nullptr;
}

/* For a job with one input and then one output, which lie in one allocation. */
static const char *start_both_ways(const be_peer_call *call) {
    if (const char *trouble = start(call))
        return trouble;
    char *input = static_cast<char *>(call->job->buffers[0]),
         *output = static_cast<char *>(call->job->buffers[1]);
    TRY(cudaHostRegister(input, output - input + bytes_with_role(call->job, BE_OUTPUT), 0));
    TRY(cudaStreamCreateWithFlags(&return_stream, cudaStreamNonBlocking));
    return nullptr;
}

static const char *copy_both_ways(const be_peer_call *call) {
    TRY(cudaMemcpyAsync(call->job->buffers[1], device + bytes_with_role(call->job, BE_INPUT),
                        bytes_with_role(call->job, BE_OUTPUT), cudaMemcpyDeviceToHost,
                        return_stream));
    if (const char *trouble = copy_in(call))
        return trouble;
    TRY(cudaStreamSynchronize(return_stream));
    return nullptr;
}

/* Reads and writes, together, as many bytes as the job does. */
static const char *copy_within(const be_peer_call *call) {
    const size_t half = moved_bytes(call->job) / 2 / 4096 * 4096;
    TRY(cudaMemcpyAsync(device + half, device, half, cudaMemcpyDeviceToDevice, stream));
    TRY(cudaStreamSynchronize(stream));
    return nullptr;
}

/* All that the host's memory gives: every CPU reads the front of the floats while the bus takes the
 * rest. The cut moves to give the slower side less, in steps that grow until it turns round. */
extern "C" const be_peer read_in_blocks;
static be_job front;
static be_peer_call readers;

static const char *read_and_copy(const be_peer_call *call) {
    static uint64_t step;
    static bool copied_before;
    const uint64_t size = call->job->size;
    TRY(cudaMemcpyAsync(device, static_cast<float *>(front.buffers[0]) + front.size,
                        (size - front.size) * sizeof(float), cudaMemcpyHostToDevice, stream));
    read_in_blocks.run(&readers);
    const bool copied = cudaStreamQuery(stream) == cudaSuccess;
    TRY(cudaStreamSynchronize(stream));
    step = copied == copied_before ? min(step + size / 1000, size / 16) : step / 2;
    copied_before = copied;
    front.size = copied ? max(front.size, step) - step : min(front.size + step, size);
    return nullptr;
}

static const char *start_reading_and_copying(const be_peer_call *call) {
    front = *call->job, front.size /= 2;
    readers = *call, readers.job = &front;
    const char *trouble = start_pinned(call);
    trouble = trouble ? trouble : read_in_blocks.open(&readers);
    for (int i = 0; !trouble && i < 50; i++)
        trouble = read_and_copy(call);
    return trouble;
}

BE_PEER(memory_bandwidth) = {start_reading_and_copying, read_and_copy};
BE_PEER(pinned_copy) = {start_pinned, copy_in};
BE_PEER(two_way_copy) = {start_both_ways, copy_both_ways};
BE_PEER(device_copy) = {start, copy_within};
