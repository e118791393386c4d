/* Running one study of a session, in a process of its own. */
#ifndef BE_CLI_STUDY_H
#define BE_CLI_STUDY_H

#include "cli/session.h"

typedef struct cli_study {
    const char *name, *kind, *command, *items;
    double share; /* of the whole run, for the progress bar */
    double budget_ns;
    be_status (*measure)(const void *context, be_bench *bench, be_error *error);
    const void *context;
} cli_study;

/* Whether the run that is being resumed has finished this study, without a failure. */
bool cli_study_is_done(const cli_session *session, const char *name);

/* However the child ends, what it finished is kept, its failure is journalled, and this process has
 * still not used CUDA. Fails only if the journal does. SIGINT, SIGTERM and SIGHUP end both. */
be_status cli_study_run(cli_session *session, const cli_study *study, be_error *error);

#endif
