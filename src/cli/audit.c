/* breakeven audit -- COMMAND... */
#include "audit/audit.h"

#include "audit/remedies.h"
#include "cli/command.h"
#include "cli/program.h"

static const double usual_budget_ns = 20e9, trying_budget_ns = 45e9;

/* Free program->space in any case. */
static be_status plan(const cli_options *options, be_program *program, be_error *error) {
    *program = (be_program){.words = options->program};
    if (options->operand_count || !options->program || !*options->program)
        return BE_FAIL(error, BE_INVALID,
                       "name a command after --, as in 'breakeven audit -- ./app'");
    cli_plan_runs(options, program);
    program->space = be_audit_space();
    return program->space ? BE_OK : BE_NO_MEMORY(error);
}

static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    be_program program;
    be_status status = plan(options, &program, error);
    cli_take_input(options, &program);
    if (status == BE_OK)
        status = be_audit_program(bench, &program, options->tries, error);
    json_decref(program.space);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    const cli_study study = {.name = BE_AUDIT_KIND,
                             .kind = BE_AUDIT_KIND,
                             .budget_ns = options->budget_ns > 0 ? options->budget_ns
                                          : options->tries       ? trying_budget_ns
                                                                 : usual_budget_ns};
    be_program program;
    be_status status = plan(options, &program, error);
    if (status == BE_OK)
        status = cli_run_program(options, &program, study, NULL, error);
    json_decref(program.space);
    return status;
}

const cli_command cli_audit = {
    .name = "audit",
    .operands = "-- COMMAND...",
    .summary = "find where a program loses its time to threads and CUDA, and what would help",
    .bit = CLI_AUDIT,
    .most_operands = SIZE_MAX,
    .run = run,
    .measure = measure,
};
