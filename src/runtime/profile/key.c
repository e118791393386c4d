#include "runtime/profile/key.h"

#include "base/parse.h"
#include "runtime/profile/build.h"
#include "runtime/profile/parameters.h"

#include <stdlib.h>

/* Every MIG instance is device 0 to the process that it is given to. */
be_text be_device_key(int device) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    for (int skipped = 0; visible && skipped < device; skipped++)
        visible += strcspn(visible, ",") + (strchr(visible, ',') != NULL);
    return visible && strncmp(visible, "MIG-", 4) == 0
               ? be_textf("%.*s", (int)strcspn(visible, ","), visible)
               : be_textf("%d", device);
}

be_key be_key_of(const be_problem *problem, const be_machine *machine, int device,
                 be_pattern pattern) {
    return (be_key){.workload = problem->workload.name,
                    .machine = be_machine_key(machine),
                    .parameters = be_problem_parameters(problem),
                    .presets = be_parameter_presets(&problem->workload),
                    .build = be_build_of(be_plugin_file(&problem->workload)),
                    .device = be_device_key(device),
                    .pattern = pattern};
}
