/* What the measuring commands share: the rig, the journal, and a process for each study. */
#ifndef BE_CLI_SESSION_H
#define BE_CLI_SESSION_H

#include "cli/options.h"
#include "cli/progress.h"

typedef struct cli_session {
    be_rig rig;
    be_journal journal;
    be_bench bench;
    cli_progress progress;
    be_path command; /* as typed, quoted for a shell */
} cli_session;

typedef struct cli_study {
    const char *name, *kind, *command, *items;
    double share; /* of the whole run, for the progress bar */
    double budget_ns;
    be_status (*measure)(const void *context, be_bench *bench, be_error *error);
    const void *context;
} cli_study;

/* Loads the machine and probes the GPU, if that is wanted. Free rig->machine afterwards. */
be_status cli_rig_load(be_rig *rig, const cli_options *options, bool wants_gpu, be_error *error);

/* Results go to the folder, or nowhere if it is NULL. Close the session if this succeeds. */
be_status cli_session_open(cli_session *session, const cli_options *options, const char *folder,
                           bool wants_gpu, double budget_ns, be_error *error);
void cli_session_close(cli_session *session);

/* Measures in a child process. However that ends, what it finished is kept, its failure is
 * journalled, and this process has still not used CUDA. Fails only if the journal does. */
be_status cli_session_study(cli_session *session, const cli_study *study, be_error *error);

/* The word as a shell needs it. */
be_path cli_shell_word(const char *word);

#endif
