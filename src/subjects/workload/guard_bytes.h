/* Marks on the bytes between the buffers, to notice a workload that writes outside them. */
#ifndef BE_SUBJECTS_WORKLOAD_GUARD_BYTES_H
#define BE_SUBJECTS_WORKLOAD_GUARD_BYTES_H
#include "runtime/plan.h"

enum { BE_POISON = 0xfe }; /* an implausible byte, integer, float and double alike */

void be_guard_bytes_mark(const be_storage *storage);

/* BE_WRONG, with the nearest buffer, if a mark is gone. */
be_status be_guard_bytes_check(const be_storage *storage, be_error *error);

/* The same for the bytes after a plan's last partial, which were poisoned before the call. */
be_status be_guard_bytes_check_partials(const be_plan *plan, be_error *error);

#endif
