#include "experiments/peers/records.h"
#include "experiments/peers/seat.h"
#include "runtime/machine/placement.h"

#include <pthread.h>
#include <stdlib.h>

/* This process sleeps and wakes on the seats' first CPU, which is free whenever it runs. */
static void sample_from_first_cpu(be_bench *bench, be_timed *timed, size_t count,
                                  double budget_ns) {
    const be_topology *topology = &bench->rig->machine.topology;
    unsigned order[topology->cpu_count];
    be_place(topology, BE_PIN_COMPACT, order);
    be_mask before;
    const bool bound = be_mask_get(pthread_self(), &before) && be_bind(pthread_self(), order[0]);
    be_bench_sample(bench, timed, count, budget_ns);
    if (bound)
        be_mask_set(pthread_self(), &before);
}

static void add_fact(json_t *facts, const be_impl *impl, const char *what, double value) {
    json_object_set_new(facts, be_fact_key(impl->label, what).text, json_real(value));
}

static void add_facts(json_t *facts, const be_contest *contest, const be_impl *impl,
                      be_seat *seat) {
    json_object_set_new(facts, impl->label, json_real(impl->target));
    if (impl->allowance_ns > 0)
        add_fact(facts, impl, "allowance_ns", impl->allowance_ns);
    if (seat->turns && contest->busy_cpu)
        add_fact(facts, impl, "p99_ns", be_middle(seat->p99_ns, seat->turns));
    if (seat->turns && contest->gap_ns)
        add_fact(facts, impl, "idle_cpus", be_middle(seat->idle_cpus, seat->turns));
    if (impl->target == 0 && contest->idle_target > 0)
        add_fact(facts, impl, "most_idle_cpus", contest->idle_target * (contest->cpus - 1));
}

static be_status hold(be_bench *bench, const be_contest *contest, double budget_ns,
                      be_error *error) {
    be_bench_progress(bench, contest->title.text);
    be_seat seats[BE_MAX_IMPLS];
    be_timed timed[BE_MAX_IMPLS];
    size_t count = 0;
    /* Preparing is mostly one thread's work, unless a runtime is being watched for its threads, or
     * a plan times its first calls to choose between the CPU and the GPU. */
    const bool together = contest->size > 1000000 && contest->cpus > 2 &&
                          !be_config_has(&contest->impls->config, BE_ON_BOTH);
    for (; contest->impls[count].label; count++) {
        timed[count] = be_seat_open(&seats[count], bench->rig, contest, &contest->impls[count]);
        if (!together)
            be_seat_await(&seats[count], &timed[count]);
    }
    for (size_t i = 0; together && i < count; i++)
        be_seat_await(&seats[i], &timed[i]);
    sample_from_first_cpu(bench, timed, count, budget_ns);
    be_status status = BE_OK;
    json_t *targets = json_object();
    for (size_t i = 0; i < count; i++) {
        const be_impl *impl = &contest->impls[i];
        be_seat_close(&seats[i]);
        be_measurement measurement = {.label = impl->label,
                                      .group = contest->title.text,
                                      .size = contest->size,
                                      .config = {.threads = contest->cpus, .pin = BE_PIN_NONE},
                                      .placed = seats[i].pinned,
                                      .verified = !impl->unchecked};
        if (status == BE_OK)
            status = be_bench_record(bench, &timed[i], &measurement, error);
        add_facts(targets, contest, impl, &seats[i]);
    }
    json_t *facts = json_pack("{so}", contest->title.text, targets);
    if (status == BE_OK)
        return be_bench_facts(bench, facts, error);
    json_decref(facts);
    return status;
}

static be_status hold_all(be_bench *bench, be_status (*plan)(be_bench *, be_contests *, be_error *),
                          be_error *error) {
    be_contests *contests = calloc(1, sizeof *contests);
    if (!contests)
        return BE_NO_MEMORY(error);
    be_status status = plan(bench, contests, error);
    bench->precision = 0.01;
    bench->monitor.ignores_neighbours = true; /* the seats would count as such */
    double weights = 0;
    for (size_t i = 0; i < contests->count; i++)
        weights += contests->at[i].weight;
    /* Making and checking the data takes what it takes, so the budget is for sampling alone. */
    const double budget_ns = be_bench_left_ns(bench) / 2;
    for (size_t i = 0; status == BE_OK && i < contests->count; i++)
        status = hold(bench, &contests->at[i], budget_ns * contests->at[i].weight / weights, error);
    free(contests);
    return status;
}

be_status be_measure_peers(be_bench *bench, be_error *error) {
    return hold_all(bench, be_contests_plan, error);
}

be_status be_measure_feeding(be_bench *bench, be_error *error) {
    return hold_all(bench, be_feeding_plan, error);
}

be_status be_measure_schedule(be_bench *bench, be_error *error) {
    return hold_all(bench, be_schedule_plan, error);
}
