/* The targets for many callers, small jobs of many passes, and sharing a job with the GPU. */
#include "experiments/peers/contest.h"
#include "kernels/workloads.h"
#include "runtime/label.h"

static be_contest *plan_hybrid(be_contests *list, const be_bench *bench,
                               const be_workload *workload, uint64_t size, double target) {
    const unsigned cpus = bench->rig->machine.usable_cpus;
    be_contest *c = be_contest_add(
        list, bench, be_textf("%s %s, hybrid", workload->name, be_format_count((double)size).text),
        workload, size, cpus);
    c->weight = size > 10000000 ? 3 : 1;
    be_contest_enter(
        c, be_rival("breakeven", BE_CONFIG(&be_executor_hybrid, .threads = cpus, .streams = 4), 0));
    be_contest_enter(c,
                     be_rival("the pool", BE_CONFIG(&be_executor_pool, .threads = cpus), target));
    be_contest_enter(
        c,
        be_rival("the GPU", BE_CONFIG(&be_executor_gpu, .streams = size > 100000 ? 4 : 1), target));
    return c;
}

static void plan_launches(be_contests *list, const be_bench *bench, const be_workload *workload,
                          uint64_t size, be_config ours, double target) {
    be_contest *c =
        be_contest_add(list, bench,
                       be_textf("%s %s, %s", workload->name, be_format_count((double)size).text,
                                be_config_label(&ours, BE_LABEL_SHORT).text),
                       workload, size, bench->rig->machine.usable_cpus);
    be_contest_enter(c, be_rival("breakeven", ours, 0));
    ours.launch = be_launch_names[BE_LAUNCH_PLAIN];
    be_contest_enter(c, be_rival("plain launches", ours, target));
}

be_status be_feeding_plan(be_bench *bench, be_contests *list, be_error *error) {
    const unsigned cpus = bench->rig->machine.usable_cpus, callers = BE_MIN(cpus, 16);
    be_contest *c =
        be_contest_add(list, bench, be_textf("%u callers, reduce 1k on the device", callers),
                       &be_workload_reduce, 1000, cpus);
    c->callers = callers;
    be_contest_enter(c, be_rival("breakeven", BE_CONFIG(&be_executor_gpu_resident, 0), 0));
    be_contest_enter(c, be_gpu_peer("a loop of CUB, a stream each", "cub", "resident", 0.95));
    be_contest_enter(c, be_gpu_peer("the same as a graph, result watched", "cub",
                                    "resident_graph_watched", 0.95));

    const char *graph = be_launch_names[BE_LAUNCH_GRAPH];
    for (uint64_t pixels = 16384; pixels <= 65536; pixels *= 4)
        plan_launches(list, bench, &be_workload_canny, pixels,
                      BE_CONFIG(&be_executor_gpu, .streams = 1), 1.5);
    plan_launches(list, bench, &be_workload_canny, 2000000,
                  BE_CONFIG(&be_executor_gpu, .streams = 4, .launch = graph), 1);
    plan_launches(list, bench, &be_workload_polynomial, 400000,
                  BE_CONFIG(&be_executor_gpu, .streams = 4, .launch = graph), 1);

    c = plan_hybrid(list, bench, &be_workload_reduce, be_workload_reduce.default_size, 1.3);
    be_contest_enter(
        c, be_gpu_peer("a bare read and copy at once", "copies", "memory_bandwidth", 0.95));
    for (uint64_t size = 1000; size <= 10000000; size *= 10) {
        plan_hybrid(list, bench, &be_workload_reduce, size, 1 / 1.05);
        plan_hybrid(list, bench, &be_workload_polynomial, size, 1 / 1.05);
    }
    (void)error;
    return BE_OK;
}
