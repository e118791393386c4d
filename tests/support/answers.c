#include "tests/support/answers.h"

#include "kernels/canny/canny.h"
#include "kernels/workloads.h"
#include "tests/support/support.h"

#include <math.h>

static void assert_determinants(be_rig *rig, be_isa isa, be_config config) {
    const be_problem problem = be_problem_of(&be_workload_determinant, 1, isa);
    be_solo run;
    assert_ok(solve(&run, rig, &problem, 40, config));
    int32_t *matrices = run.data.storage.job.buffers[0];
    const int64_t *results = run.data.storage.job.buffers[1];
    assert_int_equal(results[0], -178937328899399375);
    assert_int_equal(results[1], -364503475626649356);
    /* Terms far beyond 64 bits that cancel, and the most negative result there is. */
    const int32_t top = INT32_MAX, bottom = INT32_MIN;
    const int32_t extremes[18] = {top,    top, top, top, top - 1, top, top, top, top - 1,
                                  bottom, 0,   0,   0,   bottom,  0,   0,   0,   -2};
    memcpy(matrices + 18, extremes, sizeof extremes);
    assert_ok(be_drive_verify(&run.plan, &error));
    assert_int_equal(results[2], INT32_MAX);
    assert_int_equal(results[3], INT64_MIN);
    be_solo_close(&run);
}

static void assert_polynomial(be_rig *rig, be_isa isa, be_config config) {
    be_problem problem = be_problem_of(&be_workload_polynomial, 1, isa);
    assert_ok(be_problem_set(&problem, "degree=3", &error));
    be_solo run;
    assert_ok(solve(&run, rig, &problem, 5, config));
    const float x[] = {2, 0.5F, -1, 0, 1}, y[] = {15, 1.875F, 0, 1, 4};
    memcpy(run.data.storage.job.buffers[0], x, sizeof x);
    assert_ok(be_drive_verify(&run.plan, &error));
    assert_memory_equal(run.data.storage.job.buffers[1], y, sizeof y);
    be_solo_close(&run);
}

/* Fails unless the file's text, read by the workload, gives a verified answer. */
static void solve_text(be_solo *run, be_rig *rig, be_problem *problem, be_input *input,
                       const char *text, be_config config) {
    assert_ok(load_text(&problem->workload, "test.txt", text, strlen(text), input));
    problem->input = input;
    assert_ok(solve(run, rig, problem, input->size, config));
}

static void assert_atoi(be_rig *rig, be_isa isa, be_config config) {
    static const struct {
        const char *text;
        int32_t value;
    } records[] = {{"7", 7},
                   {"-0", 0},
                   {"+15", 15},
                   {" \t\v\f-42", -42},
                   {"12abc34", 12},
                   {"abc", 0},
                   {"+-3", 0},
                   {"- 3", 0},
                   {"-", 0},
                   {"3.9", 3},
                   {"12345678", 12345678},
                   {"123456789", 123456789},
                   {"1/", 1},
                   {"1:", 1},
                   {"5\xb5", 5},
                   {"2147483647", INT32_MAX},
                   {"2147483648", INT32_MAX},
                   {"-2147483648", INT32_MIN},
                   {"-2147483647", -INT32_MAX},
                   {"-2147483649", INT32_MIN},
                   {"4294967297", INT32_MAX},
                   {"999999999999", INT32_MAX},
                   {"000000000000012", 12},
                   {"1000000000000001", INT32_MAX},
                   {"-18446744073709551617", INT32_MIN},
                   {"00000000000000000000000000000000000000099", 99}};
    be_path text = {""};
    for (size_t i = 0; i < BE_COUNT(records); i++)
        text = be_pathf("%s%s\n", text.text, records[i].text);
    be_problem problem = be_problem_of(&be_workload_atoi, 1, isa);
    be_input input;
    be_solo run;
    solve_text(&run, rig, &problem, &input, text.text, config);
    assert_int_equal(input.size, BE_COUNT(records));
    for (size_t i = 0; i < BE_COUNT(records); i++)
        assert_int_equal(((int32_t *)run.data.storage.job.buffers[2])[i], records[i].value);
    be_solo_close(&run);
    solve_awkward_sizes(rig, &problem, config);
    free_input(&input);
    problem.input = NULL;
    assert_ok(be_problem_set(&problem, "fixed=1", &error));
    solve_awkward_sizes(rig, &problem, config);
}

