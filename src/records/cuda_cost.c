#include "records/cuda_cost.h"

void be_share_cuda_cost(const be_results *results) {
    const be_study *startup = be_results_find(results, "startup");
    const be_measurement *total =
                             startup ? be_study_find(startup, BE_USUAL_START, BE_TOTAL_LAP) : NULL,
                         *teardown = startup
                                         ? be_study_find(startup, BE_USUAL_START, BE_TEARDOWN_LAP)
                                         : NULL;
    if (!total || !teardown)
        return;
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            for (size_t i = 0; i < pattern->count; i++) {
                double *ns = pattern->measurements[i].one_off.ns;
                if (ns[BE_PHASE_STARTUP] > 0) {
                    ns[BE_PHASE_TEARDOWN] = teardown->time.median;
                    ns[BE_PHASE_STARTUP] = total->time.median - teardown->time.median;
                }
            }
        }
    }
}
