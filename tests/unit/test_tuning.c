/* Decisions and advice from made-up costs, and the profile that stores them. */
#include "base/parse.h"
#include "report/pragma.h"
#include "runtime/profile/parameters.h"
#include "runtime/profile/profile.h"
#include "stats/advice.h"
#include "stats/curves.h"
#include "stats/decide.h"
#include "subjects/workload/configs.h"
#include "tests/support/support.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct rule {
    const char *executor;
    unsigned threads, streams;
    double overhead_ns, item_ns, once_ns;
    bool resident;
} rule;

/* By hand: the pool of 4 passes serial at 1333 items, and the GPU passes that pool at 95,000. The
 * pool of 8 is never 5% ahead of the pool of 4. */
static const rule rules[] = {
    {"serial", 1, 0, 0, 1, 0},
    {"pool", 8, 0, 1000, 0.245, 1e6},
    {"pool", 4, 0, 1000, 0.25, 1e6},
    {"gpu", 1, 4, 20000, 0.05, 3e8},
    {"gpu-resident", 1, 1, 8000, 0.001, 3e8, true},
};

static be_tuning tuning;

static double true_ns(size_t curve, double size) {
    return rules[curve].overhead_ns + rules[curve].item_ns * size;
}

static void make_tuning(const char *name, double noise, uint64_t seed) {
    be_random random = {.seed = seed};
    be_list sizes = {0};
    be_list_add_range(&sizes, 1, 10000000, BE_STEPS_SIZES);
    tuning = (be_tuning){
        .key.workload = name, .items = "items", .input_item_bytes = 4, .count = BE_COUNT(rules)};
    for (size_t i = 0; i < BE_COUNT(rules); i++) {
        be_curve *curve = &tuning.curves[i];
        curve->config =
            (be_choice){rules[i].executor, "pinned", rules[i].threads, rules[i].streams};
        curve->resident = rules[i].resident;
        for (size_t at = sizes.count; at-- > 0;) {
            const double ns =
                true_ns(i, (double)sizes.values[at]) * exp(noise * random_normal(&random));
            be_curve_add(curve, sizes.values[at],
                         (be_cost){ns, ns * rules[i].threads, rules[i].once_ns});
        }
    }
    be_decide(&tuning);
}

static void the_table_takes_the_leanest_of_the_best(void **state) {
    make_tuning("sum", 0, 1);
    assert_int_equal(tuning.range_count, 3);
    assert_memory_equal(tuning.picks, ((unsigned[]){0, 2, 3}), 3 * sizeof(unsigned));
    /* Each change waits until the newcomer leads by 5%: at 1424 and at 101,266 items. */
    assert_in_range(tuning.froms[1], 1424, 1424 * 1.15);
    assert_in_range(tuning.froms[2], 101266, 101266 * 1.15);
    assert_int_equal(be_pick(&tuning, 0)->threads, 1);
    assert_int_equal(be_pick(&tuning, tuning.froms[1] - 1)->threads, 1);
    assert_int_equal(be_pick(&tuning, tuning.froms[1])->threads, 4);
    assert_int_equal(be_pick(&tuning, UINT64_MAX)->streams, 4);
}

static void noise_neither_fragments_the_table_nor_misleads_it(void **state) {
    size_t ranges = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        make_tuning("sum", 0.02, seed);
        ranges += tuning.range_count;
        for (uint64_t size = 1; size < 10000000; size += size / 8 + 1) {
            double best_ns = INFINITY;
            for (size_t i = 0; i < 4; i++)
                best_ns = fmin(best_ns, true_ns(i, (double)size));
            assert_true(true_ns(be_tuning_pick(&tuning, size) - tuning.curves, (double)size) <
                        1.25 * best_ns);
        }
    }
    assert_in_range(ranges, 300, 400);
}

static size_t advised(be_question question, be_advice *advice) {
    assert_ok(be_advise(&tuning, &tuning, question, advice, &error));
    return advice->chosen.curve - tuning.curves;
}

static be_measurement records[1000];

static void record(be_study *study, int number, uint64_t size, const double *times_ns,
                   size_t count) {
    be_measurement *m = &study->measurements[study->count++];
    *m = (be_measurement){
        .number = number, .size = size, .race = (int)size, .samples.searched = true};
    for (; m->samples.count < count && times_ns[m->samples.count] > 0; m->samples.count++) {
        m->samples.ns[m->samples.count] = times_ns[m->samples.count];
        m->samples.process[m->samples.count] = m->samples.count;
    }
    m->time = be_samples_time(&m->samples);
}

