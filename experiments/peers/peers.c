/* Is each executor and kernel as fast as anything else that a user could pick? */
#include "analysis/pairs.h"
#include "experiments/experiment.h"
#include "experiments/peers/seat.h"
#include "machine/placement.h"
#include "report/lines.h"
#include "report/palette.h"
#include "report/rows.h"

/* This process sleeps and wakes on the players' first CPU, which is free whenever it runs. */
static void sample_from_first_cpu(be_bench *bench, be_contender *contenders, size_t count,
                                  double budget_ns) {
    const be_topology *topology = &bench->rig->machine.topology;
    unsigned order[topology->cpu_count];
    be_place(topology, BE_PIN_COMPACT, order);
    be_mask before;
    const bool bound = be_mask_get(pthread_self(), &before) && be_bind(pthread_self(), order[0]);
    be_bench_sample(bench, contenders, count, budget_ns);
    if (bound)
        be_mask_set(pthread_self(), &before);
}

static be_status hold(be_bench *bench, const be_contest *contest, double budget_ns,
                      be_error *error) {
    be_bench_progress(bench, contest->title.text);
    be_seat seats[BE_MAX_PLAYERS];
    be_contender contenders[BE_MAX_PLAYERS];
    size_t count = 0;
    /* Preparing is mostly one thread's work, unless a runtime is being watched for its threads. */
    const bool together = contest->size > 1000000 && contest->cpus > 2;
    for (; contest->players[count].label; count++) {
        contenders[count] =
            be_seat_open(&seats[count], bench->rig, contest, &contest->players[count]);
        if (!together)
            be_seat_await(&seats[count], &contenders[count]);
    }
    for (size_t i = 0; together && i < count; i++)
        be_seat_await(&seats[i], &contenders[i]);
    sample_from_first_cpu(bench, contenders, count, budget_ns);
    be_status status = BE_OK;
    json_t *targets = json_object();
    for (size_t i = 0; i < count; i++) {
        const be_player *player = &contest->players[i];
        be_seat_close(&seats[i]);
        be_measurement measurement = {.label = player->label,
                                      .group = contest->title.text,
                                      .size = contest->size,
                                      .config = {.threads = contest->cpus, .pin = BE_PIN_NONE},
                                      .pinned = seats[i].pinned,
                                      .verified = !player->unchecked};
        if (status == BE_OK)
            status = be_bench_record(bench, &contenders[i], &measurement, error);
        json_object_set_new(targets, player->label, json_real(player->target));
    }
    json_t *facts = json_pack("{so}", contest->title.text, targets);
    if (status == BE_OK)
        return be_bench_facts(bench, facts, error);
    json_decref(facts);
    return status;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    be_contests contests;
    BE_TRY(be_contests_plan(bench, &contests, error));
    bench->precision = 0.01;
    bench->lookout.ignores_neighbours = true; /* the players would count as such */
    double weights = 0;
    for (size_t i = 0; i < contests.count; i++)
        weights += contests.at[i].weight;
    /* Making and checking the data takes what it takes, so the budget is for sampling alone. */
    const double budget_ns = be_bench_left_ns(bench) / 2;
    for (size_t i = 0; i < contests.count; i++)
        BE_TRY(hold(bench, &contests.at[i], budget_ns * contests.at[i].weight / weights, error));
    return BE_OK;
}

static double target_of(const be_study *study, const be_measurement *m) {
    return be_json_number_at(json_object_get(study->facts, m->group), m->label);
}

static const be_measurement *our_best(const be_study *study, int race) {
    const be_measurement *best = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == race && target_of(study, m) == 0 &&
            (!best || m->time.median < best->time.median))
            best = m;
    }
    return best;
}

static void present(be_section *section) {
    static const char *const outcomes[] = {"missed", "within noise", "met"};
    const be_study *study = section->study;
    be_rows chart = {.x = {.label = "breakeven's speed-up", .unit = BE_UNIT_TIMES},
                     .note_heading = "speed-up, target",
                     .level = 1};
    json_t *rows =
        be_table(section, "Against peers and floors",
                 "contest\trival\tits time\tours\tspeed-up (95% interval)\ttarget\toutcome");
    unsigned counts[BE_COUNT(outcomes)] = {0};
    BE_EACH_MEASUREMENT(m, study) {
        const double target = target_of(study, m);
        const be_measurement *ours = our_best(study, m->race);
        if (target <= 0 || !ours)
            continue;
        const be_interval gain = be_inverse(be_duel_of(m, ours).ratio);
        const size_t outcome = (size_t)(gain.low >= target) + (gain.high >= target);
        counts[outcome]++;
        const be_text speedup = be_format_number(gain.median), wanted = be_format_number(target);
        be_row(rows, "%s\t%s\t%s\t%s\t%s× (%s–%s)\t%s×\t%s", m->group, m->label,
               be_format_ns(m->time.median).text, be_format_ns(ours->time.median).text,
               speedup.text, be_format_number(gain.low).text, be_format_number(gain.high).text,
               wanted.text, outcomes[outcome]);
        be_rows_add(&chart,
                    (be_chart_row){.label = be_textf("%s: %s", m->group, m->label),
                                   .note = be_textf("%s×, %s×: %s", speedup.text, wanted.text,
                                                    outcomes[outcome]),
                                   .colour = (const char *[]){BE_WINE, BE_GREY, BE_INDIGO}[outcome],
                                   .value = gain});
    }
    be_rows_draw(&chart, section, "", "breakeven against its peers and the hardware's floors");
    be_headline(section, "targets met: %u; within noise: %u; missed: %u", counts[2], counts[1],
                counts[0]);
    section->table_is_answer = true;
}

const be_experiment be_experiment_peers = {
    .name = "peers",
    .question = "Is breakeven's own code as fast as its peers'? ('make bench' runs this)",
    .seconds = 120,
    .on_request = true,
    .measure = measure,
    .present = present,
};
