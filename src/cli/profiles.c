#include "cli/profiles.h"

#include "cli/say.h"
#include "cli/session.h"
#include "report/section.h"
#include "runtime/profile/build.h"

be_status cli_profile_open(const cli_options *options, cli_profile *profile, be_error *error) {
    profile->loaded = NULL;
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));

    profile->path = be_pathf("%s", options->profile ? options->profile : "");
    be_status status = options->profile ? BE_OK : be_profile_path(&machine, &profile->path, error);
    machine.isa = options->isa_given ? options->isa : machine.isa;
    profile->machine = be_machine_key(&machine);
    be_machine_free(&machine);
    if (status == BE_OK)
        status = be_profile_load(profile->path.text, &profile->loaded, error);
    return status == BE_UNAVAILABLE ? BE_OK : status;
}

be_key cli_key(const cli_options *options, const cli_profile *profile, const be_problem *problem,
               const char *name) {
    be_key key = {.workload = problem ? problem->workload.name : name,
                  .machine = profile->machine,
                  .device = be_device_key((int)options->device),
                  .pattern = options->pattern};
    for (size_t i = 0; i < options->setting_count; i++)
        be_text_add(&key.parameters, "%s%s", i ? ", " : "", options->settings[i]);
    if (problem) {
        key.parameters = be_problem_parameters(problem);
        key.build = be_build_of(be_plugin_file(&problem->workload));
    }
    return key;
}

be_status cli_profile_missing(const cli_options *options, const char *operand, be_error *error) {
    const char *named = options->profile;
    return BE_FAIL(error, BE_FAILED, "%s has not been tuned %s%s. Run: breakeven tune %s%s%s",
                   operand, named ? "in " : "for this machine and allocation", named ? named : "",
                   be_shell_word(operand).text, named ? " --profile " : "",
                   named ? be_shell_word(named).text : "");
}

void cli_profile_warnings(const be_tuning *tuning, const be_key *wanted, unsigned ignored,
                          json_t *warnings) {
    static const unsigned kinds[] = {
        BE_OTHER_MACHINE, BE_OTHER_BUILD,   BE_OTHER_PARAMETERS | BE_OTHER_INPUT,
        BE_OTHER_DEVICE,  BE_OTHER_CALLERS, BE_OTHER_CACHE | BE_OTHER_GAP};
    const unsigned differences = be_tuning_differences(tuning, wanted) & ~ignored;
    for (size_t i = 0; i < BE_COUNT(kinds); i++)
        if (differences & kinds[i])
            be_row(warnings, "%s", be_difference_text(tuning, wanted, kinds[i]).text);
}

unsigned cli_unasked(const cli_options *options) {
    const bool pattern = options->cache_given || options->pattern.gap_ns > 0;
    return BE_OTHER_INPUT | (options->setting_count ? 0U : BE_OTHER_PARAMETERS) |
           (pattern ? 0U : BE_OTHER_CACHE | BE_OTHER_GAP);
}

void cli_warn(const json_t *sentences) {
    const json_t *sentence;
    BE_JSON_EACH(sentence, sentences) {
        cli_say("warning: %s", json_string_value(sentence));
    }
}

be_text cli_extrapolation(const be_tuning *tuning) {
    return be_textf("this is extrapolated: %s was tuned %s", tuning->key.workload,
                    be_tuning_span(tuning).text);
}
