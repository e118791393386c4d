#include "subjects/command/same_output.h"

#include "stats/outputs.h"

be_status be_hold_to_first_output(be_runner *runner, const be_task *task, be_error *error) {
    const be_study *study = be_runner_study(runner);
    for (int first; (first = be_first_to_run(runner, 0, task->size)) >= 0;) {
        const be_measurement *own = be_first_output(study, task->size);
        const bool known = own && own->number == first;
        const be_measurement *other = known ? be_other_output(study, own) : NULL;
        if (known && be_output_varies(study, own))
            return BE_FAIL(error, BE_FAILED, BE_OUTPUT_VARIES, own->label);
        if (known && !other)
            return BE_OK;
        /* Before any is blamed, a second run shows that the first one's output is steady. */
        if (!known || (own->samples.count < 2 && own->race == task->race)) {
            runner->round += be_runs_a_visit(runner->program);
            BE_TRY(be_visit(runner, task, first, 0, error));
            continue;
        }
        const be_path why =
            be_pathf("its output differs from that of %s%s", own->label,
                     task->size ? be_textf(" at %llu", (unsigned long long)task->size).text : "");
        BE_TRY(be_disqualify(runner, other->number, why.text, error));
    }
    return BE_OK;
}
