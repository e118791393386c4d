/* Noticing a disturbed machine, and withholding what it cannot support. All figures are made up. */
#include "experiments/experiment.h"
#include "tests/support/support.h"

/* Whether the second of two readings, a second apart, counts as disturbed. */
static bool judged(unsigned allowed, unsigned usable, be_load change) {
    const be_machine machine = {.topology = {.cpu_count = allowed}, .usable_cpus = usable};
    be_lookout lookout = {0};
    assert_false(be_lookout_judge(&lookout, &machine, (be_load){.at_ns = 1}));
    change.at_ns = 1000000001;
    return be_lookout_judge(&lookout, &machine, change);
}

static void quota_steal_and_neighbours_disturb_but_our_own_load_does_not(void **state) {
    assert_false(judged(4, 4, (be_load){.busy_ns = 4e9, .own_ns = 3.8e9, .stolen_ns = 0.1e9}));
    assert_true(judged(4, 4, (be_load){.throttled_periods = 1}));
    assert_true(judged(4, 4, (be_load){.stolen_ns = 0.5e9}));
    assert_true(judged(4, 4, (be_load){.busy_ns = 4e9, .own_ns = 3.2e9}));
    assert_false(judged(64, 4, (be_load){.busy_ns = 40e9, .own_ns = 4e9}));
}

/* How many of 1000 rounds of 1 ms are flagged on 2 CPUs, when steal is counted in ticks of 10 ms.
 */
static int flagged_rounds(double stolen_cpus, int robbed_rounds) {
    const be_machine machine = {.topology = {.cpu_count = 2}, .usable_cpus = 2};
    be_lookout lookout = {0};
    int flagged = 0;
    for (int round = 0; round <= 1000; round++) {
        const int ticks = (int)(stolen_cpus * BE_MIN(round, robbed_rounds) / 10);
        flagged +=
            be_lookout_judge(&lookout, &machine,
                             (be_load){.at_ns = 1 + round * 1000000L, .stolen_ns = ticks * 10e6});
    }
    return flagged;
}

static void steady_theft_flags_the_rounds_between_ticks(void **state) {
    assert_in_range(flagged_rounds(0.5, 1000), 950, 1000);
    assert_in_range(flagged_rounds(0.5, 400), 360, 440);
    assert_in_range(flagged_rounds(0.1, 1000), 0, 10);
}

/* A pool that passes serial at 1333 items, raced twice at every size. From the size `from` on, that
 * many of the 8 rounds are flagged. */
static be_text first_headline(const char *kind, const char *group, size_t flagged, uint64_t from) {
    static be_measurement all[40];
    be_study study = {.name = kind, .kind = kind, .items = "items", .measurements = all};
    for (uint64_t size = 1; size <= 1000000; size *= 10) {
        for (int i = 0; i < 4; i++) {
            const double ns = i % 2 ? 1000 + (double)size / 4 : (double)size;
            be_measurement *m = &all[study.count];
            *m = (be_measurement){
                .label = "x",
                .group = group,
                .picked = "",
                .shortcut = "",
                .size = size,
                .config = {i % 2 ? &be_executor_pool : &be_executor_serial, i % 2 ? 4 : 1},
                .race = (int)study.count++ / 2,
                .entrant = i % 2,
                .time = {ns, ns, ns},
                .samples.count = 8};
            for (size_t round = 0; round < 8; round++)
                m->samples.ns[round] = ns,
                m->samples.flagged[round] = size >= from && round < flagged;
        }
    }
    be_section section;
    be_section_init(&section, &study, &(be_canvas){0});
    be_present_study(&section);
    const be_text headline =
        be_textf("%s", json_string_value(json_array_get(section.headlines, 0)));
    be_section_free(&section);
    return headline;
}

static void advice_is_withheld_once_most_samples_are_flagged(void **state) {
    static const char *const cases[][3] = {{"sweep", "", "beats serial from"},
                                           {"threads", "small", "use 4 threads"},
                                           {"program", "", "the fewest within 5%"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        assert_non_null(strstr(first_headline(cases[i][0], cases[i][1], 4, 1).text, cases[i][2]));
        assert_non_null(strstr(first_headline(cases[i][0], cases[i][1], 5, 1).text, "withheld"));
    }
}

static void a_verdict_cut_short_by_disturbance_says_so(void **state) {
    assert_non_null(strstr(first_headline("sweep", "", 8, 10000).text,
                           "loses up to 1k, and the machine was disturbed above"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quota_steal_and_neighbours_disturb_but_our_own_load_does_not),
        cmocka_unit_test(steady_theft_flags_the_rounds_between_ticks),
        cmocka_unit_test(advice_is_withheld_once_most_samples_are_flagged),
        cmocka_unit_test(a_verdict_cut_short_by_disturbance_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
