#include "experiments/peers/turn.h"

#include "base/clock.h"
#include "harness/process/child.h"
#include "harness/timing/threads.h"
#include "runtime/machine/placement.h"

#include <stdlib.h>

/* A turn beside a busy process has to span many of the scheduler's own. */
static const int64_t settling_ns = 60000000, crowded_turn_ns = 100000000;

enum { WARM_UPS = 3, MOST_CALLS = 1 << 17 };

typedef struct caller {
    const be_contest *contest;
    be_call_fn *call;
    void *context;
    be_random gaps;
} caller;

/* Random gaps are from a quarter of the contest's to four times it. */
static be_status time_call(caller *c, double *elapsed_ns, be_error *error) {
    const double factor = c->contest->irregular ? pow(4, 2 * be_random_unit(&c->gaps) - 1) : 1;
    (c->contest->sleeps ? be_sleep_ns : be_busy_ns)((int64_t)(factor * (double)c->contest->gap_ns));
    const int64_t start_ns = be_now_ns();
    const be_status status = c->call(c->context, error);
    *elapsed_ns = be_since_ns(start_ns);
    return status;
}

static double others_cpu_ns(void) {
    be_threads running;
    be_running_threads(&running);
    const int64_t all_ns = be_process_cpu_ns(&running);
    return (double)(all_ns - be_clock_ns(CLOCK_THREAD_CPUTIME_ID));
}

/* Reading the others' CPU time would be a pause of its own, so it brackets the warm-up too. */
static be_status measure(caller *c, bool first, double *times_ns, be_turn *turn, be_error *error) {
    const be_contest *contest = c->contest;
    const bool crowded = contest->busy_cpu > 0;
    for (int call = 0; call < (first ? WARM_UPS : 1); call++)
        BE_TRY(time_call(c, times_ns, error));
    const double cpu_ns = others_cpu_ns();
    const int64_t start_ns = be_now_ns();
    double warming_ns = 0, total_ns = 0;
    for (int call = 0; crowded ? be_now_ns() < start_ns + settling_ns
                               : call < (contest->gap_ns > 1000000 ? 1 : WARM_UPS);
         call++) {
        BE_TRY(time_call(c, times_ns, error));
        warming_ns += *times_ns;
    }
    size_t calls = 0;
    const int64_t end_ns = be_now_ns() + crowded_turn_ns;
    do {
        BE_TRY(time_call(c, &times_ns[calls], error));
        total_ns += times_ns[calls++];
    } while (crowded ? calls < MOST_CALLS && be_now_ns() < end_ns : calls < contest->turn_calls);
    const double gaps_ns = be_since_ns(start_ns) - warming_ns - total_ns,
                 idle_ns = others_cpu_ns() - cpu_ns - (contest->cpus - 1) * (warming_ns + total_ns),
                 median_ns = be_middle(times_ns, calls);
    *turn = (be_turn){.call_ns = crowded ? total_ns / (double)calls : median_ns,
                      .p99_ns = times_ns[calls - 1 - calls / 100],
                      .idle_cpus = fmin(fmax(0, idle_ns / gaps_ns), contest->cpus - 1)};
    return BE_OK;
}

static be_status keep_busy(void *context, void *reply, be_error *error) {
    (void)reply, (void)error;
    be_mask_set(pthread_self(), context);
    be_busy_ns(INT64_MAX / 2);
    return BE_OK;
}

be_status be_turn_take(const be_contest *contest, const be_impl *impl, const be_topology *topology,
                       unsigned number, be_call_fn *call, void *context, be_turn *turn,
                       be_error *error) {
    unsigned order[topology->cpu_count];
    be_place(topology, BE_PIN_COMPACT, order);
    const bool crowded = contest->busy_cpu && !impl->left_alone;
    be_mask cpu = be_mask_only(order[crowded ? contest->busy_cpu - 1 : 0]);
    be_child neighbour = {.body = keep_busy, .context = &cpu, .timeout_ns = 1};
    if (crowded)
        BE_TRY(be_child_start(&neighbour, error));
    double *times_ns =
        malloc((contest->busy_cpu ? MOST_CALLS : contest->turn_calls) * sizeof *times_ns);
    const be_status status = times_ns ? measure(&(caller){contest, call, context, {.seed = number}},
                                                number == 0, times_ns, turn, error)
                                      : BE_NO_MEMORY(error);
    free(times_ns);
    if (crowded)
        be_child_finish(&neighbour, &(be_error){""});
    return status;
}
