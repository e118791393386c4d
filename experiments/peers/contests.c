/* The targets. A speed-up below 1 allows us to be slower: "at most 1.5 × the floor" is 1 / 1.5. */
#include "experiments/lab/balance.h"
#include "experiments/peers/contest.h"
#include "harness/process/child.h"
#include "kernels/polynomial/polynomial.h"
#include "kernels/workloads.h"
#include "subjects/workload/configs.h"

#define OURS(...) ((be_impl){.label = "breakeven", .config = BE_CONFIG(__VA_ARGS__)})

be_impl be_library_peer(const char *label, const char *library, const char *symbol,
                        const char *needs, double target) {
    return (be_impl){
        .label = label, .library = library, .symbol = symbol, .needs = needs, .target = target};
}

static be_impl floor_of(const char *label, const char *symbol, double target) {
    be_impl impl = be_library_peer(label, "floors", symbol, "a C compiler", target);
    impl.unchecked = true;
    return impl;
}

be_impl be_gpu_peer(const char *label, const char *library, const char *symbol, double target) {
    be_impl impl = be_library_peer(label, library, symbol, "its part of the CUDA toolkit", target);
    impl.on_gpu = true;
    impl.unchecked = strcmp(library, "cub") != 0;
    return impl;
}

be_impl be_openmp_peer(bool llvm, const char *wait_policy, unsigned threads, const char *symbol,
                       double target) {
    be_impl impl =
        be_library_peer(llvm ? "LLVM OpenMP" : "GNU OpenMP", llvm ? "openmp-llvm" : "openmp-gnu",
                        symbol, llvm ? "clang and libomp-dev" : "gcc", target);
    impl.config = BE_CONFIG(&be_executor_openmp, .threads = threads);
    impl.wait_policy = wait_policy;
    return impl;
}

be_impl be_rival(const char *label, be_config config, double target) {
    return (be_impl){.label = label, .config = config, .target = target};
}

be_contest *be_contest_add(be_contests *list, const be_bench *bench, be_text title,
                           const be_workload *workload, uint64_t size, unsigned cpus) {
    be_contest *contest = &list->at[list->count++];
    *contest = (be_contest){.title = title,
                            .problem = be_problem_of(workload, bench->seed, bench->isa),
                            .size = size ? size : workload->default_size,
                            .cpus = cpus,
                            .weight = 1};
    return contest;
}

void be_contest_enter(be_contest *contest, be_impl impl) {
    be_impl *next = contest->impls;
    while (next->label)
        next++;
    *next = impl;
}

static void set(be_contest *contest, const char *setting) {
    be_error impossible;
    be_problem_set(&contest->problem, setting, &impossible);
}

static void plan_fork_join(be_contests *list, const be_bench *bench, unsigned threads) {
    be_contest *c = be_contest_add(list, bench, be_textf("fork and join, %u threads", threads),
                                   &be_workload_empty, threads, threads);
    const double lead = threads >= 16 ? 2 : 1;
    be_contest_enter(c, OURS(&be_executor_pool, .threads = threads));
    be_contest_enter(c, floor_of("bare spin", "fork_join", 1 / 1.5));
    be_contest_enter(c, be_openmp_peer(false, "active", threads, NULL, lead));
    be_contest_enter(c, be_openmp_peer(true, "active", threads, NULL, lead));
    be_contest_enter(c, be_rival("oneTBB", BE_CONFIG(&be_executor_tbb, .threads = threads), lead));
    be_contest_enter(
        c, be_library_peer("pthreadpool", "pthreadpool", "fork_join", "libpthreadpool-dev", lead));
}