void assert_known_answers(be_rig *rig, be_isa isa, be_config config) {
    assert_determinants(rig, isa, config);
    assert_polynomial(rig, isa, config);
    assert_atoi(rig, isa, config);
}

void assert_classic_sum(be_rig *rig, be_config config) {
    be_problem problem = be_problem_of(&be_workload_reduce, 1, rig->machine.isa);
    assert_ok(be_problem_set(&problem, "value=6.1", &error));
    be_solo run;
    assert_ok(solve(&run, rig, &problem, 100000000, config));
    assert_near(*(double *)run.data.storage.job.result, 609999990.4632568, 609999990 * 1e-12);
    be_solo_close(&run);
}

/* Values of very different sizes, so that any change of order would round differently. */
void assert_sum_repeats(be_rig *rig, be_config config) {
    const be_problem problem = be_problem_of(&be_workload_reduce, 1, rig->machine.isa);
    be_solo run;
    assert_ok(solve(&run, rig, &problem, 500003, config));
    float *values = run.data.storage.job.buffers[0];
    for (uint64_t i = 0; i < run.data.storage.job.size; i++)
        values[i] = ldexpf(i % 2 ? values[i] : -values[i], (int)(be_random_at(2, i) % 60));
    assert_ok(be_drive_verify(&run.plan, &error));
    const uint64_t first = *(uint64_t *)run.data.storage.job.result;
    for (int call = 0; call < 20; call++) {
        assert_ok(be_drive_verify(&run.plan, &error));
        assert_int_equal(first, *(uint64_t *)run.data.storage.job.result);
    }
    be_solo_close(&run);
}

int assert_edges_arrive_in_time(be_rig *rig, const be_problem *canny, int plans) {
    enum { PIXELS = 65536 };
    static unsigned char expected[PIXELS];
    be_solo run;
    int calls = 0;
    assert_ok(solve(&run, rig, canny, PIXELS, (be_config){"serial"}));
    unsigned char *edges = run.data.storage.job.buffers[BE_CANNY_EDGES];
    const size_t bytes = run.data.storage.bytes[BE_CANNY_EDGES];
    assert_in_range(bytes, 1, PIXELS);
    memcpy(expected, edges, bytes);
    while (plans--) {
        be_plan plan;
        assert_ok(be_drive_open(&plan, &run.data, &(be_config){"gpu", .streams = 1}, &error));
        assert_ok(be_drive_enter(&plan, &error));
        for (; plan.settling; calls++) {
            memset(edges, 7, bytes);
            assert_ok(be_drive_call(&plan, &error));
            assert_int_equal(edges[bytes - 1], expected[bytes - 1]);
            assert_int_equal(memcmp(edges, expected, bytes), 0);
        }
        be_drive_leave(&plan);
        be_plan_close(&plan);
    }
    be_solo_close(&run);
    return calls;
}

void assert_graphs_survive_unlocking(be_rig *rig, const be_problem *problem) {
    const be_config locked[] = {{"gpu", .streams = 1}, {"gpu", .streams = 2, .launch = "graph"}},
                    pageable = {"gpu", .threads = 3, .streams = 4, .memory = "pageable"};
    for (size_t i = 0; i < BE_COUNT(locked); i++) {
        be_solo run;
        be_plan other;
        assert_ok(solve(&run, rig, problem, 500000, locked[i]));
        assert_ok(be_drive_open(&other, &run.data, &pageable, &error));
        for (int turn = 0; turn < 6; turn++)
            assert_ok(be_drive_verify(turn % 2 ? &run.plan : &other, &error));
        be_plan_close(&other);
        be_solo_close(&run);
    }
}