static void one_slow_or_lucky_process_does_not_count(void **state) {
    static const struct {
        double times_ns[3], expected_ns; /* 0: no such process */
    } cases[] = {{{90, 10, 11}, 11}, {{10, 90, 11}, 11}, {{11, 10, 90}, 11}, {{1, 11, 10}, 10},
                 {{90, 10, 0}, 10},  {{10, 90, 0}, 10},  {{90, 0, 0}, 90}};
    const be_config serial = BE_CONFIG(&be_executor_serial, 0);
    be_study study = {.measurements = records};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        record(&study, 0, i + 1, cases[i].times_ns, 3);
    be_study_level(&study);
    be_curves_of(&study, false, &serial, 1, &tuning);
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_near(be_curve_measured(tuning.curves, i + 1)->ns, cases[i].expected_ns, 1e-9);
}

/* The machine is twice as slow in processes 2 to 4, which are the only ones that ran the better. */
static void configs_from_different_processes_are_compared_on_equal_terms(void **state) {
    be_study study = {.measurements = records};
    record(&study, 0, 1, (double[]){100, 100, 200, 200, 200, 100, 100}, 7);
    record(&study, 1, 1, (double[]){50, 50, 100, 100, 100, 50, 50}, 7);
    record(&study, 2, 1, (double[]){80, 80, 80}, 3);
    for (size_t i = 0; i < 3; i++)
        records[2].samples.process[i] += 2;
    be_study_level(&study);
    assert_near(records[0].level_ns, 100, 1e-6);
    assert_near(records[1].level_ns, 50, 1e-6);
    assert_near(records[2].level_ns, 40, 1e-6);
}

/* Uneven work, on which equal shares gain 4/3 and any chunk that gives each thread 4 to 64 gains 2.
 * OpenMP has ten times the overhead, and is the fastest of all at the largest size. */
static double uneven_ns(const be_config *config, uint64_t size) {
    const bool pragma = be_executor_of(config)->schedule,
               balanced = config->chunk && size / config->chunk >= 8;
    return config->threads == 1
               ? 10.0 * (double)size
               : (pragma ? 10000 : 1000) + (balanced ? 5 : 7.5) * (double)size * (pragma ? 0.9 : 1);
}

static void chunks_are_chosen_for_each_size_and_openmp_is_only_advised_on(void **state) {
    static be_tuning pragma;
    be_study study = {.measurements = records};
    be_configs all = {3,
                      {BE_CONFIG(&be_executor_serial, 0),
                       BE_CONFIG(&be_executor_pool, .threads = 2),
                       BE_CONFIG(&be_executor_openmp, .threads = 2)}};
    be_list sizes = {0};
    be_list_add_range(&sizes, 10, 10000000, BE_STEPS_SIZES);
    for (const uint64_t *size = sizes.values; size < sizes.values + sizes.count; size++) {
        for (const be_config *config = all.at; config < all.at + 3; config++) {
            be_configs variants;
            be_configs_vary(&(be_machine){0}, config, *size, BE_TUNED_VARIANTS, &variants);
            be_configs_add(&variants, *config);
            for (const be_config *variant = variants.at; variant < variants.at + variants.count;
                 variant++) {
                size_t number = 0;
                while (number < all.count && !be_same_config(&all.at[number], variant))
                    number++;
                if (number == all.count)
                    be_configs_add(&all, *variant);
                record(&study, (int)number, *size, &(double){uneven_ns(variant, *size)}, 1);
            }
        }
    }
    be_study_level(&study);
    be_curves_of(&study, false, all.at, 3, &tuning);
    be_decide(&tuning);
    for (uint64_t size = 10; size < 10000000; size += size / 7) {
        const be_config *pick = be_pick(&tuning, size);
        assert_false(be_config_has(pick, BE_FOREIGN_THREADS));
        assert_true(uneven_ns(pick, size) <
                    1.15 * fmin(10.0 * (double)size, 1000 + 5.0 * (double)size));
    }
    assert_true(be_decide_pragma(&tuning, &pragma));
    /* 10,000 + 4.5 n is 5% under 10 n from 1,991 on. */
    assert_in_range(be_pragma_threshold(&pragma), 1991, 1991 * 1.15);
    assert_non_null(
        strstr(be_pragma_text(&pragma, 1000000).text, "num_threads(2) schedule(dynamic, "));
}

static void one_off_costs_change_the_advice(void **state) {
    make_tuning("sum", 0, 1);
    be_advice advice;
    assert_int_equal(advised((be_question){.size = 1000000}, &advice), 3);
    assert_near(advice.chosen.call_ns, 70000, 1);
    assert_int_equal(advice.runner_up.curve->config.threads, 8);
    assert_int_equal(advised((be_question){1000000, 1}, &advice), 0);
    assert_int_equal(advised((be_question){1000000, 100}, &advice), 2);
    assert_near(advice.chosen.score_ns, 1e6 + 100 * 251000, 1);
    assert_int_equal(advised((be_question){1000000, 1000000}, &advice), 3);
    advised((be_question){.size = 100000000}, &advice);
    assert_near(advice.chosen.call_ns, 20000 + 0.05 * 100000000, 1);
    assert_int_equal(advised((be_question){.size = 1000000, .pageable = true}, &advice), 2);
}

