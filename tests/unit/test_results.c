#include "records/journal.h"
#include "tests/support/support.h"

#include <unistd.h>

#define HEADER "{\"format\":\"breakeven-results\",\"version\":1}\n"
#define BEGIN "{\"type\":\"begin\",\"experiment\":\"reduce\",\"kind\":\"sweep\"}\n"

static be_status load_results(const char *text, be_results *results) {
    const be_path folder = scratch_folder();
    write_file(folder.text, BE_RESULTS_FILE, text);
    return be_results_load(results, folder.text, &error);
}

static void a_measurement_comes_back_whole(void **state) {
    const be_measurement written = {
        .label = "a \"label\"",
        .group = "µ",
        .size = 5000000000,
        .config = {"gpu", "pageable", 1, 4, BE_PIN_NONE, 77},
        .chunk_used = 90,
        .verified = true,
        .race = 9,
        .number = 3,
        .stage = BE_STAGE_CONFIRM,
        .serves = {3, true},
        .samples = {6, {6, 5, 4, 3, 2, 1.5}, {[2] = true}, {0}, 64, 2, BE_STOP_BUDGET},
        .phases = {{[BE_PHASE_KERNEL] = 2.5}},
        .one_off = {{[BE_PHASE_LOCK] = 1e6}},
        .input_bytes = 11};
    const be_path folder = scratch_folder();
    be_journal journal;
    assert_ok(be_journal_open(&journal, folder.text, json_object(), &error));
    assert_ok(be_journal_add(&journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
    assert_ok(be_journal_add(&journal, "measurement", be_measurement_to_json(&written), &error));
    be_results results;
    assert_ok(be_results_load(&results, folder.text, &error));
    const be_measurement *read = be_study_find(&results.studies[0], "µ", "a \"label\"");
    json_t *before = be_measurement_to_json(&written), *after = be_measurement_to_json(read);
    assert_true(json_equal(before, after));
    assert_true(read->config.chunk == 77 && be_json_number_at(after, "chunk") == 90);
    assert_near(read->time.median, 3.5, 0);
    assert_false(results.finished);
    json_decref(before), json_decref(after);
    be_results_free(&results);
    be_journal_close(&journal);
}

static void visit(be_journal *journal, const char *label, int process, double ns, bool fresh) {
    const be_measurement m = {.label = label,
                              .race = 1,
                              .number = *label,
                              .samples = {2, {ns, ns}, {0}, {process, process}, 1}};
    assert_ok(be_journal_samples(journal, &m, fresh, &error));
}

static void visits_become_one_measurement_folded_or_not(void **state) {
    const be_path folder = scratch_folder();
    be_journal journal;
    assert_ok(be_journal_open(&journal, folder.text, json_object(), &error));
    assert_ok(be_journal_add(&journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
    for (int process = 0; process < 5; process++) {
        visit(&journal, "right", process, 10 + process, false);
        visit(&journal, "wrong", process, 1, false);
        visit(&journal, "right", process, 100 + process, true);
        visit(&journal, "wrong", process, 1, true);
    }
    assert_ok(be_journal_withdraw(
        &journal, &(be_measurement){.label = "wrong", .race = 1, .number = 'w'}, &error));
    for (size_t lines = 23; lines; lines = lines == 23 ? 4 : 0) {
        be_results results;
        assert_ok(be_results_load(&results, folder.text, &error));
        const be_study *study = results.studies;
        assert_int_equal(results.line_count, lines);
        assert_true(study->count == 1 && study->fresh->count == 1);
        assert_memory_equal(&study->measurements->time, (&(be_interval){12, 10, 14}),
                            sizeof(be_interval));
        assert_near(study->fresh->measurements->time.median, 102, 0);
        assert_string_equal(study->fresh->name, "x/fresh");
        be_results_free(&results);
        assert_ok(be_journal_fold(&journal, &error));
    }
    be_journal_close(&journal);
}

/* One config's first start is slow. The other has phases from its first process alone. */
static void phases_are_those_of_a_typical_process(void **state) {
    const double starts_ns[] = {900, 231, 256, 251, 240, 254, 600};
    be_journal journal;
    const be_path folder = scratch_folder();
    assert_ok(be_journal_open(&journal, folder.text, json_object(), &error));
    assert_ok(be_journal_add(&journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
    for (int process = 0; process < (int)BE_COUNT(starts_ns); process++) {
        const double ns = starts_ns[process];
        be_measurement m = {.label = "cold",
                            .race = 1,
                            .samples = {1, {ns}, {0}, {process}, 1},
                            .phases = {{[BE_PHASE_STARTUP] = ns - 1, [BE_PHASE_KERNEL] = 1}}};
        assert_ok(be_journal_samples(&journal, &m, false, &error));
        m.label = "warm", m.number = 1;
        m.phases = (be_phases){{[BE_PHASE_KERNEL] = process ? 0 : 5000}};
        assert_ok(be_journal_samples(&journal, &m, false, &error));
    }
    be_results results;
    assert_ok(be_results_load(&results, folder.text, &error));
    const be_measurement *cold = be_study_find(results.studies, "", "cold"),
                         *warm = be_study_find(results.studies, "", "warm");
    assert_near(cold->time.median, 254, 0);
    assert_near(cold->phases.ns[BE_PHASE_STARTUP], 253, 0);
    assert_near(warm->phases.ns[BE_PHASE_KERNEL], 5000, 0);
    be_results_free(&results);
    be_journal_close(&journal);
}

static void a_line_that_was_cut_off_is_left_out(void **state) {
    be_results results;
    assert_ok(load_results("\xef\xbb\xbf" HEADER "\r\n" BEGIN "{\"type\":\"measurem", &results));
    assert_int_equal(results.count, 1);
    assert_false(results.finished);
    be_results_free(&results);
}

static void damage_is_named_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"{}\n", "line 1: this is not the header"},
        {"{\"format\":\"breakeven-results\",\"version\":4}\n", "newer release"},
        {HEADER "{oops\n" BEGIN, "line 2: not valid JSON"},
        {HEADER "{\"type\":\"done\"}\n", "line 2: no experiment has begun"},
        {HEADER BEGIN "{\"type\":\"measurement\",\"size\":-1}\n", "line 3: \"size\""},
    };
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_results results;
        assert_fails(load_results(cases[i][0], &results), BE_FAILED, cases[i][1]);
        be_results_free(&results);
    }
}

static void the_last_complete_run_outlives_unfinished_ones(void **state) {
    const be_path folder = scratch_folder();
    const be_path previous = be_pathf("%s/results.previous.jsonl", folder.text);
    for (int run = 1; run <= 4; run++) {
        be_journal journal, rival;
        assert_ok(be_journal_open(&journal, folder.text, json_pack("{si}", "seed", run), &error));
        assert_fails(be_journal_open(&rival, folder.text, json_object(), &error), BE_FAILED,
                     "another run");
        be_journal_close(&rival);
        if (run > 1)
            assert_near(be_read_number(previous.text,
                                       "{\"format\":\"breakeven-results\",\"version\":3,\"seed\":"),
                        1, 0);
        assert_ok(be_journal_add(&journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
        /* Run 2 is cut off, and run 3 ends with nothing measured. */
        if (run != 3)
            assert_ok(be_journal_add(&journal, "measurement",
                                     be_measurement_to_json(&(be_measurement){
                                         .label = "x", .samples = {6, {1, 1, 1, 1, 1, 1}}}),
                                     &error));
        if (run != 2)
            assert_ok(be_journal_finish(&journal, &error));
        be_journal_close(&journal);
    }
    assert_int_equal(access(previous.text, F_OK), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_measurement_comes_back_whole),
        cmocka_unit_test(visits_become_one_measurement_folded_or_not),
        cmocka_unit_test(phases_are_those_of_a_typical_process),
        cmocka_unit_test(a_line_that_was_cut_off_is_left_out),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(the_last_complete_run_outlives_unfinished_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
