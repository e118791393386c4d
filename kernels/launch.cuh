/* What the kernels' launches share. */
#ifndef BE_KERNELS_LAUNCH_CUH
#define BE_KERNELS_LAUNCH_CUH

#include <breakeven/workload.h>

constexpr unsigned all_lanes = 0xffffffffU;

inline cudaStream_t stream_of(const be_range *range) {
    return static_cast<cudaStream_t>(range->stream);
}

template <typename T> T *buffer_of(const be_range *range, unsigned index) {
    return static_cast<T *>(range->buffers[index]);
}

/* A grid may have 2^31 blocks, which is room for any count that fits in a GPU's memory. */
inline unsigned blocks_for(uint64_t count, unsigned per_block) {
    return static_cast<unsigned>((count + per_block - 1) / per_block);
}

#endif
