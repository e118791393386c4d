/* What all the sites of a process share: when the pool is made, and which calls get it. */
#ifndef BE_RUNTIME_LOOP_POLICY_H
#define BE_RUNTIME_LOOP_POLICY_H

#include "runtime/loop/learner.h"
#include "runtime/loop/state.h"

#include <stdalign.h>

/* Making and ending the pool costs the caller about this much. It is asked for once threads would
 * have saved as much. */
#define BE_POOL_WORTH_NS 1e6

typedef struct be_policy {
    alignas(4) uint8_t reversed; /* the bands that go against the rule just now */
    uint8_t settled;             /* and outside a trial */
    uint16_t phase;              /* a be_learning */
} be_policy;

_Static_assert(BE_TRIED_BANDS <= UINT8_MAX, "a policy is read in one load");

be_policy be_loop_policy(void);

/* Before each class's first call. The process's very first takes up what an earlier run has learnt.
 */
void be_policy_begin(uint64_t key);

/* A call above band 0, which stands for so many. With no mark it only counts towards making the
 * pool. */
void be_policy_see(uint64_t *mark, unsigned level, double work_ns, unsigned calls, int64_t end_ns);

#endif
