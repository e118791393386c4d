/* What the measuring commands share: the rig and the journal. */
#ifndef BE_CLI_SESSION_H
#define BE_CLI_SESSION_H

#include "base/shell.h"
#include "cli/options.h"
#include "cli/progress.h"

typedef struct cli_session {
    be_rig rig;
    be_journal journal;
    const cli_options *options;
    uint64_t seed;     /* the options', unless a run that drew its own is resumed */
    cli_source source; /* of --input */
    cli_progress progress;
    char *command; /* as typed, quoted for a shell */
    bool resumable, resumed;
} cli_session;

/* Loads the machine and probes the GPU, if that is wanted. Free rig->machine afterwards. */
be_status cli_rig_load(be_rig *rig, const cli_options *options, bool wants_gpu, be_error *error);

be_bench cli_bench_of(const cli_options *options, be_rig *rig, be_journal *journal);

/* Results go to the folder, or nowhere if it is NULL. Close the session if this succeeds. */
be_status cli_session_open(cli_session *session, const cli_options *options, cli_source source,
                           const char *folder, bool wants_gpu, double budget_ns, be_error *error);
void cli_session_close(cli_session *session);

/* As typed, but a seed that was drawn is written out, so that the command repeats the run.
 * From malloc; NULL without memory. */
char *cli_command_line(const cli_options *options);

#endif
