#!/usr/bin/env bash
# machine, list, run and sweep.
source tests/cli/lib.sh

test_bad_options_are_named_and_exit_2() {
    refuses 2 "'fly' is not a command" fly
    refuses 2 "'run' needs WORKLOAD" run
    refuses 2 "'sum' is not a workload" run sum
    refuses 2 "did not expect 'more'" run reduce more
    refuses 2 "no option --bogus" run reduce --bogus
    refuses 2 "no option -x" run reduce -x
    refuses 2 "no option --size" sweep reduce --size 5
    refuses 2 "--size needs a value" run reduce --size
    refuses 2 "--size: 'many' is not a count" run reduce --size many
    refuses 2 "--threads: '0' is outside" run reduce --executor pool --threads 0
    refuses 2 "--threads: 'run' takes one value" run reduce --executor pool --threads 2,4
    refuses 2 "--threads needs an --executor" run reduce --threads 2
    refuses 2 "--streams: '33' is outside 1 to 32" sweep reduce --streams 33
    refuses 2 "--executors: 'omp' is not one of serial" sweep reduce --executors pool,omp
    refuses 2 "--pin: 'tight'" run reduce --pin tight
    refuses 2 "--budget: 'soon'" experiments --budget soon
    refuses 2 "it has degree" run polynomial --param order=2
    refuses 2 "degree is a whole number" run polynomial --param degree=1.5
    refuses 2 "no workload has such" experiments --param order=2
    refuses 2 "'magic' is not an experiment" experiments magic
    [[ ! -e plots ]]
}

test_help_and_list() {
    expect 0 breakeven sweep --help
    has out "--sizes LIST"
    lacks out "--quick"
    expect 0 breakeven list --json
    holds '[.workloads[].name] | contains(["empty", "determinant", "reduce", "polynomial"])'
    holds '[.executors[].name] | contains(["serial", "spawn", "pool", "gpu-resident", "gpu-cold"])'
}

test_the_pool_example() {
    expect 0 "$BUILD/examples/pool"
    has out 333333833333500000 # n (n + 1) (2n + 1) / 6
}

test_machine_stays_inside_the_affinity_mask() {
    expect 0 breakeven machine --json --no-gpu
    holds '.gpus == [] and .usable_cpus >= 1 and .usable_cpus <= (.cpus | length)'
    local last
    last=$(jq '.cpus[-1]' out)
    [[ $(jq '.cpus | length' out) -gt 1 ]] || skip
    expect 0 taskset -c "$last" "$BUILD/breakeven" machine --json --no-gpu
    holds ".usable_cpus == 1 and .cpus == [$last] and .limited_by == \"affinity\""
    expect 0 taskset -c "$last" "$BUILD/breakeven" run reduce --size 1k --executor pool --json --budget 20ms
    holds '.threads == 1'
}

test_a_synthetic_topology_is_shown_and_stays_unpinned() {
    export HWLOC_SYNTHETIC="pack:2 numa:1 core:3 pu:2"
    expect 0 breakeven machine --no-gpu
    has out "2 packages, 2 NUMA nodes, 6 cores"
    expect 0 breakeven run reduce --size 1k --executor pool --threads 4 --budget 20ms --json
    holds '.binding == "unpinned" and .verified'
}

test_run_reports_time_and_phases() {
    expect 0 breakeven run determinant --size 2 --executor spawn --threads 2 --budget 50ms --json
    holds '.workload == "determinant" and .size == 2 and .executor == "spawn" and .threads == 2'
    holds '.streams == 0 and .verified and 0 < .low_ns and .low_ns <= .median_ns and .median_ns <= .high_ns'
    holds '.phases_ns | has("create") and has("compute") and has("join")'
    expect 0 breakeven run reduce --size 0 --executor pool --isa portable --budget 20ms
    has out "verified"
}

test_an_enlarged_chunk_is_recorded_as_it_ran() {
    expect 0 breakeven run reduce --size 40960 --executor pool --chunk 1 --budget 1ms --json
    holds '.chunk == 10 and .requested_chunk == 1'
    expect 0 breakeven run reduce --size 40960 --executor pool --chunk 10 --budget 1ms --json
    holds '.chunk == 10 and (has("requested_chunk") | not)'
}

test_files_reach_the_disk_before_they_get_their_names() {
    strace -o /dev/null true 2>/dev/null || skip
    ASAN_OPTIONS=detect_leaks=0 expect 0 strace -f -o calls -e trace=fsync,/rename "$BUILD/breakeven" run reduce --size 1 --output sum --budget 1ms
    [[ $(grep -oE 'fsync|rename' calls | xargs) == "fsync rename fsync" ]]
}

test_a_size_that_does_not_fit() {
    refuses 1 "reduce at 40T items needs 146 TiB" run reduce --size 40T
    has err "Try --size"
    expect 0 breakeven sweep reduce --sizes 1k,40T --executors pool --budget 200ms
    has out "Skipped 40T items: reduce at 40T items needs 146 TiB"
}

test_without_a_gpu_the_reason_is_given() {
    refuses 1 "--no-gpu was given" run reduce --size 1k --executor gpu --no-gpu
    expect 0 breakeven sweep empty --sizes 1 --no-gpu --budget 100ms
    has out "Skipped gpu; gpu-resident; gpu-cold"
}

test_sweep_prints_break_even_points() {
    expect 0 breakeven sweep reduce --sizes 1:1k --executors spawn,pool --threads 2,3 --budget 500ms --seed random --json
    holds '[.break_even[] | [.baseline, .challenger, .threads]] ==
           [["serial", "spawn", 2], ["serial", "spawn", 3], ["serial", "pool", 2], ["serial", "pool", 3]]'
    holds '.break_even | all(has("streams") and has("verdict") and has("size") and has("low") and has("high"))'
    holds '.seed != 1 and (.models | length) == 5 and (.measurements | all(.verified))'
    expect 0 breakeven sweep reduce --sizes 10,20 --executors serial,serial --budget 100ms --json
    holds '[.break_even[].challenger] == ["serial"]'
}

test_creating_a_pool_and_loading_the_topology_are_counted_apart() {
    expect 0 breakeven run empty --size 2 --executor pool --threads 2 --budget 1ms --json
    holds '.one_off_ns.create > 0 and .one_off_ns.topology > 0 and (.phases_ns | has("topology") | not)'
}

test_gpu_executors_report_their_phases() {
    need_gpu
    expect 0 breakeven run polynomial --size 2M --executor gpu --streams 4 --budget 50ms --json
    holds '.verified and .streams == 4 and .copy_in_gb_per_s > 0 and .copy_out_gb_per_s > 0'
    holds '.phases_ns.kernel > 0 and (.one_off_ns | has("startup") and has("allocate") and has("pin"))'
    expect 0 breakeven run determinant --size 1001 --executor gpu-cold --budget 1ms --json
    holds '.verified and (.phases_ns | keys == ["allocate", "copy_in", "copy_out", "kernel", "startup"])'
    refuses 1 "there is no device 99" run reduce --size 1 --executor gpu --device 99
}

run_tests
