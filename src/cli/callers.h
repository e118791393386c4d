/* What sweep and tune do with a list of --callers: a study for each count, and one that compares
 * them. */
#ifndef BE_CLI_CALLERS_H
#define BE_CLI_CALLERS_H
#include "cli/study.h"
#include "report/sections/callers.h"
#include "runtime/profile/key.h"

/* The nearest entry that is for so many callers, or NULL. */
const be_tuning *cli_entry_for_callers(const be_profile *profile, be_key wanted, unsigned callers);

/* That of the study for the count at this place in the list. */
be_text cli_name_with_callers(const cli_options *options, const char *workload, size_t at);

/* Journals the comparison, unless there is only one count. Takes over their reference. */
be_status cli_note_callers(cli_session *session, const be_problem *problem, json_t *bests,
                           be_error *error);

#endif
