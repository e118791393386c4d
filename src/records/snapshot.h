/* Results as one process leaves them for the next. A search has dozens of processes, and parsing
 * the growing file again in each would take a third of its time. */
#ifndef BE_RECORDS_SNAPSHOT_H
#define BE_RECORDS_SNAPSHOT_H

#include "records/results.h"

#include <sys/types.h>

/* It holds no pointers, and starts as zeros. Its pages cost nothing until they are used. */
typedef struct be_snapshot {
    off_t file_bytes; /* of the file that it stands for; 0: none */
    size_t used;
    char bytes[32 << 20];
} be_snapshot;

/* Of results with one study. If they do not fit, it stands for no file. */
void be_snapshot_take(be_snapshot *snapshot, const be_results *results, off_t file_bytes);

be_status be_snapshot_restore(const be_snapshot *snapshot, be_results *results, be_error *error);

#endif
