#include "subjects/workload/sweep.h"
#include "cli/callers.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "cli/study.h"
#include "cli/subject.h"

static const double usual_budget_ns = 30e9;

static be_status plan(const cli_options *options, const be_problem *problem,
                      const be_machine *machine, be_sweep *sweep, be_error *error) {
    /* Sizes that were asked for by name outrank a budget that was not. */
    *sweep = (be_sweep){.problem = problem,
                        .sizes = options->sizes,
                        .own_sizes = !options->sizes.count,
                        .every_size = options->sizes.count && options->budget_ns == 0};
    if (!sweep->sizes.count)
        be_list_add_range(&sweep->sizes, 1, be_problem_largest(problem), BE_STEPS_SIZES);
    return be_configs_list(machine, problem, &options->selection, &sweep->configs, error);
}

static be_status measure_subject(const cli_options *options, const cli_subject *subject,
                                 be_bench *bench, be_error *error) {
    be_sweep sweep;
    BE_TRY(plan(options, &subject->problem, &bench->rig->machine, &sweep, error));
    return be_sweep_run(bench, &sweep, error);
}

static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    return cli_measure_subject(options, bench, measure_subject, error);
}

static bool wants_gpu(const be_selection *selection) {
    for (size_t i = 0; i < selection->executor_count; i++)
        if (selection->executors[i]->traits & BE_NEEDS_GPU || selection->executors[i]->pick)
            return true;
    return selection->executor_count == 0;
}

static be_status sweep_in(cli_session *session, const cli_options *options,
                          const be_problem *problem, be_error *error) {
    const be_results *results = &session->journal.results;
    const size_t counts = BE_MAX(1, options->callers.count);
    BE_TRY(plan(options, problem, &session->rig.machine, &(be_sweep){0}, error));
    cli_study study = {.kind = BE_SWEEP_KIND,
                       .command = session->command,
                       .items = problem->workload.items,
                       .share = 1 / (double)counts,
                       .subject = options->operands[0]};
    session->progress.alike = true;
    for (size_t i = 0; i < counts; i++) {
        const be_text name = cli_name_with_callers(options, problem->workload.name, i);
        study.name = name.text;
        study.budget_ns = cli_progress_budget_ns(&session->progress, study.share);
        study.callers = (unsigned)options->callers.values[i];
        BE_TRY(cli_study_run(session, &study, error));
    }
    json_t *bests = json_array();
    size_t measurements = 0;
    BE_EACH_STUDY(swept, results) {
        measurements += swept->count;
        if (counts > 1)
            be_bests_of_study(swept, bests);
    }
    BE_TRY(cli_note_callers(session, problem, bests, error));
    BE_TRY(be_journal_finish(&session->journal, error));
    const cli_publication how = {.folder = options->out, .json = options->json, .one_study = true};
    BE_TRY(cli_publish(&session->journal.results, &how, error));
    if (measurements == 0)
        return BE_FAIL(error, BE_FAILED, "no size could be measured");
    return BE_OK;
}

static be_status sweep_subject(const cli_options *options, const cli_subject *subject,
                               be_error *error) {
    const double budget_ns = options->budget_ns > 0 ? options->budget_ns : usual_budget_ns;
    cli_session session;
    BE_TRY(cli_session_open(&session, options, subject->input.source, options->out,
                            wants_gpu(&options->selection), budget_ns, error));

    const be_status status = sweep_in(&session, options, &subject->problem, error);
    cli_session_close(&session);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    return cli_with_subject(options, sweep_subject, error);
}

const cli_command cli_sweep = {
    .name = "sweep",
    .operands = "WORKLOAD",
    .summary =
        "time serial code, threads and the GPU at many sizes, and find the break-even points",
    .bit = CLI_SWEEP,
    .least_operands = 1,
    .most_operands = 1,
    .takes_plugins = true,
    .run = run,
    .measure = measure,
};
