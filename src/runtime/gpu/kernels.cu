extern "C" {
#include "runtime/gpu/kernels.h"
}

#include <cstdint>

static __global__ void nothing() {
}

int be_launch_empty(void *stream) {
    nothing<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>();
    return cudaGetLastError();
}

constexpr unsigned copy_threads = 256;

/* A thread for each 16 bytes, or for each byte of the ragged ends. */
static __global__ void copy(char *to, const char *from, size_t head, size_t quads, size_t tail) {
    const size_t thread = size_t{blockIdx.x} * copy_threads + threadIdx.x;
    if (thread < quads)
        reinterpret_cast<uint4 *>(to + head)[thread] =
            reinterpret_cast<const uint4 *>(from + head)[thread];
    else if (thread - quads < head)
        to[thread - quads] = from[thread - quads];
    else if (thread - quads - head < tail)
        to[thread + 15 * quads] = from[thread + 15 * quads];
}

int be_launch_copy(void *to, const void *from, size_t bytes, void *stream) {
    const size_t head = -reinterpret_cast<uintptr_t>(to) % 16;
    const bool in_step = head == -reinterpret_cast<uintptr_t>(from) % 16 && head <= bytes;
    const size_t quads = in_step ? (bytes - head) / 16 : 0, ends = bytes - 16 * quads;
    copy<<<static_cast<unsigned>((quads + ends) / copy_threads + 1), copy_threads, 0,
           static_cast<cudaStream_t>(stream)>>>(static_cast<char *>(to),
                                                static_cast<const char *>(from), in_step ? head : 0,
                                                quads, in_step ? ends - head : ends);
    return cudaGetLastError();
}

static __global__ void clear(volatile uint64_t *word) {
    __threadfence_system();
    *word = 0;
}

int be_launch_signal(void *word, void *stream) {
    clear<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(static_cast<uint64_t *>(word));
    return cudaGetLastError();
}
