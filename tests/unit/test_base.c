#include "base/median.h"
#include "base/parse.h"
#include "harness/process/child.h"
#include "tests/support/support.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

static void sizes_read_as_people_type_them(void **state) {
    static const struct {
        const char *text;
        uint64_t size;
    } cases[] = {{"0", 0},
                 {"100M", 100000000},
                 {"1e8", 100000000},
                 {"64k", 64000},
                 {"64K", 64000},
                 {"1Mi", 1048576},
                 {"100_000", 100000},
                 {"1.1k", 1100},
                 {"2.5G", 2500000000},
                 {" 7 M ", 7000000},
                 {"999999999999999", 999999999999999}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        uint64_t size;
        assert_ok(be_parse_size(cases[i].text, 0, BE_MAX_SIZE, &size, &error));
        assert_int_equal(size, cases[i].size);
    }
}

static void bad_sizes_name_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"", "not a count"},     {"-1", "not a count"},  {"ten", "not a count"},
        {"0x10", "not a count"}, {"5MB", "not a count"}, {"1,000", "not a count"},
        {"nan", "not a count"},  {".", "not a count"},   {"1.5", "not a whole"},
        {"1e30", "outside"},     {"1e99999", "outside"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_fails(be_parse_size(cases[i][0], 0, BE_MAX_SIZE, &(uint64_t){0}, &error), BE_INVALID,
                     cases[i][1]);
}

static void lists_are_sorted_and_ranges_filled(void **state) {
    be_list list;
    assert_ok(be_parse_list("1k,3:60,20", 1, BE_MAX_SIZE, BE_STEPS_SIZES, &list, &error));
    const uint64_t sizes[] = {3, 5, 10, 20, 50, 60, 1000}, counts[] = {1, 2, 4, 8, 12};
    assert_int_equal(list.count, BE_COUNT(sizes));
    assert_memory_equal(list.values, sizes, sizeof sizes);
    assert_ok(be_parse_list("1:12", 1, 32, BE_STEPS_DOUBLING, &list, &error));
    assert_int_equal(list.count, BE_COUNT(counts));
    assert_memory_equal(list.values, counts, sizeof counts);
    assert_fails(be_parse_list("8:2", 1, 32, BE_STEPS_SIZES, &list, &error), BE_INVALID,
                 "backwards");
    assert_fails(be_parse_list("1,000", 1, 32, BE_STEPS_SIZES, &list, &error), BE_INVALID,
                 "commas");
    assert_fails(be_parse_list("1,", 1, 32, BE_STEPS_SIZES, &list, &error), BE_INVALID,
                 "not a count");
}

static void durations_have_units(void **state) {
    double ns;
    assert_ok(be_parse_duration("90s", &ns, &error));
    assert_near(ns, 90e9, 0);
    assert_ok(be_parse_duration("1.5m", &ns, &error));
    assert_near(ns, 90e9, 0);
    assert_ok(be_parse_duration("50µs", &ns, &error));
    assert_near(ns, 50e3, 0);
    assert_fails(be_parse_duration("soon", &ns, &error), BE_INVALID, "not a time");
}

static void numbers_are_written_for_people(void **state) {
    assert_string_equal(be_format_ns(1000).text, "1 µs");
    assert_string_equal(be_format_ns(999.7).text, "1 µs");
    assert_string_equal(be_format_ns(1e7).text, "10 ms");
    assert_string_equal(be_format_count(1e6).text, "1M");
    assert_string_equal(be_format_count(21449).text, "21.4k");
    assert_string_equal(be_format_bytes(160e9).text, "149 GiB");
    assert_string_equal(be_format_bytes(1010).text, "1010 B");
}

/* The ranks are those of the published tables for the sign test at 95%. */
static void median_intervals_use_the_right_ranks(void **state) {
    static const int cases[][3] = {{6, 1, 6},   {9, 2, 8},    {10, 2, 9},
                                   {20, 6, 15}, {50, 18, 33}, {100, 40, 61}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        double values[100];
        const int count = cases[i][0];
        for (int k = 0; k < count; k++)
            values[k] = count - k;
        const be_interval interval = be_median(values, count);
        assert_near(interval.median, (count + 1) / 2.0, 0);
        assert_near(interval.low, cases[i][1], 0);
        assert_near(interval.high, cases[i][2], 0);
    }
}

static void median_intervals_cover_skewed_noise(void **state) {
    be_random random = {.seed = 1};
    int covered = 0;
    for (int trial = 0; trial < 4000; trial++) {
        double values[40];
        const size_t count = 6 + trial % 35;
        for (size_t i = 0; i < count; i++)
            values[i] = exp(2 * random_normal(&random));
        const be_interval interval = be_median(values, count);
        covered += interval.low <= 1 && 1 <= interval.high;
    }
    assert_in_range(covered, 3800, 3960);
}

static be_status misbehave(void *context, void *reply, be_error *failure) {
    *(int *)reply = 42;
    if (strcmp(context, "crash") == 0)
        raise(SIGUSR1);
    if (strcmp(context, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(context, "hang") == 0)
        pause();
    return BE_FAIL(failure, BE_WRONG, "as asked");
}

static void a_child_reports_how_it_ended(void **state) {
    int reply = 0;
    be_child child = {.body = misbehave,
                      .context = (char[]){"fail"},
                      .reply = &reply,
                      .reply_bytes = sizeof reply};
    assert_fails(be_child_run(&child, &error), BE_WRONG, "as asked");
    assert_int_equal(reply, 42);
    assert_false(child.died);
    child.context = (char[]){"crash"};
    assert_fails(be_child_run(&child, &error), BE_FAILED, "crashed (User defined signal 1)");
    child.context = (char[]){"kill"};
    assert_fails(be_child_run(&child, &error), BE_FAILED, "killed, perhaps for lack of memory");
    child.context = (char[]){"hang"};
    child.timeout_ns = 1e8;
    assert_fails(be_child_run(&child, &error), BE_FAILED, "hung");
    assert_true(child.died);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_as_people_type_them),
        cmocka_unit_test(bad_sizes_name_the_cause),
        cmocka_unit_test(lists_are_sorted_and_ranges_filled),
        cmocka_unit_test(durations_have_units),
        cmocka_unit_test(numbers_are_written_for_people),
        cmocka_unit_test(median_intervals_use_the_right_ranks),
        cmocka_unit_test(median_intervals_cover_skewed_noise),
        cmocka_unit_test(a_child_reports_how_it_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