static void plan_threaded(be_contests *list, const be_bench *bench, unsigned threads) {
    const be_impl pool = OURS(&be_executor_pool, .threads = threads);
    be_contest *c = be_contest_add(list, bench, be_textf("wake from sleep, %u threads", threads),
                                   &be_workload_empty, threads, threads);
    c->gap_ns = 1000000;
    be_contest_enter(
        c, OURS(&be_executor_pool, .threads = threads, .wait = be_wait_names[BE_WAIT_JOIN]));
    be_contest_enter(c, be_openmp_peer(false, "passive", threads, NULL, 1));
    be_contest_enter(c, be_openmp_peer(true, "passive", threads, NULL, 1));

    /* About a millisecond for a core with AVX-512. */
    c = be_contest_add(list, bench, be_textf("%u threads on %u CPUs", 2 * threads, threads),
                       &be_workload_polynomial, UINT64_C(150000) * threads, threads);
    be_contest_enter(c, OURS(&be_executor_pool, .threads = 2 * threads));
    be_contest_enter(c, be_rival("one thread a CPU", pool.config, 1 / 1.5));

    c = be_contest_add(list, bench, be_textf("reduce 100M, %u threads", threads),
                       &be_workload_reduce, 0, threads);
    c->weight = 6;
    be_contest_enter(c, pool);
    be_contest_enter(c, floor_of("bare read, in order", "read_in_order", 0.95));
    be_contest_enter(c, floor_of("bare read, 8 stretches", "read_side_by_side", 0.95));
    be_contest_enter(c, be_openmp_peer(false, "active", threads, "sum", 1));
    be_contest_enter(c, be_openmp_peer(true, "active", threads, "sum", 1));

    for (int dense = 0; dense < 2; dense++) {
        c = be_contest_add(list, bench,
                           be_textf("%s Canny, %u threads", dense ? "dense" : "sparse", threads),
                           &be_workload_canny, 0, threads);
        set(c, dense ? "grain=150" : "grain=0");
        c->weight = 4;
        be_contest_enter(c, pool);
        be_contest_enter(c,
                         be_library_peer("OpenCV", "opencv", "canny", "libopencv-imgproc-dev", 2));
    }
}

static void plan_gpu_reduce(be_contests *list, const be_bench *bench, unsigned cpus) {
    static const uint64_t sizes[] = {1000, 30000, 1000000, 100000000};
    for (size_t i = 0; i < BE_COUNT(sizes); i++) {
        be_contest *c = be_contest_add(
            list, bench,
            be_textf("reduce %s on the device", be_format_count((double)sizes[i]).text),
            &be_workload_reduce, sizes[i], cpus);
        be_contest_enter(c, OURS(&be_executor_gpu_resident, 0));
        be_contest_enter(c, be_gpu_peer("CUB", "cub", "resident", 1));
        be_contest_enter(c, be_gpu_peer("CUB as a graph", "cub", "resident_graph", 1));
        be_contest_enter(c, be_gpu_peer("CUB, result watched", "cub", "resident_watched", 1));
        be_contest_enter(
            c, be_gpu_peer("CUB as a graph, result watched", "cub", "resident_graph_watched", 1));
    }
    const be_config pinned = BE_CONFIG(&be_executor_gpu, .streams = 1);
    be_contest *c = be_contest_add(list, bench, be_textf("reduce 100M from pinned memory"),
                                   &be_workload_reduce, 0, cpus);
    be_contest_enter(c, be_rival("breakeven", pinned, 0));
    be_contest_enter(c, be_gpu_peer("the bare copy", "copies", "pinned_copy", 1 / 1.05));

    c = be_contest_add(list, bench, be_textf("reduce 100M from pageable memory"),
                       &be_workload_reduce, 0, cpus);
    c->weight = 3;
    be_contest_enter(c, OURS(&be_executor_gpu, .threads = cpus, .streams = 1,
                             .memory = be_memory_names[BE_MEMORY_PAGEABLE]));
    be_contest_enter(c, be_gpu_peer("cudaMemcpy and CUB", "cub", "pageable", 4));
}

static const uint64_t balanced_size = 50000000;

static be_status find_degree(void *bench, void *degree, be_error *error) {
    be_problem problem;
    const be_status status = be_balanced_polynomial(bench, balanced_size, &problem, error);
    *(double *)degree = problem.params[BE_POLYNOMIAL_DEGREE];
    return status;
}

