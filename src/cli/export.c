#include "cli/command.h"
#include "cli/subject.h"
#include "kernels/workloads.h"
#include "report/export/c_header.h"
#include "report/export/exports.h"

#include "runtime/profile/parameters.h"

#include <unistd.h>

enum { CSV, GBENCH, C_HEADER, PYTHON };

/* Each workload takes those of the --params that it has. A plug-in's entry says which those are. */
static be_status choose(const cli_options *options, const cli_profile *profile, bool *taken,
                        const be_tuning **tuning, be_error *error) {
    const be_key *known = &(*tuning)->key;
    const be_workload *workload = be_workload_find(known->workload);
    cli_options own = *options;
    be_problem problem;
    if (workload)
        BE_TRY(cli_loose_problem(options, workload, NULL, taken, &problem, error));
    own.setting_count = 0;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (be_parameters_have(known->presets.text, options->settings[i]) ||
            be_parameters_have(known->parameters.text, options->settings[i])) {
            own.settings[own.setting_count++] = options->settings[i];
            taken[i] = true;
        }
    }
    const be_key wanted = cli_key(&own, profile, workload ? &problem : NULL, known->workload);
    *tuning = be_profile_nearest(profile->loaded, &wanted);
    json_t *warnings = json_array();
    cli_profile_warnings(*tuning, &wanted, cli_unasked(options), warnings);
    cli_warn(warnings);
    json_decref(warnings);
    return BE_OK;
}

static be_status write_header(const cli_options *options, const cli_profile *profile,
                              be_error *error) {
    const be_tuning *tunings[BE_MOST_ENTRIES];
    bool taken[CLI_MAX_SETTINGS] = {false};
    for (size_t i = 0; i < profile->loaded->workload_count; i++) {
        tunings[i] = &profile->loaded->tunings[i];
        BE_TRY(choose(options, profile, taken, &tunings[i], error));
    }
    BE_TRY(cli_check_taken(options, taken, error));
    return be_write_c_header(tunings, profile->loaded->workload_count, stdout, error);
}

static be_status export_profile(cli_options options, be_error *error) {
    options.profile = options.operand_count ? options.operands[0] : NULL;
    cli_profile profile;
    be_status status = cli_profile_open(&options, &profile, error);
    if (status == BE_OK && !profile.loaded) {
        be_error_prefix(error, "'breakeven tune' makes a profile, and there is none");
        return BE_FAILED;
    }
    if (status == BE_OK)
        status = write_header(&options, &profile, error);
    be_profile_free(profile.loaded);
    return status;
}

static be_status export_results(const cli_options *options, const be_results *results,
                                unsigned format, be_error *error) {
    size_t measurements = 0;
    for (size_t i = 0; i < results->count; i++)
        measurements += results->studies[i].count;
    if (measurements == 0)
        return BE_FAIL(
            error, BE_FAILED,
            "%s holds no measurements; a tuning is exported from its profile, with --format c",
            options->operands[0]);
    const be_study *first = results->studies;
    if (format >= C_HEADER && strcmp(first->kind, BE_BETWEEN_KIND) != 0)
        return BE_FAIL(error, BE_INVALID,
                       "--format %s needs %sthe results of 'between', and '%s' is a results folder "
                       "of another kind",
                       options->format, format == PYTHON ? "" : "a profile or ",
                       options->operands[0]);
    if (!be_results_complete(results))
        cli_say("warning: these results are incomplete");
    if (format >= C_HEADER)
        return (format == PYTHON ? be_write_rule_python : be_write_rule_c)(results, first, stdout,
                                                                           error);
    if (format == GBENCH)
        return be_write_gbench(results, stdout, error);
    be_write_csv(results, options->samples, stdout);
    return BE_OK;
}

static be_status run(const cli_options *options, be_error *error) {
    unsigned format;
    if (be_parse_word(options->format ? options->format : "",
                      (const char *const[]){"csv", "gbench", "c", "python"}, 4, &format,
                      error) != BE_OK)
        return BE_FAIL(error, BE_INVALID,
                       "--format: name csv or gbench for results, c for a profile, or c or python "
                       "for the results of 'between'");
    if (options->samples && format != CSV)
        return BE_FAIL(error, BE_INVALID, "--samples is for --format csv");
    if (format == C_HEADER &&
        (!options->operand_count ||
         access(be_pathf("%s/" BE_RESULTS_FILE, options->operands[0]).text, F_OK) != 0))
        return export_profile(*options, error);
    if (options->cache_given || options->setting_count || options->device ||
        options->callers.count || options->pattern.gap_ns > 0)
        return BE_FAIL(error, BE_INVALID,
                       "--cache, --gap, --callers, --param and --device choose a profile's "
                       "entries, for --format c");
    if (!options->operand_count)
        return BE_FAIL(error, BE_INVALID, "--format %s needs a results folder", options->format);
    be_results results;
    be_status status = be_results_load(&results, options->operands[0], error);
    if (options->allow_noise)
        be_results_allow_noise(&results);
    if (status == BE_OK)
        status = export_results(options, &results, format, error);
    be_results_free(&results);
    return status;
}

const cli_command cli_export = {
    .name = "export",
    .operands = "[DIR|PROFILE]",
    .summary = "print results as CSV or Google Benchmark's JSON, or what was found as C or Python",
    .bit = CLI_EXPORT,
    .most_operands = 1,
    .run = run,
};
