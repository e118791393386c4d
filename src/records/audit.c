#include "records/audit.h"

const char *const be_activity_names[BE_ACTIVITIES] = {[BE_THREAD_CREATE] = "thread-create",
                                                      [BE_LOCK] = "lock",
                                                      [BE_WAIT] = "wait",
                                                      [BE_OPENMP] = "openmp",
                                                      [BE_PAGE_FAULTS] = "page-faults",
                                                      [BE_CUDA_START] = "cuda-start",
                                                      [BE_CUDA_ALLOC] = "cuda-alloc",
                                                      [BE_CUDA_LAUNCH] = "cuda-launch",
                                                      [BE_CUDA_SYNC] = "cuda-sync",
                                                      [BE_CUDA_COPY] = "cuda-copy",
                                                      [BE_THREAD_LIFE] = "thread",
                                                      [BE_THREAD_JOIN] = "join",
                                                      [BE_GPU_KERNEL] = "kernel",
                                                      [BE_GPU_COPY] = "copy"};

be_activity be_kind_of_cost(const json_t *cost) {
    be_activity kind = 0;
    while (kind < BE_COST_KINDS &&
           strcmp(be_activity_names[kind], be_json_string_at(cost, "kind")) != 0)
        kind++;
    return kind;
}

double be_weight_ns(const json_t *cost) {
    return be_json_number_at(cost, json_is_number(json_object_get(cost, "saving_ns")) ? "saving_ns"
                                                                                      : "ns");
}

double be_kind_ns(const json_t *audit, be_activity kind) {
    const json_t *cost;
    double ns = 0;
    BE_JSON_EACH(cost, json_object_get(audit, "costs")) {
        ns += be_kind_of_cost(cost) == kind ? be_json_number_at(cost, "ns") : 0;
    }
    return ns;
}

bool be_has_notable(const json_t *audit, be_activity kind) {
    return be_kind_ns(audit, kind) >= BE_NOTABLE_SHARE * be_json_number_at(audit, "wall_ns");
}

bool be_is_oversubscribed(const json_t *audit) {
    return be_json_number_at(audit, "running_threads") > 1.25 * be_json_number_at(audit, "cpus");
}
