#include "experiments/lab/balance.h"
#include "experiments/timeline/records.h"
#include "experiments/timeline/trace.h"

static be_status trace_cpu(be_bench *bench, json_t *traces, be_error *error) {
    const unsigned threads = BE_MIN(bench->rig->machine.usable_cpus, BE_TRACED_THREADS);
    BE_TRY(
        be_trace_threads(bench, BE_CONFIG(&be_executor_spawn, .threads = threads), traces, error));
    BE_TRY(be_trace_threads(
        bench, BE_CONFIG(&be_executor_pool, .threads = threads, .pin = bench->pin), traces, error));
    return be_bench_facts(bench, json_pack("{sO}", "threads", traces), error);
}

static be_status trace_gpu(be_bench *bench, json_t *traces, be_error *error) {
    if (!bench->rig->gpu.api)
        return be_bench_skip_gpu(bench, error);
    const uint64_t size = bench->quick ? 2000000 : 8000000;
    be_problem problem;
    BE_TRY(be_balanced_polynomial(bench, size, &problem, error));
    BE_TRY(be_trace_streams(bench, &problem, size, 1, traces, error));
    BE_TRY(be_trace_streams(bench, &problem, size, 4, traces, error));
    return be_bench_facts(bench, json_pack("{sO}", "streams", traces), error);
}

be_status be_measure_timeline(be_bench *bench, be_error *error) {
    json_t *threads = json_array(), *streams = json_array();
    be_status status = trace_cpu(bench, threads, error);
    if (status == BE_OK)
        status = trace_gpu(bench, streams, error);
    json_decref(threads);
    json_decref(streams);
    return status;
}
