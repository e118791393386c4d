#!/usr/bin/env bash
# --callers, and the feeders experiment.
source tests/cli/lib.sh

test_a_run_reports_its_rate_and_its_single_calls() {
    for executor in serial pool openmp; do
        expect 0 breakeven run polynomial --size 2k --executor $executor --callers 3 --cache fresh --budget 1ms --json
        holds '.callers == 3 and .verified and .p99_ns >= .call_median_ns and (.calls_per_s * .median_ns / 3e9 - 1 | fabs) < 1e-4'
    done
    expect 0 breakeven run reduce --size 1 --gap 1ms --budget 1ms --json
    holds '.callers == 1 and .calls_per_s < 1000'
    refuses 2 "give one count" run reduce --callers 1,2
    refuses 2 "--callers" run reduce --callers 0
    refuses 2 "--launch needs an --executor" run reduce --launch graph
}

test_callers_update_their_own_data_in_place() {
    cc -shared -fPIC -I"$ROOT/include" -DFAULT=COUNTS_IN_PLACE "$ROOT/tests/cli/faulty.c" -o mine.so
    expect 0 breakeven run ./mine.so --size 1k --callers 4 --budget 1ms
}

test_a_sweep_takes_a_list() {
    expect 0 breakeven sweep reduce --sizes 10,10k --callers 1,2 --executors pool --budget 2s --out run --json
    holds '.workload == "reduce" and ([.measurements[].callers] | unique) == [1, 2] and ([.fresh.break_even[].callers] | unique) == [1, 2]'
    holds '.by_callers | all(.throughput.calls_per_s >= .latency.calls_per_s / 1.06)'
    expect 0 breakeven export run --format csv
    has out ",callers,calls_per_s,"
}

test_tune_and_advise_answer_for_throughput_and_latency() {
    expect 0 breakeven tune reduce --sizes 100,10k --callers 1,2 --no-gpu --allow-noise --budget 1s --profile p.json
    has out "for throughput at 10k items, use"
    expect 0 breakeven advise reduce --size 5k --callers 1,2 --profile p.json --json
    # Within 5%, the fewer callers win.
    holds '.callers == .throughput.callers and .latency.call_ns <= 1.05 * .predicted_ns and .p99_ns > 0 and .fresh.latency.callers > 0'
    expect 0 breakeven advise reduce --size 5k --callers 2 --profile p.json --json
    holds '.callers == 2 and .warnings == []'
    expect 0 breakeven advise reduce --size 5k --profile p.json --json
    holds '.callers == 1'
    refuses 1 "not been tuned for 4 callers" advise reduce --size 5k --callers 4 --profile p.json
}

test_without_a_gpu_the_feeders_answer_for_the_cpu() {
    expect 0 breakeven experiments feeders --no-gpu --budget 1s --json
    holds '.experiments[0] | .notes[0].why == "--no-gpu was given" and (.by_callers | type) == "array"'
}

test_gpu_callers_each_get_a_right_answer() {
    need_gpu
    for executor in "gpu --streams 3 --launch graph" "gpu --memory pageable --wait sleep" "gpu-resident --wait yield" hybrid; do
        # shellcheck disable=SC2086 # the executor comes with its options
        expect 0 breakeven run reduce --size 100k --callers 4 --executor $executor --budget 1ms --json
        holds '.verified and .max_connections == 8'
    done
    expect 0 breakeven run canny --size 1M --executor gpu --streams 16 --launch graph --budget 1ms --json
    holds '.verified and .shortcut == "as a graph" and .shares_queues'
}

run_tests
