/* breakeven tune -- COMMAND... */
#include "cli/command.h"
#include "cli/program.h"
#include "subjects/command/tune.h"
#include "subjects/command/where.h"

static const double usual_budget_ns = 20e9, quick_budget_ns = 5e9;

static be_status check_options(const cli_options *options, be_error *error) {
    if (!*options->program)
        return BE_FAIL(error, BE_INVALID, "name a command after --");
    if (options->operand_count || options->check || options->profile || options->input ||
        options->setting_count || options->column || options->callers.count ||
        options->fail_above > 0 || !be_pattern_is_loop(options->pattern))
        return BE_FAIL(error, BE_INVALID,
                       "a command takes no workload, and none of --check, --fail-above, --profile, "
                       "--input, --column, --param, --callers, --gap and --cache");
    return BE_OK;
}

/* Free program->space in any case. */
static be_status plan(const cli_options *options, be_program *program, be_error *error) {
    *program = (be_program){.words = options->program};
    BE_TRY(check_options(options, error));
    BE_TRY(cli_plan_program(options, program, error));
    program->stops_laggards = options->timeout_ns == 0 && options->knob_count && !options->metric &&
                              !options->same_output;
    BE_TRY(be_check_placeholders(program, error));
    if (program->sizes.count)
        BE_TRY(be_check_size_is_used(program, program->size_name, error));
    return be_check_conditions(program, error);
}

be_status cli_measure_program(const cli_options *options, be_bench *bench, be_error *error) {
    be_program program;
    be_status status = plan(options, &program, error);
    cli_take_input(options, &program);
    if (status == BE_OK)
        status = be_tune_program(bench, &program, error);
    json_decref(program.space);
    return status;
}

be_status cli_tune_program(const cli_options *options, be_error *error) {
    const cli_study study = {.name = "command",
                             .kind = BE_PROGRAM_KIND,
                             .budget_ns = options->budget_ns > 0 ? options->budget_ns
                                          : options->quick       ? quick_budget_ns
                                                                 : usual_budget_ns};
    be_program program;
    be_status status = plan(options, &program, error);
    if (status == BE_OK)
        status = cli_run_program(options, &program, study, NULL, error);
    json_decref(program.space);
    return status;
}
