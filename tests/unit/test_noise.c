/* Noticing a disturbed machine, and withholding what it cannot support. All figures are made up. */
#include "experiments/experiment.h"
#include "report/section.h"
#include "stats/faster.h"
#include "tests/support/support.h"

/* Whether the second of two readings, a second apart, counts as disturbed. */
static bool judged(unsigned allowed, unsigned usable, be_load change) {
    const be_machine machine = {.topology = {.cpu_count = allowed}, .usable_cpus = usable};
    be_load_monitor monitor = {0};
    assert_false(be_load_monitor_judge(&monitor, &machine, (be_load){.at_ns = 1}));
    change.at_ns = 1000000001;
    return be_load_monitor_judge(&monitor, &machine, change);
}

static void quota_steal_and_neighbours_disturb_but_our_own_load_does_not(void **state) {
    assert_false(judged(4, 4, (be_load){.busy_ns = 4e9, .own_ns = 3.8e9, .stolen_ns = 0.1e9}));
    assert_true(judged(4, 4, (be_load){.throttled_periods = 1}));
    assert_true(judged(4, 4, (be_load){.stolen_ns = 0.5e9}));
    assert_true(judged(4, 4, (be_load){.busy_ns = 4e9, .own_ns = 3.2e9}));
    assert_false(judged(64, 4, (be_load){.busy_ns = 40e9, .own_ns = 4e9}));
    /* A second breakeven on the same one of 64 CPUs, a neighbour on another, and our own threads.
     */
    assert_true(judged(64, 64, (be_load){.busy_ns = 1e9, .own_ns = 0.5e9, .queued_ns = 0.5e9}));
    assert_false(judged(64, 64, (be_load){.busy_ns = 2e9, .own_ns = 1e9}));
    assert_false(judged(64, 64, (be_load){.busy_ns = 1e9, .own_ns = 1e9, .queued_ns = 0.5e9}));
}

/* How many of 1000 rounds of 1 ms are flagged on 2 CPUs, when steal is counted in ticks of 10 ms.
 */
static int flagged_rounds(double stolen_cpus, int robbed_rounds) {
    const be_machine machine = {.topology = {.cpu_count = 2}, .usable_cpus = 2};
    be_load_monitor monitor = {0};
    int flagged = 0;
    for (int round = 0; round <= 1000; round++) {
        const int ticks = (int)(stolen_cpus * BE_MIN(round, robbed_rounds) / 10);
        flagged += be_load_monitor_judge(
            &monitor, &machine,
            (be_load){.at_ns = 1 + round * 1000000L, .stolen_ns = ticks * 10e6});
    }
    return flagged;
}

static void steady_theft_flags_the_rounds_between_ticks(void **state) {
    assert_in_range(flagged_rounds(0.5, 1000), 950, 1000);
    assert_in_range(flagged_rounds(0.5, 400), 360, 440);
    assert_in_range(flagged_rounds(0.1, 1000), 0, 10);
}

/* At the sizes from `from` to `to`, that many of the 8 rounds are flagged. */
typedef struct noise {
    size_t flagged;
    uint64_t from, to;
    bool no_overhead; /* then the pool wins at every size */
} noise;

static be_text headlines_of(const be_study *study) {
    be_section section;
    be_section_init(&section, study, &(be_canvas){0});
    be_present_study(&section);
    be_text all_of_them = {""};
    const json_t *line;
    BE_JSON_EACH(line, section.headlines) {
        all_of_them = be_textf("%s%s\n", all_of_them.text, json_string_value(line));
    }
    be_section_free(&section);
    return all_of_them;
}

/* A pool that passes serial at 1333 items, raced twice at every size. */
static be_text headlines(const char *kind, const char *group, noise during) {
    static be_measurement all[40];
    be_study study = {.name = kind,
                      .kind = kind,
                      .items = "items",
                      .measurements = all,
                      .facts = json_pack("{ss}", "disturbed_by", "a CPU quota")};
    for (uint64_t size = 1; size <= 1000000; size *= 10) {
        for (int i = 0; i < 4; i++) {
            const double ns =
                i % 2 ? (during.no_overhead ? 0 : 1000) + (double)size / 4 : (double)size;
            be_measurement *m = &all[study.count];
            *m = (be_measurement){.label = "x",
                                  .group = group,
                                  .picked = "",
                                  .shortcut = "",
                                  .size = size,
                                  .config = {i % 2 ? "pool" : "serial", .threads = i % 2 ? 4 : 1},
                                  .race = (int)study.count++ / 2,
                                  .number = i % 2,
                                  .time = {ns, ns, ns},
                                  .samples.count = 8};
            for (size_t round = 0; round < 8; round++)
                m->samples.ns[round] = ns, m->samples.flagged[round] = size >= during.from &&
                                                                       size <= during.to &&
                                                                       round < during.flagged;
        }
    }
    const be_text text = headlines_of(&study);
    json_decref(study.facts);
    return text;
}

