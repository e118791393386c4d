/* The command line, parsed. One table gives the options, their checks and --help. */
#ifndef BE_CLI_OPTIONS_H
#define BE_CLI_OPTIONS_H

#include "cli/order.h"
#include "records/space.h"
#include "runtime/executor.h"
#include "subjects/workload/configs.h"

/* Bits, so that an option can list the commands that take it. */
enum {
    CLI_EXPERIMENTS = 1 << 0,
    CLI_SWEEP = 1 << 1,
    CLI_RUN = 1 << 2,
    CLI_REPORT = 1 << 3,
    CLI_MACHINE = 1 << 4,
    CLI_LIST = 1 << 5,
    CLI_TUNE = 1 << 6,
    CLI_ADVISE = 1 << 7,
    CLI_EXPORT = 1 << 8,
    CLI_COMPARE = 1 << 9,
    CLI_BETWEEN = 1 << 10,
    CLI_AUDIT = 1 << 11,
    CLI_GRADE = 1 << 12,
    CLI_TUNE_PROGRAM = 1 << 13 /* tune -- COMMAND. For an option, CLI_TUNE stands for workloads */
};

enum { CLI_MAX_SETTINGS = 32, CLI_MOST_COUNTS = 12, CLI_MOST_CONDITIONS = 32 };

typedef struct cli_options {
    unsigned command;
    int argc;
    char **argv; /* as typed, from the command's name on */
    size_t operand_count;
    char **operands;
    char **program; /* what follows -- for tune, between or audit, up to a NULL; else NULL */

    bool help, json, quick, no_gpu, size_given, isa_given, check, resident, seed_drawn, resume,
        allow_noise, samples, slides, in_full, cache_given, higher, regions, same_output, no_check,
        tries;
    uint64_t size, seed, device, calls;
    double tolerance; /* negative if none was given */
    double fail_above, timeout_ns, item_ns, item_bytes;
    be_pattern pattern;
    double budget_ns; /* 0: the command's default */
    be_isa isa;
    size_t size_count; /* of lists that `between` was given */
    be_text size_names[2];
    be_list sizes, second_sizes, callers, ok_statuses;
    be_selection selection;
    const char *out, *input, *output, *profile, *format, *python, *expect, *metric, *setup,
        *prepare, *cleanup, *standard_input, *column, *rubric;
    size_t knob_count;
    struct {
        const char *setting;
        bool env;
    } knobs[BE_MOST_KNOBS];
    size_t condition_count;
    const char *conditions[CLI_MOST_CONDITIONS + 1];
    size_t setting_count;
    const char *settings[CLI_MAX_SETTINGS + 1];
    const cli_order *order; /* NULL, unless this is one of a study's measuring processes */
    json_t *given;          /* the options that shape a measurement, as typed */
} cli_options;

/* argv[0] is the command's name. getopt reorders argv, so `typed` is a copy in the first order.
 * Free options->given in any case. */
be_status cli_parse(unsigned command, int argc, char **argv, char **typed, cli_options *options,
                    be_error *error);

void cli_print_options(unsigned command);

#endif
