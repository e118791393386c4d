#!/usr/bin/env bash
# The processes that measure, the runtimes in them, and the fresh pattern.
source tests/cli/lib.sh

watcher() { cc -D_GNU_SOURCE -O2 -I"$ROOT/include" -shared -fPIC "$@" "$ROOT/tests/cli/watcher.c" -o w.so; }
seen() { awk -v what="$1" '$1 == what { print $2 }' seen; }

test_samples_come_from_six_execs() {
    watcher
    expect 0 breakeven run ./w.so --budget 20ms --json
    holds '.processes == 6 and (.sample_processes | unique) == [0, 1, 2, 3, 4, 5]'
    [[ $(seen process | sort -u | wc -l) == 6 ]]
    # shellcheck disable=SC2016 # jq's variable
    holds '([.samples_ns, .sample_processes] | transpose | group_by(.[1]) | map(map(.[0]) | sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2)) as $medians
        | .two_speeds or ([.low_ns / ($medians | min), .high_ns / ($medians | max)] | all(. > 0.9999 and . < 1.0001))'
}

test_every_experiment_with_intervals_has_several_processes() {
    expect 0 breakeven experiments overheads timers threads idle-gap two-determinants winners --quick --budget 1s --no-gpu --out run
    jq -s 'map(select(.type == "measurement"))' run/results.jsonl >out
    holds '(map(.experiment) | unique | length) >= 4 and all(.searched or .processes >= 6)'
    lacks run/results.jsonl '"visit"'
}

test_piped_input_reaches_every_process() {
    printf 'value\n1\n2\n4\n' | expect 0 breakeven run reduce --input - --output sum.txt --budget 1ms --json
    holds '.size == 3 and .processes == 6'
    [[ $(cat sum.txt) == 7 && $(wc -l <err) -le 1 ]]
}

test_a_sweep_has_both_halves_unless_one_is_asked_for() {
    watcher
    local sweep=(sweep ./w.so --sizes "10,1k" --executors pool --threads 2)
    expect 0 breakeven "${sweep[@]}" --out run --json
    holds '[., .fresh] | all(.break_even[0].challenger == "pool" and ([.measurements[] | select(.stage == "grid") | .size] == [10, 10, 1000, 1000]))'
    holds '.measurements[0].median_ns != .fresh.measurements[0].median_ns'
    expect 0 breakeven report run
    grep -E "on fresh data .* on warm data" out
    has out "Fresh data has just been written"
    breakeven export run --format csv >table.csv
    has table.csv '"watcher/fresh"'
    expect 0 breakeven "${sweep[@]}" --cache fresh --out run --json
    holds '(has("fresh") | not) and (.break_even | length) == 1'
    head -n 1 run/results.jsonl >out
    holds '.cache == "fresh"'
}

test_fresh_needs_no_callback_and_leaves_answers_right() {
    local workload executor
    for workload in empty determinant reduce polynomial atoi canny "$BUILD/examples/heat.so"; do
        for executor in serial pool openmp tbb; do
            expect 0 breakeven run "$workload" --size 5003 --executor $executor --cache fresh --budget 1ms --json
            holds '.verified and .median_ns > 0 and .cache == "fresh"'
        done
    done
}

test_openmp_names_its_runtime_and_honours_its_settings() {
    OMP_NUM_THREADS=3 GOMP_SPINCOUNT=77 expect 0 breakeven run reduce --size 1k --executor openmp --budget 1ms --json
    holds '.threads == 3 and (.runtime | startswith("GNU OpenMP")) and .options.GOMP_SPINCOUNT == "77"'
    OMP_THREAD_LIMIT=1 refuses 1 "OMP_THREAD_LIMIT allows only 1" run reduce --executor openmp --threads 2
    OMP_PROC_BIND=true expect 0 breakeven sweep reduce --sizes 1k --no-gpu --budget 1ms
    has out "openmp ran on GNU OpenMP (libgomp.so.1), with OMP_PROC_BIND=true."
}

test_no_runtime_spins_or_binds_in_another_turn() {
    watcher
    OMP_WAIT_POLICY=active OMP_PROC_BIND=true expect 0 breakeven sweep ./w.so --param spinners=1 --sizes 1k,2k \
        --executors openmp,tbb --threads 2 --cache warm --budget 300ms
    [[ $(seen mask | sort -u) == $(env -u OMP_NUM_THREADS nproc) ]]
    # A thread that is ending may be met now and then; one that spins is met in nearly every call.
    seen running | awk '{ spinning += $1 > 1 } END { exit !(NR > 50 && spinning < NR / 10) }'
}

test_a_plugin_with_its_own_openmp_gets_every_cpu() {
    watcher -fopenmp
    expect 0 breakeven run ./w.so --budget 20ms --json
    # A new thread has one CPU for the moment in which it is moved there.
    seen team | awk -v all="$(nproc)" '{ whole += $1 == all } END { exit !(whole > NR / 2) }'
    (($(nproc) == 1)) || holds '.binding == "unpinned" and .pin == "none"'
    OMP_PROC_BIND=true expect 0 breakeven run ./w.so --executor pool --budget 1ms --json
    holds ".threads == $(breakeven machine --no-gpu --json | jq .usable_cpus)"
}

test_a_thread_is_noticed_however_little_of_the_call_it_runs() {
    (($(nproc) > 1)) || skip
    watcher -pthread -DBRIEF_THREAD
    expect 0 breakeven run ./w.so --budget 1ms --json
    holds '.binding == "unpinned" and .pin == "none"'
    watcher
    expect 0 breakeven run ./w.so --budget 1ms --json
    holds '.binding == "pinned" and .pin == "compact"'
}

run_tests
