#include "tests/support/answers.h"

#include "kernels/workloads.h"
#include "tests/support/support.h"

#include <math.h>

static void assert_determinants(be_rig *rig, be_isa isa, be_config config) {
    const be_problem problem = be_problem_of(&be_workload_determinant, 1, isa);
    solved run;
    assert_ok(solve(&run, rig, &problem, 40, config));
    int32_t *matrices = run.task.job.buffers[0];
    const int64_t *results = run.task.job.buffers[1];
    assert_int_equal(results[0], -178937328899399375);
    assert_int_equal(results[1], -364503475626649356);
    /* Terms far beyond 64 bits that cancel, and the most negative result there is. */
    const int32_t top = INT32_MAX, bottom = INT32_MIN;
    const int32_t extremes[18] = {top,    top, top, top, top - 1, top, top, top, top - 1,
                                  bottom, 0,   0,   0,   bottom,  0,   0,   0,   -2};
    memcpy(matrices + 18, extremes, sizeof extremes);
    assert_ok(be_runner_verify(&run.runner, &error));
    assert_int_equal(results[2], INT32_MAX);
    assert_int_equal(results[3], INT64_MIN);
    solved_close(&run);
}

static void assert_polynomial(be_rig *rig, be_isa isa, be_config config) {
    be_problem problem = be_problem_of(&be_workload_polynomial, 1, isa);
    assert_ok(be_problem_set(&problem, "degree=3", &error));
    solved run;
    assert_ok(solve(&run, rig, &problem, 5, config));
    const float x[] = {2, 0.5F, -1, 0, 1}, y[] = {15, 1.875F, 0, 1, 4};
    memcpy(run.task.job.buffers[0], x, sizeof x);
    assert_ok(be_runner_verify(&run.runner, &error));
    assert_memory_equal(run.task.job.buffers[1], y, sizeof y);
    solved_close(&run);
}

void assert_known_answers(be_rig *rig, be_isa isa, be_config config) {
    assert_determinants(rig, isa, config);
    assert_polynomial(rig, isa, config);
}

void assert_classic_sum(be_rig *rig, be_config config) {
    be_problem problem = be_problem_of(&be_workload_reduce, 1, rig->machine.isa);
    assert_ok(be_problem_set(&problem, "value=6.1", &error));
    solved run;
    assert_ok(solve(&run, rig, &problem, 100000000, config));
    assert_near(*(double *)run.task.job.result, 609999990.4632568, 609999990 * 1e-12);
    solved_close(&run);
}

/* Values of very different sizes, so that any change of order would round differently. */
void assert_sum_repeats(be_rig *rig, be_config config) {
    const be_problem problem = be_problem_of(&be_workload_reduce, 1, rig->machine.isa);
    solved run;
    assert_ok(solve(&run, rig, &problem, 500003, config));
    float *values = run.task.job.buffers[0];
    for (uint64_t i = 0; i < run.task.job.size; i++)
        values[i] = ldexpf(i % 2 ? values[i] : -values[i], (int)(be_random_at(2, i) % 60));
    assert_ok(be_runner_verify(&run.runner, &error));
    const be_partial first = run.task.result;
    for (int call = 0; call < 20; call++) {
        assert_ok(be_runner_verify(&run.runner, &error));
        assert_memory_equal(first.bytes, run.task.result.bytes, sizeof(double));
    }
    solved_close(&run);
}
