#include "cli/profiles.h"

#include "cli/session.h"
#include "report/section.h"

be_status cli_profile_open(const cli_options *options, cli_profile *profile, be_error *error) {
    profile->loaded = NULL;
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    profile->machine = be_machine_key(&machine);
    profile->path = be_pathf("%s", options->profile ? options->profile : "");
    be_status status = options->profile ? BE_OK : be_profile_path(&machine, &profile->path, error);
    be_machine_free(&machine);
    if (status == BE_OK)
        status = be_profile_load(profile->path.text, &profile->loaded, error);
    return status == BE_UNAVAILABLE ? BE_OK : status;
}

const be_tuning *cli_profile_find(const cli_profile *profile, const char *workload) {
    return profile->loaded ? be_profile_find(profile->loaded, workload) : NULL;
}

be_status cli_profile_missing(const cli_options *options, const char *operand, be_error *error) {
    const char *named = options->profile;
    return BE_FAIL(error, BE_FAILED, "%s has not been tuned %s%s. Run: breakeven tune %s%s%s",
                   operand, named ? "in " : "for this machine and allocation", named ? named : "",
                   cli_shell_word(operand).text, named ? " --profile " : "",
                   named ? cli_shell_word(named).text : "");
}

void cli_profile_doubts(const cli_profile *profile, const be_tuning *tuning,
                        const be_problem *problem, be_pattern pattern, json_t *doubts) {
    if (strcmp(tuning->machine.text, profile->machine.text) != 0)
        be_row(doubts, "the profile is from another machine or allocation (%s); this is %s",
               tuning->machine.text, profile->machine.text);
    if (problem && strcmp(tuning->parameters.text, be_problem_parameters(problem).text) != 0)
        be_row(doubts, "%s was tuned with other parameters: %s", tuning->workload,
               *tuning->parameters.text ? tuning->parameters.text : "the defaults");
    if ((problem || !be_pattern_is_loop(pattern)) &&
        !be_tuning_has_pattern(tuning, pattern.gap_ns, pattern.cold_cache))
        be_row(doubts, "%s was tuned for another call pattern: a gap of %s and a %s cache",
               tuning->workload, be_format_ns(tuning->gap_ns).text,
               tuning->cold_cache ? "cold" : "warm");
}

void cli_warn(const json_t *sentences) {
    const json_t *sentence;
    BE_JSON_EACH(sentence, sentences) {
        fprintf(stderr, "breakeven: warning: %s\n", json_string_value(sentence));
    }
}

be_text cli_extrapolation(const be_tuning *tuning) {
    return be_textf("this is extrapolated: %s was tuned %s", tuning->workload,
                    be_tuning_span(tuning).text);
}
