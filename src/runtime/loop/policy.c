/* Any choice of threads gives the right answer, so the policy is read and written relaxed. */
#include "runtime/loop/policy.h"

#include "runtime/loop/lock.h"
#include "runtime/loop/team.h"

#include <math.h>
#include <pthread.h>

/* What threads would have saved. Calls too short to gain count a little: after one second of them,
 * the pool is made for a trial. */
static double gain_of(double work_ns) {
    const double fork_ns = 1000;
    return fmax(work_ns * (1 - 1.0 / be_loop_workers()) - fork_ns,
                work_ns * BE_POOL_WORTH_NS / 1e9);
}

static struct {
    _Atomic be_policy policy;
    atomic_uint_least64_t key; /* of the first call; 0: there has been none */

    alignas(BE_LINE_BYTES) atomic_uint lock;
    struct {
        be_learner learner;
        double gain_ns; /* of all the calls so far, with a pool or without */
    } guarded;
} shared;

be_policy be_loop_policy(void) {
    return atomic_load_explicit(&shared.policy, memory_order_relaxed);
}

static bool lock(void) {
    return be_try_lock(&shared.lock, &shared.guarded, sizeof shared.guarded);
}

static void publish_and_unlock(void) {
    const be_learner *learner = &shared.guarded.learner;
    const be_policy old = be_loop_policy(),
                    new = {(uint8_t)be_learner_reversed(learner), (uint8_t)learner->reversed,
                           (uint16_t)learner->phase};
    if (memcmp(&new, &old, sizeof new) != 0)
        atomic_store_explicit(&shared.policy, new, memory_order_relaxed);
    be_unlock(&shared.lock);
}

void be_policy_begin(uint64_t key) {
    unsigned reversed;
    if (shared.key || !atomic_compare_exchange_strong(&shared.key, &(uint_least64_t){0}, key) ||
        !be_state_find(key, &reversed))
        return;
    be_loop_ask_for_pool();
    if (!lock())
        return;
    shared.guarded.learner.reversed = reversed & BE_TRIED_BANDS;
    publish_and_unlock();
}

void be_policy_see(uint64_t *mark, unsigned level, double work_ns, unsigned calls, int64_t end_ns) {
    const double gained_ns = calls * gain_of(work_ns);
    if (!lock())
        return;
    const be_pool *pool = be_loop_pool();
    be_learner *learner = &shared.guarded.learner;
    learner->began_ns = learner->began_ns ? learner->began_ns : end_ns;
    if (mark && be_pool_threads(pool) > 1)
        be_learner_see(learner, mark, level, work_ns, end_ns);
    shared.guarded.gain_ns += gained_ns;
    const bool wanted = !pool && shared.guarded.gain_ns >= BE_POOL_WORTH_NS;
    publish_and_unlock();
    if (wanted)
        be_loop_ask_for_pool();
}

/* A child has to earn its own pool, and has its own entry in the state. */
static void forget_parent(void) {
    shared.key = 0;
    shared.guarded.gain_ns = 0;
}

__attribute__((constructor(BE_USERS_OF_FORKS_PRIORITY))) static void load(void) {
    pthread_atfork(NULL, NULL, forget_parent);
}

__attribute__((destructor(BE_USERS_OF_FORKS_PRIORITY))) static void unload(void) {
    if (!shared.key || !lock())
        return;
    const unsigned reversed = shared.guarded.learner.reversed;
    const bool has_work = shared.guarded.gain_ns >= BE_POOL_WORTH_NS;
    be_unlock(&shared.lock);
    be_state_save(shared.key, has_work, reversed);
}
