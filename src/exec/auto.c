/* Has no code of its own to run: a runner opens with the configuration that the profile picks. */
#include "base/parse.h"
#include "exec/executor.h"

be_status be_config_of_choice(const be_choice *choice, be_config *config, be_error *error) {
    const be_executor *executor = be_executor_find(choice->executor);
    be_memory memory;
    if (!executor || executor->resolve || executor->fresh ||
        (executor->streamed && choice->streams == 0) ||
        be_parse_choice(choice->memory, be_memory_names, BE_MEMORY_KINDS, &memory, error) != BE_OK)
        return BE_FAIL(error, BE_FAILED,
                       "the profile's choice of '%s' from '%s' memory cannot be run",
                       choice->executor, choice->memory);
    *config = be_config_trim((be_config){.executor = executor,
                                         .threads = choice->threads,
                                         .streams = choice->streams,
                                         .pin = choice->pin,
                                         .memory = memory,
                                         .chunk = choice->chunk});
    return BE_OK;
}

static be_status auto_resolve(const be_task *task, be_config *config, be_error *error) {
    if (!task->tuning)
        return BE_FAIL(error, BE_UNAVAILABLE, "no profile has %s; run 'breakeven tune' on it first",
                       task->workload->name);
    return be_config_of_choice(be_pick(task->tuning, task->job.size), config, error);
}

const be_executor be_executor_auto = {
    .name = "auto",
    .summary = "whatever a tuned profile picks for this size",
    .phrase = "the profile's pick",
    .colour = "#999999",
    .resolve = auto_resolve,
};
