/* What a study's processes hand on to each other, beside the journal. It is shared memory that
 * starts as zeros, so it can hold no pointers. A resumed study starts with a new one. */
#ifndef BE_HARNESS_PROCESS_SHARED_STATE_H
#define BE_HARNESS_PROCESS_SHARED_STATE_H

#include "base/base.h"

#include <breakeven/workload.h>

/* Digests of outputs that passed their check. */
typedef struct be_answers {
    uint64_t job; /* a digest of what they answer */
    unsigned count;
    uint64_t digests[8];
} be_answers;

enum { BE_SHARED_STATE_BYTES = 32 << 10 };

typedef struct be_shared_state {
    be_answers answers[1024];
    _Alignas(max_align_t) char pages[BE_SHARED_STATE_BYTES]; /* the measuring function's own */
} be_shared_state;

/* Those that earlier processes have found for this job. They may have been forgotten. */
be_answers *be_shared_state_answers(be_shared_state *shared, const be_job *job);

#endif
