/* Running one study of a session, in one new process after another. Each is this command line
 * again, and calls the command's measure function. */
#ifndef BE_CLI_STUDY_H
#define BE_CLI_STUDY_H

#include "cli/session.h"

typedef struct cli_study {
    const char *name, *kind, *command, *items;
    const char *subject;      /* the operand that names it; may be NULL */
    const char *alternatives; /* for cli_order; may be NULL */
    double share;             /* of the whole run, for the progress bar */
    double budget_ns;
    unsigned callers; /* of its pattern */
    bool once;        /* one process does it all */
    bool goes_on;     /* where it stopped, if it is resumed */
    bool cpu_only;    /* its processes are not told of a GPU */
} cli_study;

/* Whether the run that is being resumed has finished this study, without a failure. */
bool cli_study_is_done(const cli_session *session, const char *name);

/* Journals a study that measures nothing, and has only these facts. Takes over their reference. */
be_status cli_study_note(cli_session *session, const cli_study *study, json_t *facts,
                         be_error *error);

/* See be_replicate. SIGINT, SIGTERM and SIGHUP end this process too. */
be_status cli_study_run(cli_session *session, const cli_study *study, be_error *error);

#endif
