#include "base/clock.h"
#include "experiments/overheads/rungs.h"

#include <pthread.h>

static be_status read_clock(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)self, (void)elapsed_ns, (void)error;
    while (calls--)
        (void)be_now_ns();
    return BE_OK;
}

static be_status enter_pool(void *self, be_error *error) {
    (void)error;
    be_pool_enter(((be_props *)self)->pool);
    return BE_OK;
}

static void leave_pool(void *self) {
    be_pool_leave(((be_props *)self)->pool);
}

static be_status dispatch(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns, (void)error;
    const be_props *props = self;
    while (calls--)
        be_pool_for(props->pool, 0, props->pool_options.threads, 0, be_pool_nothing, NULL);
    return BE_OK;
}

static be_status dispatch_asleep(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    while (calls--) {
        be_busy_ns(1000000);
        const int64_t mark_ns = be_now_ns();
        BE_TRY(dispatch(self, 1, NULL, error));
        *elapsed_ns += be_since_ns(mark_ns);
    }
    return BE_OK;
}

static void *nothing(void *argument) {
    return argument;
}

static be_status create_then_join(uint64_t calls, double *create_ns, double *join_ns,
                                  be_error *error) {
    while (calls--) {
        pthread_t thread;
        int64_t mark_ns = be_now_ns();
        const int code = pthread_create(&thread, NULL, nothing, NULL);
        *create_ns += be_lap_ns(&mark_ns);
        if (code != 0)
            return BE_FAIL(error, BE_FAILED, "cannot create a thread: %s", strerror(code));
        pthread_join(thread, NULL);
        *join_ns += be_lap_ns(&mark_ns);
    }
    return BE_OK;
}

static be_status create(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)self;
    return create_then_join(calls, elapsed_ns, &(double){0}, error);
}

static be_status join(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)self;
    return create_then_join(calls, &(double){0}, elapsed_ns, error);
}

static be_status load_topology(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)self, (void)elapsed_ns;
    while (calls--) {
        be_machine machine;
        BE_TRY(be_machine_load(&machine, error));
        be_machine_free(&machine);
    }
    return BE_OK;
}

static be_status create_pool(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_pool_options *options = &((be_props *)self)->pool_options;
    while (calls--) {
        be_pool *pool;
        const int64_t start_ns = be_now_ns();
        BE_TRY(be_pool_create_on(&((be_props *)self)->rig->machine, options, &pool, error));
        be_pool_for(pool, 0, options->threads, 0, be_pool_nothing, NULL);
        *elapsed_ns += be_since_ns(start_ns);
        be_pool_destroy(pool);
    }
    return BE_OK;
}

const be_rung be_cpu_rungs[] = {
    {"read the clock", &be_executor_serial, {.run = read_clock}},
    {"dispatch to a spinning pool of #",
     &be_executor_pool,
     {.run = dispatch, .enter = enter_pool, .leave = leave_pool}},
    {"dispatch to a sleeping pool of #",
     &be_executor_pool,
     {.run = dispatch_asleep, .enter = enter_pool, .leave = leave_pool, .self_timed = true}},
    {"create a thread", &be_executor_spawn, {.run = create, .self_timed = true}},
    {"join a thread just created", &be_executor_spawn, {.run = join, .self_timed = true}},
    {"load the topology, to place threads", &be_executor_pool, {.run = load_topology}},
    {"create the threads of a pool of #",
     &be_executor_pool,
     {.run = create_pool, .self_timed = true}},
    {NULL, 0, {0}},
};
