/* Writing results: each line goes to the file the moment it is known. */
#ifndef BE_RECORDS_JOURNAL_H
#define BE_RECORDS_JOURNAL_H

#include "base/file.h"
#include "records/snapshot.h"

typedef struct be_journal {
    be_results results; /* what this process has written, or last reloaded */
    const char *folder;
    be_path path;
    int file, lock;
    off_t study_start; /* where the last study begins in the file; 0 if that is not known */
    bool unwritable;   /* a line was lost, so the run must stop as if it were interrupted */
} be_journal;

/* Starts a results file in the folder, or in memory if that is NULL. A complete earlier file is set
 * aside until be_journal_finish. The header's reference is taken over. Close it in any case. */
be_status be_journal_open(be_journal *journal, const char *folder, json_t *header, be_error *error);

/* Goes on with the folder's results file, and loads it. Close it in any case. */
be_status be_journal_reopen(be_journal *journal, const char *folder, be_error *error);

/* Writes to a file that another process has opened, and loads it from that byte on, or from the
 * snapshot if that still stands for it. */
be_status be_journal_join(be_journal *journal, const char *path, int file, off_t from,
                          const be_snapshot *snapshot, be_error *error);

/* Appends a line of this type to the current experiment. The fields' reference is taken over. */
be_status be_journal_add(be_journal *journal, const char *type, json_t *fields, be_error *error);

/* Adds one process's samples to a measurement of the current study, or of its fresh pattern. */
be_status be_journal_samples(be_journal *journal, const be_measurement *m, bool fresh,
                             be_error *error);

/* Takes back what earlier processes have added to it, in both patterns. */
be_status be_journal_withdraw(be_journal *journal, const be_measurement *m, be_error *error);

/* Puts one line for each of the current study's measurements in the place of those of each process.
 */
be_status be_journal_fold(be_journal *journal, be_error *error);

/* A "skipped" line for BE_UNAVAILABLE and a "failed" line otherwise, unless it is a repeat. */
be_status be_journal_note(be_journal *journal, be_status status, const char *what, const char *why,
                          be_error *error);

/* Catches up with what a child process has appended. */
be_status be_journal_reload(be_journal *journal, be_error *error);

be_status be_journal_finish(be_journal *journal, be_error *error);
void be_journal_close(be_journal *journal);

/* Locks a results folder against other runs, until *lock is closed. */
be_status be_folder_lock(const char *folder, int *lock, be_error *error);

static inline const be_study *be_journal_study(const be_journal *journal) {
    return &journal->results.studies[journal->results.count - 1];
}

#endif