static void resident_data_charges_the_cpu_for_the_trip(void **state) {
    make_tuning("sum", 0, 1);
    be_advice advice;
    assert_int_equal(advised((be_question){100, 1, true}, &advice), 4);
    assert_near(advice.chosen.score_ns, 8000.1, 0.01);
    assert_near(advice.runner_up.call_ns, 100 + 20005, 1);
    tuning.count = 3;
    assert_fails(be_advise(&tuning, &tuning, (be_question){100, 1, true}, &advice, &error),
                 BE_UNAVAILABLE, "not measured on a GPU");
}

static void estimates_divide_the_work_until_memory_holds_it_back(void **state) {
    make_tuning("sum", 0, 1);
    static be_tuning guess;
    be_estimate(&tuning, 1000, 100, 0, &guess);
    assert_int_equal(be_pick(&guess, 1000)->threads, 8);
    assert_near(be_tuning_pick(&guess, 1000)->costs[0].ns, 1000 + 12500, 1);
    be_estimate(&tuning, 1000, 100, 640, &guess);
    assert_int_equal(be_pick(&guess, 1000)->threads, 4);
    be_estimate(&tuning, 5, 100, 0, &guess);
    assert_int_equal(be_pick(&guess, 5)->threads, 1);
}

static be_status store(const char *path, const char *name) {
    make_tuning(name, 0, 1);
    json_t *json = json_pack("[o]", be_tuning_to_json(&tuning));
    const be_status status = be_profile_store(path, json, false, &error);
    json_decref(json);
    return status;
}

static void processes_that_save_at_once_lose_nothing(void **state) {
    const be_path path = be_pathf("%s/profile.json", scratch_folder().text);
    for (int writer = 0; writer < 4; writer++) {
        if (fork() != 0)
            continue;
        for (int i = 0; i < 5; i++)
            store(path.text, be_textf("w%d-%d", writer, i).text);
        _exit(0);
    }
    while (wait(NULL) > 0)
        continue;
    be_profile *profile;
    assert_ok(be_profile_load(path.text, &profile, &error));
    assert_int_equal(profile->count, 20);
    assert_string_equal(be_pick(be_profile_find(profile, "w3-4"), 50000)->executor, "pool");
    assert_null(be_profile_find(profile, "other"));
    be_profile_free(profile);
}

static void damaged_profiles_are_named_and_never_replaced(void **state) {
    static const char *const cases[][2] = {
        {"{\"format\":\"breakeven-pro", "line 1: not valid JSON, or cut off"},
        {"[]", "not a breakeven profile"},
        {"{\"format\":\"breakeven-profile\",\"version\":3}", "newer release"},
    };
    const be_path folder = scratch_folder(), path = be_pathf("%s/p", folder.text);
    be_profile *profile;
    assert_fails(be_profile_load(path.text, &profile, &error), BE_UNAVAILABLE, "cannot open");
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        write_file(folder.text, "p", cases[i][0]);
        assert_fails(store(path.text, "sum"), BE_FAILED, cases[i][1]);
        assert_fails(be_profile_load(path.text, &profile, &error), BE_FAILED, cases[i][1]);
    }
    write_file(folder.text, "p",
               "\xef\xbb\xbf{\"format\":\"breakeven-profile\",\"version\":1,\"workloads\":{\"x\":{"
               "\"candidates\":[{}]}}}");
    assert_fails(be_profile_load(path.text, &profile, &error), BE_FAILED,
                 "workload x: candidate 0");
}

static void parameters_are_compared_by_meaning(void **state) {
    const char *presets = "low=100, lower=1, high=150";
    assert_true(be_same_parameters("low=50, high=90", "high=9e1,low=50.0", presets));
    assert_true(be_same_parameters("own input of 7, low=50", "low=50, high=150", presets));
    assert_true(be_same_parameters("low=50", "low=1, low=50", presets));
    assert_false(be_same_parameters("low=50", "lower=50", presets));
    assert_false(be_same_parameters("low=50", "low=50x", presets));
    assert_false(be_same_parameters("", "width=0", presets));
    assert_false(be_same_parameters("", "low", presets));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_compared_by_meaning),
        cmocka_unit_test(the_table_takes_the_leanest_of_the_best),
        cmocka_unit_test(noise_neither_fragments_the_table_nor_misleads_it),
        cmocka_unit_test(configs_from_different_processes_are_compared_on_equal_terms),
        cmocka_unit_test(one_slow_or_lucky_process_does_not_count),
        cmocka_unit_test(chunks_are_chosen_for_each_size_and_openmp_is_only_advised_on),
        cmocka_unit_test(one_off_costs_change_the_advice),
        cmocka_unit_test(resident_data_charges_the_cpu_for_the_trip),
        cmocka_unit_test(estimates_divide_the_work_until_memory_holds_it_back),
        cmocka_unit_test(processes_that_save_at_once_lose_nothing),
        cmocka_unit_test(damaged_profiles_are_named_and_never_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
