#include "experiments/idle_gap/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"

#include <math.h>
#include <stdlib.h>

/* Reading the clock stretches the shortest gaps, which would make it seem more than there are. */
static double cpus_burnt(const be_measurement *m) {
    const double period_ns = strtod(m->group, NULL) + m->time.median;
    return fmin(be_cpu_ns(m) / period_ns, m->config.threads);
}

void be_present_idle_gap(be_section *section) {
    static const char *const names[BE_WAITS] = {"default: sleep, and wake in time", "always spin",
                                                "always sleep", "be_pool_for: spin, then sleep"};
    const char *const colours[] = {be_executor_pool.colour, BE_ROSE, BE_OLIVE, BE_WINE};
    json_t *rows = be_table(section, "An empty call",
                            "after a pause of\tworkers\tmedian (95% interval)\tCPUs kept busy");
    section->has_all_times = true;
    be_lines latency = {.x = {.label = "idle time between calls", .unit = BE_UNIT_NS},
                        .y = {.label = "time for an empty call", .unit = BE_UNIT_NS}};
    be_lines burn = {.x = latency.x, .y = {.label = "CPUs kept busy", .scale = BE_SCALE_LINEAR}};
    const be_measurement *shortest[BE_WAITS] = {NULL}, *longest[BE_WAITS] = {NULL};
    BE_EACH_MEASUREMENT(m, section->study) {
        const be_wait wait = BE_MIN(be_wait_of(&m->config), BE_WAIT_JOIN);
        const double gap_ns = strtod(m->group, NULL);
        be_lines_add(&latency, names[wait], colours[wait], gap_ns, m->time);
        be_lines_add(&burn, names[wait], colours[wait], gap_ns, be_exactly(cpus_burnt(m)));
        be_row(rows, "%s\t%s\t%s\t%.2f", be_format_ns(gap_ns).text, names[wait],
               be_format_time(m->time).text, cpus_burnt(m));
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
            (const char *[]){"the default", "a spinning", "a sleeping", "be_pool_for's"}[wait],
            be_format_ns(shortest[wait]->time.median).text,
            be_format_ns(strtod(shortest[wait]->group, NULL)).text,
            be_format_ns(longest[wait]->time.median).text,
            be_format_ns(strtod(longest[wait]->group, NULL)).text, cpus_burnt(longest[wait]));
    }
}
