/* How many threads, and placed where? */
#include "base/parse.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "machine/placement.h"
#include "measure/race.h"
#include "report/lines.h"

static const struct {
    const char *name, *character;
    const be_workload *workload;
    uint64_t size, quick_size;
} cases[] = {
    {"small", "a small sum", &be_workload_reduce, 20000, 20000},
    {"memory", "a large sum", &be_workload_reduce, 50000000, 4000000},
    {"compute", "polynomial", &be_workload_polynomial, 500000, 100000},
};

/* The pages lie where the race's widest pool touched them. So with several NUMA nodes, each
 * placement needs a race of its own to be fair. */
static be_status race_placements(be_bench *bench, be_race *race, be_error *error) {
    const be_machine *machine = &bench->rig->machine;
    const unsigned together = machine->topology.nodes > 1 ? 1 : BE_COUNT(be_pin_names);
    race->budget_ns *= together / (double)(size_t)BE_COUNT(be_pin_names);
    be_list counts = {0};
    be_list_add_range(&counts, 1, machine->usable_cpus, BE_STEPS_DOUBLING);
    for (unsigned first = 0; first < BE_COUNT(be_pin_names); first += together) {
        be_field field = {0};
        be_field_add(&field, (be_config){.executor = &be_executor_serial});
        for (unsigned pin = first; pin < first + together; pin++)
            for (size_t i = 0; i < counts.count; i++)
                be_field_add(&field, (be_config){.executor = &be_executor_pool,
                                                 .threads = (unsigned)counts.values[i],
                                                 .pin = pin});
        BE_TRY(be_race_try(bench, race, &field, error));
    }
    return BE_OK;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_problem problem;
        BE_TRY(be_bench_problem(bench, cases[i].workload, &problem, error));
        be_race race = {.problem = &problem,
                        .size = bench->quick ? cases[i].quick_size : cases[i].size,
                        .group = cases[i].name,
                        .budget_ns = be_bench_left_ns(bench) * (i == 0   ? 0.15
                                                                : i == 1 ? 0.75
                                                                         : 1)};
        BE_TRY(race_placements(bench, &race, error));
    }
    return BE_OK;
}

static void present_case(be_section *section, size_t index) {
    be_lines chart = {
        .x = {.label = "threads in the pool", .scale = BE_SCALE_DOUBLING},
        .y = {.label = "speed-up over serial", .unit = BE_UNIT_TIMES, .scale = BE_SCALE_LINEAR},
        .level = 1};
    const be_measurement *serial = NULL;
    be_duel best = {0}, compact = {0};
    bool disturbed = false;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (strcmp(m->group, cases[index].name) != 0)
            continue;
        if (m->config.executor == &be_executor_serial)
            serial = m;
        if (m->config.executor != &be_executor_pool || !serial || serial->race != m->race)
            continue;
        const be_duel duel = be_duel_of(serial, m);
        disturbed |= duel.disturbed;
        be_lines_add(&chart,
                     m->config.pin == BE_PIN_NONE ? "unpinned" : be_pin_names[m->config.pin],
                     be_executor_pool.colour, m->config.threads, be_inverse(duel.ratio));
        if (m->config.threads == 1 || be_ratio_side(duel.ratio) <= 0)
            continue;
        /* A later entry has to be clearly ahead, or noise would choose among equals. */
        if (!best.challenger || duel.ratio.high < best.ratio.low)
            best = duel;
        if (m->config.pin == BE_PIN_COMPACT &&
            (!compact.challenger || duel.ratio.median < compact.ratio.median))
            compact = duel;
    }
    if (!serial)
        return;
    /* Another placement also has to be clearly ahead of the fastest compact pool. On many machines
     * the two are the very same CPUs. */
    if (compact.challenger && best.challenger->config.pin != BE_PIN_COMPACT &&
        best.ratio.high >= compact.ratio.low)
        best = compact;
    const be_text subject = be_textf("%s (%s items)", cases[index].character,
                                     be_format_count((double)serial->size).text);
    be_lines_draw(&chart, section, cases[index].name,
                  be_textf("Threads and placement: %s", subject.text).text);
    if (disturbed)
        be_headline(section, "for %s, " BE_WITHHELD, subject.text);
    else if (best.challenger)
        be_headline(section, "for %s, use %u threads with --pin %s: %s× as fast as serial",
                    subject.text, best.challenger->config.threads,
                    be_pin_names[best.challenger->config.pin],
                    be_format_number(1 / best.ratio.median).text);
    else
        be_headline(section, "for %s, no pool is clearly faster than serial", subject.text);
}

static void present(be_section *section) {
    section->recommends = true;
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        present_case(section, i);
}

const be_experiment be_experiment_threads = {
    .name = "threads",
    .question = "How many threads are best, and placed where?",
    .seconds = 7,
    .measure = measure,
    .present = present,
};
