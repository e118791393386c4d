/* Who is fastest at each size, as the work for each byte grows? */
#include "base/parse.h"
#include "experiments/experiment.h"
#include "kernels/polynomial/polynomial.h"
#include "kernels/workloads.h"
#include "measure/plan.h"
#include "report/cells.h"

static const unsigned degrees[] = {1, 4, 16, 64, 256, 1024};

/* A degree is a multiplication and an addition, and an item is four bytes in and four out. */
static const double operations_a_byte = 2.0 / 8;

typedef struct podium {
    size_t count;
    be_measurement at[8];
} podium;

static void receive(void *context, const be_measurement *m) {
    podium *all = context;
    all->at[all->count] = *m;
    all->at[all->count++].time = be_median(m->samples.ns, m->samples.count);
}

static const be_measurement *fastest(const podium *all, const be_executor *except) {
    const be_measurement *best = NULL;
    for (const be_measurement *m = all->at; m < all->at + all->count; m++)
        if (m->config.executor != except && (!best || m->time.median < best->time.median))
            best = m;
    return best;
}

/* The rival is the best of another executor. All have had the same rounds. */
static json_t *cell_of(const podium *all, unsigned degree) {
    const be_measurement *best = fastest(all, NULL), *rival = fastest(all, best->config.executor);
    const bool clear = rival && be_ratio_side(be_duel_of(rival, best).ratio) > 0;
    return json_pack("{sI si si ss ss sf ss? sb sb sf}", "size", (json_int_t)best->size, "threads",
                     (int)best->config.threads, "degree", (int)degree, "executor",
                     best->config.executor->name, "label", be_config_label(&best->config).text,
                     "median_ns", best->time.median, "rival",
                     rival ? rival->config.executor->name : NULL, "clear", clear, "disturbed",
                     be_is_disturbed(&best->samples), "serial_ns", all->at[0].time.median);
}

static be_field plan_field(const be_bench *bench) {
    const unsigned cpus = bench->rig->machine.usable_cpus;
    be_field field = {0};
    be_field_add(&field, (be_config){.executor = &be_executor_serial, .pin = bench->pin});
    if (cpus > 1) {
        be_field_add(&field, (be_config){.executor = &be_executor_spawn, .threads = cpus});
        be_field_add(
            &field, (be_config){.executor = &be_executor_pool, .threads = cpus, .pin = bench->pin});
    }
    if (cpus > 4)
        be_field_add(&field,
                     (be_config){.executor = &be_executor_pool, .threads = 4, .pin = bench->pin});
    be_field_add(&field, (be_config){.executor = &be_executor_gpu, .streams = 1});
    be_field_add(&field, (be_config){.executor = &be_executor_gpu, .streams = BE_DEFAULT_STREAMS});
    return field;
}

static be_status race_column(be_bench *bench, be_field *field, uint64_t size, double budget_ns,
                             double *least_ns, be_error *error) {
    be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    for (size_t i = 0; i < BE_COUNT(degrees); i++) {
        podium all = {0};
        problem.params[BE_POLYNOMIAL_DEGREE] = degrees[i];
        be_race race = {.problem = &problem,
                        .size = size,
                        .budget_ns = budget_ns / (double)(size_t)BE_COUNT(degrees),

                        .receive = receive,
                        .receiver = &all};
        BE_TRY(be_race_try(bench, &race, field, error));
        *least_ns += race.least_ns;
        if (all.count && all.at[0].entrant == 0)
            BE_TRY(be_bench_facts(
                bench,
                json_pack("{so}",
                          be_textf("%llu at degree %u", (unsigned long long)size, degrees[i]).text,
                          cell_of(&all, degrees[i])),
                error));
    }
    return BE_OK;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    const be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    be_field field = plan_field(bench);
    BE_TRY(be_field_admit(bench, &problem, &field, error));
    if (bench->rig->machine.usable_cpus < 2 && !bench->rig->gpu.api)
        return BE_FAIL(error, BE_UNAVAILABLE, "with one CPU and no GPU, serial has no rival");
    be_list sizes = {0};
    be_list_add_range(&sizes, 10, bench->quick ? 100000 : 1000000, BE_STEPS_DECADES);
    be_list_add(&sizes, bench->quick ? 100000 : 5000000);
    double least_ns[BE_MAX_LIST] = {0};
    for (size_t at = 0; at < sizes.count; at++) {
        const double left_ns = be_bench_left_ns(bench);
        if (!bench->quick && be_next_cost_ns(&sizes, at, least_ns) > 1.5 * left_ns)
            return be_journal_note(
                bench->journal, BE_UNAVAILABLE,
                be_textf("%s items and more", be_format_count((double)sizes.values[at]).text).text,
                "no time is left; raise --budget", error);
        BE_TRY(race_column(bench, &field, sizes.values[at],
                           left_ns * be_share_of_rest(&sizes, at) / 2, &least_ns[at], error));
    }
    return BE_OK;
}

