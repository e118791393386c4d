/* Threads as most programs first write them: created with default attributes, and placed by the
 * scheduler. The caller is not pinned either, since they would all inherit its one CPU. */
#include "base/clock.h"
#include "runtime/plan.h"
#include "runtime/stamps.h"

#include <pthread.h>
#include <stdlib.h>

/* A barrier between passes. Unlike pthread's, it can be abandoned when a creation fails. */
typedef struct shared {
    const be_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    unsigned arrivals;
    bool abandoned;
} shared;

typedef struct member {
    shared *team;
    pthread_t thread;
    unsigned index;
    be_stamps *stamps; /* only when phases are timed */
} member;

static bool await_pass(shared *team, unsigned pass) {
    const unsigned needed = pass * team->plan->config.threads;
    pthread_mutex_lock(&team->lock);
    if (++team->arrivals == needed)
        pthread_cond_broadcast(&team->moved);
    while (team->arrivals < needed && !team->abandoned)
        pthread_cond_wait(&team->moved, &team->lock);
    const bool complete = !team->abandoned;
    pthread_mutex_unlock(&team->lock);
    return complete;
}

static void abandon(shared *team) {
    pthread_mutex_lock(&team->lock);
    team->abandoned = true;
    pthread_cond_broadcast(&team->moved);
    pthread_mutex_unlock(&team->lock);
}

static void *work(void *argument) {
    const member *self = argument;
    const be_plan *plan = self->team->plan;
    if (self->stamps)
        self->stamps->began_ns = be_now_ns();
    for (unsigned pass = 0; pass < plan->storage->workload->passes; pass++) {
        if (pass > 0 && !await_pass(self->team, pass))
            break;
        be_run_part(plan, pass, self->index, self->index);
    }
    if (self->stamps)
        self->stamps->ended_ns = be_now_ns();
    return NULL;
}

static be_status create_and_join(be_plan *plan, be_stamps *stamps, be_error *error) {
    shared team = {
        .plan = plan, .lock = PTHREAD_MUTEX_INITIALIZER, .moved = PTHREAD_COND_INITIALIZER};
    member *members = plan->state;
    unsigned created = 0;
    int code = 0;
    for (; created < plan->config.threads; created++) {
        member *next = &members[created];
        *next =
            (member){.team = &team, .index = created, .stamps = stamps ? stamps + created : NULL};
        code = pthread_create(&next->thread, NULL, work, next);
        if (code != 0) {
            abandon(&team);
            break;
        }
        if (stamps)
            stamps[created].created_ns = be_now_ns();
    }
    for (unsigned i = 0; i < created; i++)
        pthread_join(members[i].thread, NULL);
    if (code != 0)
        return BE_FAIL(error, BE_FAILED, "cannot create thread %u of %u: %s", created + 1,
                       plan->config.threads, strerror(code));
    be_merge_parts(plan, plan->partials, plan->split.parts);
    return BE_OK;
}

static be_status spawn_open(be_plan *plan, be_error *error) {
    plan->state = calloc(plan->config.threads, sizeof(member));
    if (!plan->state)
        return BE_NO_MEMORY(error);
    return be_plan_split(plan, plan->config.threads, false, error);
}

static be_status spawn_run(be_plan *plan, be_error *error) {
    return create_and_join(plan, NULL, error);
}

static be_status spawn_time_phases(be_plan *plan, be_phases *phases, be_error *error) {
    be_stamps stamps[plan->config.threads];
    memset(stamps, 0, sizeof stamps);
    const int64_t start_ns = be_now_ns();
    BE_TRY(create_and_join(plan, stamps, error));
    be_add_thread_phases(phases, stamps, plan->config.threads, start_ns, be_now_ns());
    return BE_OK;
}

const be_executor be_executor_spawn = {
    .name = "spawn",
    .summary = "create and join threads on every call",
    .phrase = "spawning # threads",
    .colour = "#E69F00",
    .traits = BE_TAKES_THREADS,
    .open = spawn_open,
    .run = spawn_run,
    .time_phases = spawn_time_phases,
};
