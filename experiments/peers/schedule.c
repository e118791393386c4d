/* The contests of the pool's schedule: after pauses, on uneven work, and beside a busy process.
 * Peers have their default wait policies and schedules unless their labels say otherwise. */
#include "experiments/peers/contest.h"
#include "experiments/peers/loads.h"
#include "kernels/workloads.h"

typedef struct planner {
    be_contests *list;
    const be_bench *bench;
    unsigned threads;
} planner;

static be_impl pool_of(const char *label, unsigned threads, be_wait wait, double target) {
    return be_rival(label,
                    BE_CONFIG(&be_executor_pool, .threads = threads, .wait = be_wait_names[wait]),
                    target);
}

static be_status add(const planner *p, be_text what, be_shape shape, double serial_ns,
                     be_contest **contest, be_error *error) {
    const be_problem problem = be_load_problem(shape, p->bench->seed);
    uint64_t size;
    BE_TRY(be_load_size(shape, serial_ns, &size, error));
    be_contest *c = *contest = be_contest_add(
        p->list, p->bench,
        be_textf("%s %s, %u threads", be_format_ns(serial_ns).text, what.text, p->threads),
        &problem.workload, size, p->threads);
    c->problem = problem;
    c->as_a_program = true;
    be_contest_enter(c, pool_of("breakeven", p->threads, BE_WAIT_DEFAULT, 0));
    return BE_OK;
}

static void enter_peers(be_contest *c, unsigned threads, double target) {
    be_contest_enter(c, be_openmp_peer(false, NULL, threads, NULL, target));
    be_contest_enter(c, be_openmp_peer(true, NULL, threads, NULL, target));
    be_contest_enter(c, be_library_peer("oneTBB", "onetbb", "loop", "libtbb-dev", target));
}

static void enter_serial(be_contest *c) {
    be_impl serial = be_rival("serial, and 6 µs", BE_CONFIG(&be_executor_serial, 0), 1);
    serial.allowance_ns = 6000;
    be_contest_enter(c, serial);
}

/* Workers spin through the gaps of a caller that computes, unless the job is short beside them. */
static be_status plan_pause(const planner *p, double job_ns, double gap_ns, bool sleeps,
                            be_error *error) {
    be_contest *c;
    BE_TRY(add(p, be_textf("job at %sgaps of %s", sleeps ? "idle " : "", be_format_ns(gap_ns).text),
               BE_EVEN, job_ns, &c, error));
    c->gap_ns = (int64_t)gap_ns, c->sleeps = sleeps;
    c->turn_calls = gap_ns > 1e6 ? 3 : gap_ns + job_ns > 1e6 ? 7 : 25;
    c->idle_target = gap_ns >= 1e6 && (sleeps || job_ns < 1e5) ? 0.5 : 0;
    enter_serial(c);
    enter_peers(c, p->threads, 1 / 1.2);
    return BE_OK;
}

static be_status plan_pauses(const planner *p, be_error *error) {
    static const double jobs_ns[] = {3e3, 30e3, 300e3, 3e6}, gaps_ns[] = {1e5, 1e6, 1e7};
    for (size_t job = 0; job < BE_COUNT(jobs_ns); job++) {
        be_contest *c;
        for (size_t gap = 0; gap < BE_COUNT(gaps_ns); gap++) {
            BE_TRY(plan_pause(p, jobs_ns[job], gaps_ns[gap], false, error));
            if (jobs_ns[job] > 1e5 && gaps_ns[gap] >= 1e6)
                BE_TRY(plan_pause(p, jobs_ns[job], gaps_ns[gap], true, error));
        }
        BE_TRY(add(p, be_textf("job at random gaps"), BE_EVEN, jobs_ns[job], &c, error));
        c->gap_ns = 1000000, c->irregular = true, c->turn_calls = 9;
        enter_serial(c);
        enter_peers(c, p->threads, BE_NO_TARGET);
    }
    return BE_OK;
}

static be_status plan_uneven(const planner *p, be_error *error) {
    static const char *const labels[] = {"4 chunks a thread", "16 chunks a thread",
                                         "64 chunks a thread", "256 chunks a thread"};
    for (be_shape shape = BE_RISING; shape < BE_SHAPES; shape++) {
        for (int large = 0; large < 2; large++) {
            be_contest *c;
            BE_TRY(add(p, be_textf("of %s", be_shape_names[shape]), shape, large ? 3e6 : 300e3, &c,
                       error));
            c->turn_calls = large ? 5 : 25;
            enter_peers(c, p->threads, 1);
            for (size_t i = 0; i < BE_COUNT(labels); i++) {
                be_impl chunked = pool_of(labels[i], p->threads, BE_WAIT_JOIN, 1 / 1.1);
                chunked.config.chunk = be_ceil_div(c->size, (uint64_t)p->threads << (2 * i + 2));
                be_contest_enter(c, chunked);
            }
        }
    }
    return BE_OK;
}

static be_status plan_neighbours(const planner *p, be_error *error) {
    for (unsigned i = 0; i < 3; i++) {
        be_contest *c;
        BE_TRY(add(p, be_textf("job, %s CPU busy", i == 2 ? "the caller's" : "a worker's"), BE_EVEN,
                   i ? 300e3 : 30e3, &c, error));
        c->busy_cpu = i == 2 ? 1 : p->threads;
        be_impl quiet =
            pool_of("a quiet pool of one fewer", p->threads - 1, BE_WAIT_DEFAULT, 1 / 1.3);
        quiet.left_alone = true;
        be_contest_enter(c, quiet);
        enter_peers(c, p->threads, BE_NO_TARGET);
    }
    return BE_OK;
}

static be_status plan_for(const planner *p, be_error *error) {
    be_contest *c = be_contest_add(p->list, p->bench,
                                   be_textf("empty calls back to back, %u threads", p->threads),
                                   &be_workload_empty, p->threads, p->threads);

    be_contest_enter(c, pool_of("breakeven", p->threads, BE_WAIT_DEFAULT, 0));
    be_contest_enter(c, pool_of("be_pool_for", p->threads, BE_WAIT_JOIN, 1 / 1.1));
    BE_TRY(plan_pauses(p, error));
    BE_TRY(plan_uneven(p, error));
    return plan_neighbours(p, error);
}

be_status be_schedule_plan(be_bench *bench, be_contests *list, be_error *error) {
    const unsigned cpus = bench->rig->machine.usable_cpus;
    list->count = 0;
    if (cpus < 2)
        return BE_FAIL(error, BE_UNAVAILABLE, "a pool needs two CPUs to have a schedule");
    if (cpus > 2 && !bench->quick)
        BE_TRY(plan_for(&(planner){list, bench, 2}, error));
    return plan_for(&(planner){list, bench, cpus}, error);
}