static bool is_won(const json_t *cell) {
    return json_is_true(json_object_get(cell, "clear")) &&
           !json_is_true(json_object_get(cell, "disturbed"));
}

static void summarise(be_section *section, const be_executor *executor) {
    size_t wins = 0;
    double smallest = INFINITY, largest = 0, lightest = INFINITY;
    const char *name;
    json_t *cell;
    json_object_foreach(section->study->facts, name, cell) {
        if (!is_won(cell) || strcmp(be_json_string_at(cell, "executor"), executor->name) != 0)
            continue;
        wins++;
        smallest = fmin(smallest, be_json_number_at(cell, "size"));
        largest = fmax(largest, be_json_number_at(cell, "size"));
        lightest = fmin(lightest, be_json_number_at(cell, "degree") * operations_a_byte);
    }
    if (wins)
        be_headline(section,
                    "%s is clearly fastest in %zu of %zu cases, between %s and %s items and from "
                    "%s operations a byte",
                    executor->name, wins, json_object_size(section->study->facts),
                    be_format_count(smallest).text, be_format_count(largest).text,
                    be_format_number(lightest).text);
}

static void present(be_section *section) {
    be_cells map = {.x_label = "items", .y_label = "operations for each byte moved"};
    json_t *rows = be_table(
               section, "Each case",
               "items\tdegree\tfastest\tits time\tserial's time\tlead over the next executor"),
           *cell;
    const char *name;
    size_t unjudged = 0;
    bool beyond_threads = false;
    json_object_foreach(section->study->facts, name, cell) {
        const be_executor *executor = be_executor_find(be_json_string_at(cell, "executor"));
        const double size = be_json_number_at(cell, "size"),
                     degree = be_json_number_at(cell, "degree"),
                     best_ns = be_json_number_at(cell, "median_ns"),
                     serial_ns = be_json_number_at(cell, "serial_ns");
        if (!executor || best_ns <= 0)
            continue;
        const char *label = be_json_string_at(cell, "label");
        const bool disturbed = json_is_true(json_object_get(cell, "disturbed"));
        unjudged += disturbed;
        const double threads = be_json_number_at(cell, "threads");
        beyond_threads |=
            executor == &be_executor_pool && threads > 0 && serial_ns / best_ns > 1.2 * threads;
        be_cells_add(
            &map, (be_cell){.x = size,
                            .y = degree * operations_a_byte,
                            .colour = is_won(cell) ? executor->colour : "#FFFFFF",
                            .title = disturbed      ? be_textf("disturbed")
                                     : is_won(cell) ? be_textf("%s", label)
                                                    : be_textf("%s ≈ %s", executor->name,
                                                               be_json_string_at(cell, "rival")),
                            .detail = be_textf("%s×", be_format_number(serial_ns / best_ns).text)});
        be_row(rows, "%s\t%.0f\t%s\t%s\t%s\t%s", be_format_count(size).text, degree, label,
               be_format_ns(best_ns).text, be_format_ns(serial_ns).text,
               disturbed      ? "disturbed"
               : is_won(cell) ? "clear"
                              : "unclear");
    }
    for (const be_executor *const *executor = be_executors; *executor; executor++)
        summarise(section, *executor);
    if (unjudged)
        be_headline(section, "there is no winner in %zu of %zu cases, as the machine was disturbed",
                    unjudged, map.count);
    if (beyond_threads)
        be_remark(section, "a pool can gain more than its number of threads, since each core "
                           "brings a cache of its own");
    if (map.count)
        be_remark(section, "the work is the polynomial, with its degree as the dial; one-off costs "
                           "are not counted, and a GPU copies from pinned memory");
    be_cells_draw(&map, section, "", "The fastest executor, and its speed-up over serial");
}

const be_experiment be_experiment_winners = {
    .name = "winners",
    .question = "Who is fastest at each size, as the work for each byte grows?",
    .seconds = 7,
    .measure = measure,
    .present = present,
};
