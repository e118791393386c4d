/* No work at all, so that whatever is measured is overhead. */
#include "kernels/variant.h"
#include "kernels/workloads.h"
#include "runtime/gpu/kernels.h"

static void do_nothing(const be_range *range) {
    (void)range;
}

#ifdef BE_CUDA
static int launch_nothing(const be_range *range) {
    return be_launch_empty(range->stream);
}
#endif

const be_workload be_workload_empty = {
    BE_WORKLOAD_HEADER,    .name = "empty",     .summary = "no work: pure overhead",
    .default_size = 1000,  .range = do_nothing, .enqueue = BE_IF_CUDA(launch_nothing),
    .same_launches = true, .grain = UINT64_MAX,
};
