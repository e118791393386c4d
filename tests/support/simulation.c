#include "tests/support/simulation.h"

#include "tests/support/support.h"

enum { MOST_MEASUREMENTS = 2000 };

static bool can_run(void *subject, int number, uint64_t size) {
    const simulation *sim = subject;
    return !sim->chosen || sim->chosen[number];
}

static int64_t now_ns(void *subject) {
    return (int64_t)((simulation *)subject)->now_ns;
}

static void foresee(void *subject, double required_ns) {
    simulation *sim = subject;
    if (sim->study.count && sim->first_forecast_ns == 0)
        sim->first_forecast_ns = sim->now_ns + required_ns;
}

static be_measurement *record_for(simulation *sim, const be_task *task, int number) {
    static char labels[BE_MOST_CONFIGS][8];
    be_measurement *m = (be_measurement *)be_race_find(&sim->study, task->race, number);
    if (m)
        return m;
    assert_true(sim->study.count < MOST_MEASUREMENTS);
    snprintf(labels[number], sizeof *labels, "%d", number);
    m = &sim->study.measurements[sim->study.count++];
    *m = (be_measurement){.label = labels[number],
                          .group = sim->search.group,
                          .size = task->size,
                          .race = task->race,
                          .number = number,
                          .stage = task->stage,
                          .samples.searched = true};
    return m;
}

static void measure(simulation *sim, const be_task *task, int number, bool slow, bool robbed) {
    const world *w = sim->world;
    be_measurement *m = record_for(sim, task, number);
    be_samples *samples = &m->samples;
    assert_true(!samples->count || samples->process[samples->count - 1] < sim->processes);
    const double ns = w->true_ns(w, number, (double)task->size),
                 own = exp(w->drift * random_normal(&sim->random)) * (number && slow ? 1.4 : 1) *
                       (number && robbed ? 100 : 1);
    const int rounds = w->one_round || ns > 1e6 ? 1 : BE_MOST_ROUNDS;
    m->effort.own_ns = rounds * (w->sample_ns + (ns > 1e7 ? 1 : 2) * ns);
    m->first_effort = m->effort;
    for (int round = 0; round < rounds; round++, sim->samples++) {
        samples->ns[samples->count] = ns * own * exp(w->noise * random_normal(&sim->random)) *
                                      (w->noise > 0 && be_random_unit(&sim->random) < 0.03 ? 3 : 1);
        samples->flagged[samples->count] = robbed;
        samples->process[samples->count++] = sim->processes;
    }
    m->time = be_samples_time(samples);
    m->level_ns = m->time.median;
    sim->now_ns += m->effort.own_ns;
}

static be_status carry_out(void *subject, const be_task *task, be_error *unused) {
    simulation *sim = subject;
    const bool slow = be_random_unit(&sim->random) < sim->world->slow_share,
               robbed = be_random_unit(&sim->random) < sim->world->robbed;
    for (int number = 0; (size_t)number < sim->search.count; number++) {
        if (!task->cases[number])
            continue;
        const be_start start = sim->configs[number].start;
        assert_false(start == BE_START_OWN && sim->started);
        sim->now_ns += start == BE_START_SHARED && !sim->started ? sim->world->start_ns : 0;
        sim->started |= start == BE_START_SHARED;
        measure(sim, task, number, slow, robbed);
    }
    return BE_OK;
}

simulation *simulation_of(const world *w, uint64_t seed) {
    static simulation sim;
    static be_measurement measurements[MOST_MEASUREMENTS];
    sim = (simulation){.world = w, .random.seed = seed, .study.measurements = measurements};
    sim.search = (be_search){.configs = sim.configs,
                             .count = BE_MAX(2, w->configs),
                             .own_sizes = true,
                             .case_count = 1,
                             .pairs = sim.pairs,
                             .with_first = true,
                             .group = "",
                             .first_race = 1,
                             .start_ns = w->start_ns,
                             .subject = &sim,
                             .can_run = can_run};
    be_list_add_range(&sim.search.sizes, 1, 100000000, BE_STEPS_SIZES);
    for (int number = 1; (size_t)number < BE_MIN(sim.search.count, BE_MAX_CONFIGS); number++)
        sim.pairs[sim.search.pair_count++] = (be_pair){.challenger = number};
    return &sim;
}

void simulate(simulation *sim, double budget_ns) {
    be_search_run run = {.search = &sim->search,
                         .study = &sim->study,
                         .first = true,
                         .deadline_ns = (int64_t)(sim->now_ns + budget_ns),
                         .process_ns = sim->world->process_ns,
                         .now_ns = now_ns,
                         .carry_out = carry_out,
                         .foresee = foresee};
    for (bool again = true; again; sim->processes++, run.first = false) {
        assert_true(sim->processes < 1000);
        sim->now_ns += sim->world->process_ns;
        sim->started = false;
        assert_ok(be_search_follow(&run, &again, &error));
    }
}

be_crossing simulated_crossing(const simulation *sim, int number) {
    be_duels duels;
    be_pair_duels(&sim->study, (be_pair){.challenger = number}, &duels);
    return be_crossing_find(&duels);
}
