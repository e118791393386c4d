#include "subjects/workload/concurrent_plans.h"

#include <stdlib.h>

static be_status enter_one(void *context, unsigned member, be_error *error) {
    const be_timed *own = &((be_concurrent_plans *)context)->timed[member];
    return own->enter(own->self, error);
}

static be_status leave_one(void *context, unsigned member, be_error *error) {
    (void)error;
    const be_timed *own = &((be_concurrent_plans *)context)->timed[member];
    own->leave(own->self);
    return BE_OK;
}

static be_status step(void *context, unsigned member, uint64_t steps, double *elapsed_ns,
                      be_error *error) {
    const be_timed *own = &((be_concurrent_plans *)context)->timed[member];
    return own->run(own->self, steps, elapsed_ns, error);
}

/* What a lone caller does about other runtimes' threads is done here once for all. */
static be_status enter(void *self, be_error *error) {
    be_concurrent_plans *plans = self;
    const bool foreign = be_drive_has_foreign_threads(&plans->callers->plan);
    be_thread_spreader spreader;
    be_drive_watch(&plans->callers->plan);
    if (foreign)
        be_thread_spreader_start(&spreader, &plans->concurrent.team->whole->machine.topology);
    const be_status status = plans->together.enter(&plans->concurrent, error);
    if (foreign)
        be_thread_spreader_stop(&spreader);
    return status;
}

static void leave(void *self) {
    be_concurrent_plans *plans = self;
    plans->together.leave(&plans->concurrent);
    be_watch_leave(BE_OK);
    if (be_drive_has_foreign_threads(&plans->callers->plan))
        be_await_quiet();
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    be_concurrent_plans *plans = self;
    be_drive_watch(&plans->callers->plan);
    return plans->together.run(&plans->concurrent, calls, elapsed_ns, error);
}

static int64_t cpu_ns(void *self) {
    be_concurrent_plans *plans = self;
    return plans->together.cpu_ns(&plans->concurrent);
}

void be_concurrent_plans_open(be_concurrent_plans *plans, be_caller_threads *team, be_dataset *data,
                              const be_config *config, be_timed *timed) {
    const unsigned count = team ? team->count : 1;
    plans->timed = team ? calloc(count, sizeof *plans->timed) : NULL;
    if (!team) {
        be_caller_open(&plans->callers[plans->count++], data, config, timed);
        return;
    }
    *timed = (be_timed){.self = plans,
                        .enter = enter,
                        .run = run,
                        .leave = leave,
                        .cpu_ns = cpu_ns,
                        .self_timed = true,
                        .single = true};
    timed->status = plans->timed ? BE_OK : BE_NO_MEMORY(&timed->error);
    for (; plans->count < count && timed->status == BE_OK; plans->count++) {
        be_timed *own = &plans->timed[plans->count];
        be_caller_open(&plans->callers[plans->count], &data[plans->count], config, own);
        timed->status = own->status, timed->error = own->error;
        timed->apart = own->apart;
    }
    plans->concurrent = (be_concurrent_calls){.team = team,
                                              .callers = count,
                                              .threads = plans->callers->plan.config.threads,
                                              .binds = be_config_has(config, BE_NEEDS_GPU) &&
                                                       !plans->callers->plan.pool,
                                              .context = plans,
                                              .step = step,
                                              .enter = enter_one,
                                              .leave = leave_one};
    plans->together = be_concurrent_calls_timed(&plans->concurrent);
}

void be_concurrent_plans_close(be_concurrent_plans *plans) {
    for (unsigned i = 0; i < plans->count; i++)
        be_plan_close(&plans->callers[i].plan);
    free(plans->timed);
}

static be_status check_together(be_concurrent_plans *plans, be_error *error) {
    for (unsigned i = 0; i < plans->count; i++)
        BE_TRY(be_drive_spoil(&plans->callers[i].plan, error));
    BE_TRY(enter(plans, error));
    const be_status status = run(plans, 1, &(double){0}, error);
    leave(plans);
    BE_TRY(status);
    for (unsigned i = 0; i < plans->count; i++) {
        const be_status judged = be_drive_judge(&plans->callers[i].plan, error);
        if (judged != BE_OK) {
            be_error_prefix(error, "caller %u of %u", i + 1, plans->count);
            return judged;
        }
    }
    return BE_OK;
}

void be_concurrent_plans_check(be_concurrent_plans *plans, be_timed *timed, bool thorough) {
    if (!plans->concurrent.team) {
        be_caller_check(plans->callers, timed, thorough);
        return;
    }
    if (timed->status != BE_OK)
        return;
    for (unsigned i = 0; i < plans->count; i++)
        be_caller_follow(&plans->callers[i], (be_pattern){0}, &plans->timed[i]);
    plans->concurrent.self_timed = plans->timed->self_timed;
    timed->status = check_together(plans, &timed->error);
}

void be_concurrent_plans_follow(be_concurrent_plans *plans, be_pattern pattern, be_timed *timed) {
    if (!plans->concurrent.team) {
        be_caller_follow(plans->callers, pattern, timed);
        return;
    }
    if (timed->status != BE_OK)
        return;
    for (unsigned i = 0; i < plans->count && timed->status == BE_OK; i++) {
        be_caller_follow(&plans->callers[i], pattern, &plans->timed[i]);
        timed->status = plans->timed[i].status, timed->error = plans->timed[i].error;
    }
    plans->concurrent.self_timed = plans->timed->self_timed;
    plans->concurrent.latencies = (be_latencies){0};
    timed->samples = (be_samples){0};
}

be_measurement be_concurrent_plans_measurement(const be_concurrent_plans *plans) {
    be_measurement measurement = be_caller_measurement(plans->callers);
    if (plans->concurrent.team)
        be_concurrent_calls_describe(&plans->concurrent, &measurement);
    return measurement;
}