static be_text first_headline(const char *kind, const char *group, noise during) {
    be_text text = headlines(kind, group, during);
    text.text[strcspn(text.text, "\n")] = '\0';
    return text;
}

static void advice_is_rough_once_most_samples_are_flagged(void **state) {
    static const char *const cases[][3] = {{"sweep", "", "beats serial from"},
                                           {"threads", "small", "use 4 threads"},
                                           {"program", "", "the fewest within 5%"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        assert_non_null(strstr(
            first_headline(cases[i][0], cases[i][1], (noise){4, 1, UINT64_MAX}).text, cases[i][2]));
        const be_text rough = headlines(cases[i][0], cases[i][1], (noise){5, 1, UINT64_MAX});
        assert_non_null(strstr(rough.text, "rough, since a CPU quota took time away from 62%"));
        assert_non_null(strstr(rough.text, cases[i][2]));
    }
}

static void a_verdict_cut_short_by_disturbance_says_so(void **state) {
    assert_non_null(strstr(first_headline("sweep", "", (noise){8, 10000, UINT64_MAX}).text,
                           "disturbed above 1k"));
    assert_non_null(strstr(first_headline("sweep", "", (noise){8, 1, 10, .no_overhead = true}).text,
                           "unclear below 100"));
}

static void figures_from_disturbed_rows_are_marked(void **state) {
    assert_null(
        strstr(headlines("two-determinants", "", (noise){4, 1, UINT64_MAX}).text, "disturbed"));
    assert_non_null(strstr(headlines("two-determinants", "", (noise){5, 1000000, UINT64_MAX}).text,
                           "disturbed in 4 of 28 measurements"));
}

/* Serial takes 1000 ns, and a pool of 2 a steady 500. The compact pool of 4 is noisy. */
static be_text advice_for(double compact_ns, double scatter_ns) {
    const struct {
        be_config config;
        double ns, spread_ns;
    } rows[] = {{{"serial", .threads = 1}, 1000, 0},
                {{"pool", .threads = 2}, 500, 0},
                {{"pool", .threads = 4}, compact_ns, 0.45 * compact_ns},
                {{"pool", .threads = 4, .pin = BE_PIN_SCATTER}, scatter_ns, 0}};
    static be_measurement all[BE_COUNT(rows)];
    for (size_t i = 0; i < BE_COUNT(rows); i++) {
        all[i] = (be_measurement){.label = "x",
                                  .group = "small",
                                  .picked = "",
                                  .shortcut = "",
                                  .size = 1000,
                                  .config = rows[i].config,
                                  .samples.count = 8};
        for (size_t round = 0; round < 8; round++)
            all[i].samples.ns[round] = rows[i].ns + (round % 2 ? 1 : -1) * rows[i].spread_ns;
    }
    return headlines_of(&(be_study){.name = "threads",
                                    .kind = "threads",
                                    .items = "items",
                                    .measurements = all,
                                    .count = BE_COUNT(rows)});
}

static void noise_does_not_choose_a_placement(void **state) {
    assert_non_null(strstr(advice_for(350, 340).text, "4 threads with --pin compact"));
    assert_non_null(strstr(advice_for(350, 150).text, "4 threads with --pin scatter"));
    assert_non_null(strstr(advice_for(600, 340).text, "4 threads with --pin scatter"));
}

/* Against 16 threads that take 100 and 500 ns by turns, and so tie with anything in between. */
static unsigned threads_advised(be_config rival, double rival_ns) {
    be_measurement both[2] = {{.label = "a", .config = {"pool", .threads = 16}, .samples.count = 8},
                              {.label = "b", .config = rival, .samples.count = 8}};
    for (size_t round = 0; round < 8; round++)
        both[0].samples.ns[round] = round % 2 ? 100 : 500, both[1].samples.ns[round] = rival_ns;
    const be_timing timings[] = {{&both[0].config, 300, &both[0]},
                                 {&both[1].config, rival_ns, &both[1]}};
    return timings[be_recommend(timings, 2)].config->threads;
}

static void noise_does_not_excuse_a_far_slower_config(void **state) {
    assert_int_equal(threads_advised((be_config){"pool", .threads = 4}, 310), 4);
    assert_int_equal(threads_advised((be_config){"pool", .threads = 4}, 450), 16);
    assert_int_equal(threads_advised((be_config){"serial", .threads = 1}, 450), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quota_steal_and_neighbours_disturb_but_our_own_load_does_not),
        cmocka_unit_test(steady_theft_flags_the_rounds_between_ticks),
        cmocka_unit_test(advice_is_rough_once_most_samples_are_flagged),
        cmocka_unit_test(a_verdict_cut_short_by_disturbance_says_so),
        cmocka_unit_test(figures_from_disturbed_rows_are_marked),
        cmocka_unit_test(noise_does_not_choose_a_placement),
        cmocka_unit_test(noise_does_not_excuse_a_far_slower_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
