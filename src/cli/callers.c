#include "cli/callers.h"

#include "runtime/profile/profile.h"

const be_tuning *cli_entry_for_callers(const be_profile *profile, be_key wanted, unsigned callers) {
    wanted.pattern.callers = callers;
    const be_tuning *nearest = be_profile_nearest(profile, &wanted);
    return nearest && !(be_tuning_differences(nearest, &wanted) & BE_OTHER_CALLERS) ? nearest
                                                                                    : NULL;
}

be_text cli_name_with_callers(const cli_options *options, const char *workload, size_t at) {
    return options->callers.count > 1
               ? be_textf("%.160s, %s", workload,
                          be_callers_text((unsigned)options->callers.values[at]).text)
               : be_textf("%s", workload);
}

be_status cli_note_callers(cli_session *session, const be_problem *problem, json_t *bests,
                           be_error *error) {
    if (session->options->callers.count < 2) {
        json_decref(bests);
        return BE_OK;
    }
    const cli_study study = {.name = problem->workload.name,
                             .kind = BE_CALLERS_KIND,
                             .command = session->command,
                             .items = problem->workload.items};
    return cli_study_note(session, &study, json_pack("{so}", "bests", bests), error);
}
