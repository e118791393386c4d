#include "experiments/lab/balance.h"

#include "kernels/polynomial/polynomial.h"
#include "kernels/workloads.h"
#include "subjects/workload/solo.h"

#include <math.h>

static be_status copy_over_kernel(be_plan *plan, double *ratio, be_error *error) {
    double ratios[5];

    for (size_t i = 0; i < BE_COUNT(ratios); i++) {
        be_phases phases = {0};
        BE_TRY(be_drive_phases(plan, &phases, error));
        ratios[i] = (phases.ns[BE_PHASE_COPY_IN] + phases.ns[BE_PHASE_COPY_OUT]) / 2 /
                    phases.ns[BE_PHASE_KERNEL];
    }
    *ratio = be_median(ratios, BE_COUNT(ratios)).median;
    return BE_OK;
}

be_status be_balanced_polynomial(be_bench *bench, uint64_t size, be_problem *problem,
                                 be_error *error) {
    *problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    double *degree = &problem->params[BE_POLYNOMIAL_DEGREE], ratio = 1;
    *degree = 2048; /* high enough that the kernel's time is in proportion to it */
    be_solo solo;
    be_status status = be_solo_open(&solo, bench->rig, problem, size,
                                    BE_CONFIG(&be_executor_gpu, .streams = 1), error);
    if (status == BE_OK)
        status = copy_over_kernel(&solo.plan, &ratio, error);
    be_solo_close(&solo);
    *degree =
        fmin(fmax(round(*degree * ratio), 1), problem->workload.params[BE_POLYNOMIAL_DEGREE].max);
    return status;
}
