/* What does a pause between calls do to a pool that spins, one that sleeps, and the default? */
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "measure/race.h"
#include "report/lines.h"

#include <math.h>
#include <stdlib.h>

static const double gaps_ns[] = {1e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7};

/* A measurement's group is its gap in nanoseconds. */
static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    const be_problem problem = be_problem_of(&be_workload_empty, bench->seed, bench->isa);
    const unsigned threads = bench->rig->machine.usable_cpus;
    if (threads < 2)
        return BE_FAIL(error, BE_UNAVAILABLE, "a pool needs two CPUs to have a worker that waits");
    be_field field = {0};
    for (be_wait wait = 0; wait < BE_WAITS; wait++)
        be_field_add(&field, (be_config){.executor = &be_executor_pool,
                                         .threads = threads,
                                         .pin = bench->pin,
                                         .wait = wait});
    const size_t count = BE_COUNT(gaps_ns) - bench->quick;
    for (size_t i = 0; i < count; i++) {
        const be_text group = be_textf("%.0f", gaps_ns[i]);
        bench->pattern = (be_pattern){.gap_ns = gaps_ns[i]};
        be_race race = {.problem = &problem,
                        .size = threads,
                        .group = group.text,
                        .budget_ns = be_bench_left_ns(bench) / (double)(count - i + 1)};
        BE_TRY(be_race_run(bench, &race, &field, error));
    }
    return BE_OK;
}

/* Reading the clock stretches the shortest gaps, which would make it seem more than there are. */
static double cpus_burnt(const be_measurement *m) {
    const double period_ns = strtod(m->group, NULL) + m->time.median;
    return fmin(be_cpu_ns(m) / period_ns, m->config.threads);
}

static void present(be_section *section) {
    static const char *const names[BE_WAITS] = {"default: spin, then sleep", "spin", "sleep"};
    be_lines latency = {.x = {.label = "idle time between calls", .unit = BE_UNIT_NS},
                        .y = {.label = "time for an empty call", .unit = BE_UNIT_NS}};
    be_lines burn = {.x = latency.x, .y = {.label = "CPUs kept busy", .scale = BE_SCALE_LINEAR}};
    const be_measurement *shortest[BE_WAITS] = {NULL}, *longest[BE_WAITS] = {NULL};
    BE_EACH_MEASUREMENT(m, section->study) {
        const be_wait wait = m->config.wait;
        be_lines_add(&latency, names[wait], be_executor_pool.colour, strtod(m->group, NULL),
                     m->time);
        be_lines_add(&burn, names[wait], be_executor_pool.colour, strtod(m->group, NULL),
                     be_exactly(cpus_burnt(m)));
        shortest[wait] = shortest[wait] ? shortest[wait] : m;
        longest[wait] = m;
    }
    be_lines_draw(&latency, section, "latency", "A pool's latency after a pause");
    be_lines_draw(&burn, section, "cpu", "The CPU that a pool burns while it waits");
    for (be_wait wait = 0; wait < BE_WAITS; wait++) {
        if (!longest[wait])
            continue;
        (wait == BE_WAIT_DEFAULT ? be_headline : be_remark)(
            section,
            "%s pool answers in %s after a pause of %s, and in %s after %s, when it keeps %.2f "
            "CPUs busy",
            (const char *[]){"the default", "a spinning", "a sleeping"}[wait],
            be_format_ns(shortest[wait]->time.median).text,
            be_format_ns(strtod(shortest[wait]->group, NULL)).text,
            be_format_ns(longest[wait]->time.median).text,
            be_format_ns(strtod(longest[wait]->group, NULL)).text, cpus_burnt(longest[wait]));
    }
}

const be_experiment be_experiment_idle_gap = {
    .name = "idle-gap",
    .question =
        "What does a pause between calls cost a pool that spins, one that sleeps, and the default?",
    .seconds = 4,
    .measure = measure,
    .present = present,
};