static be_status plan_gpu_rest(be_contests *list, be_bench *bench, unsigned cpus, be_error *error) {
    be_contest *c = be_contest_add(list, bench, be_textf("balanced polynomial 50M, best streams"),
                                   &be_workload_polynomial, balanced_size, cpus);
    /* In a child, since this process has yet to fork those that use CUDA. */
    BE_TRY(be_child_run(&(be_child){.body = find_degree,
                                    .context = bench,
                                    .reply = &c->problem.params[BE_POLYNOMIAL_DEGREE],
                                    .reply_bytes = sizeof(double)},
                        error));
    c->weight = 3;
    be_contest_enter(c, be_rival("4 streams", BE_CONFIG(&be_executor_gpu, .streams = 4), 0));
    be_contest_enter(c, be_rival("8 streams", BE_CONFIG(&be_executor_gpu, .streams = 8), 0));
    be_contest_enter(c, be_rival("16 streams", BE_CONFIG(&be_executor_gpu, .streams = 16), 0));
    be_contest_enter(c, be_rival("one stream", BE_CONFIG(&be_executor_gpu, .streams = 1), 2));
    be_contest_enter(c, be_gpu_peer("the bare copies, both ways", "copies", "two_way_copy", 0.8));

    const be_workload *const streaming[] = {&be_workload_determinant, &be_workload_polynomial,
                                            &be_workload_atoi};
    for (size_t i = 0; i < BE_COUNT(streaming); i++) {
        const uint64_t size = i == 0 ? 20000000 : i == 1 ? 100000000 : 60000000;
        c = be_contest_add(list, bench,
                           be_textf("%s %s%s on the device", streaming[i]->name,
                                    be_format_count((double)size).text,
                                    i == 1 ? ", degree 4," : ""),
                           streaming[i], size, cpus);
        if (streaming[i] == &be_workload_polynomial)
            set(c, "degree=4");
        be_contest_enter(c, OURS(&be_executor_gpu_resident, 0));
        be_contest_enter(c, be_gpu_peer("a copy of as many bytes", "copies", "device_copy", 0.8));
    }

    c = be_contest_add(list, bench, be_textf("dense Canny on the device"), &be_workload_canny, 0,
                       cpus);
    set(c, "grain=150");
    be_contest_enter(c, OURS(&be_executor_gpu_resident, 0));
    be_contest_enter(c, be_gpu_peer("NPP", "npp", "canny", 1));

    c = be_contest_add(list, bench, be_textf("dense Canny, host to host"), &be_workload_canny, 0,
                       cpus);
    set(c, "grain=150");
    c->weight = 3;
    be_contest_enter(c, OURS(&be_executor_gpu, .streams = 4));
    be_contest_enter(
        c, be_library_peer("OpenCV on every CPU", "opencv", "canny", "libopencv-imgproc-dev", 15));
    return BE_OK;
}

be_status be_contests_plan(be_bench *bench, be_contests *list, be_error *error) {
    const unsigned cpus = bench->rig->machine.usable_cpus;
    const be_list counts = be_usual_threads(&bench->rig->machine);
    list->count = 0;
    for (size_t i = 0; i < counts.count; i++)
        plan_fork_join(list, bench, (unsigned)counts.values[i]);
    if (cpus > 2)
        plan_threaded(list, bench, 2);
    plan_threaded(list, bench, cpus);

    be_contest *c = be_contest_add(list, bench, be_textf("a serial plan, reduce 64"),
                                   &be_workload_reduce, 64, 1);
    be_contest_enter(c, OURS(&be_executor_serial, 0));
    be_contest_enter(c, (be_impl){.label = "its range called directly, and 10 ns",
                                  .direct = true,
                                  .target = 1,
                                  .allowance_ns = 10});

    c = be_contest_add(list, bench, be_textf("atoi, mixed lengths, 1 thread"), &be_workload_atoi, 0,
                       1);
    c->weight = 4;
    be_contest_enter(c, OURS(&be_executor_serial, 0));
    be_contest_enter(c, be_library_peer("strtol", "parsers", "with_strtol", "g++", 5));
    be_contest_enter(c, be_library_peer("std::from_chars", "parsers", "with_from_chars", "g++", 2));

    const be_gpu *gpu = &bench->rig->gpu;
    if (!gpu->api)
        return be_bench_skip_gpu(bench, error);
    plan_gpu_reduce(list, bench, cpus);
    return plan_gpu_rest(list, bench, cpus, error);
}
