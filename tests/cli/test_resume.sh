#!/usr/bin/env bash
# Runs that are cut short, and going on with them.
source tests/cli/lib.sh

# Where a test counts on every size it gives no --budget, since a slow host would then skip some.
sweep=(sweep reduce --sizes "1,10,100,1k,10k" --executors pool --threads 2 --no-gpu --out run)

# A plug-in that stalls at its third size for as long as the file `stall` exists.
stalling() {
    cat >stall.c <<'C'
#include <breakeven/workload.h>
#include <string.h>
#include <unistd.h>
static be_status setup(be_job *job, be_error *error) {
    while (job->size == 100 && access("stall", F_OK) == 0) {
        FILE *file = fopen("stalled", "w");
        fprintf(file, "%d", getpid());
        fclose(file);
        pause();
    }
    return BE_OK;
}
static void range(const be_range *r) { memset((char *)r->buffers[0] + r->begin, 1, r->end - r->begin); }
BE_PLUGIN = {BE_WORKLOAD_HEADER, .name = "stall", .default_size = 10000, .buffers = {{BE_OUTPUT, 1}},
             .setup = setup, .range = range};
C
    cc -I"$ROOT/include" -shared -fPIC stall.c -o stall.so
}

# cut_short SIGNAL ARGUMENT...
cut_short() {
    touch stall
    env --default-signal=INT "$BUILD/breakeven" "${@:2}" >out 2>err &
    soon test -s stalled
    kill "-$1" $!
    local status=0
    wait $! || status=$?
    [[ $(kill -l "$status") == "$1" ]]
    is_gone "$(cat stalled)"
    rm stall stalled
}

grid() { jq -sc '[.[] | select(.stage == "grid" and .executor == "serial" and (.experiment | endswith("/fresh") | not)) | .size]' run/results.jsonl; }

test_other_input_of_the_same_size_is_not_resumed() {
    local command=(sweep reduce --input - --sizes 3 --executors pool --cache warm --budget 1ms --out run --resume)
    echo 1 2 3 | expect 0 breakeven "${command[@]}"
    echo 1 2 3 | expect 0 breakeven "${command[@]}"
    echo 1 2 4 | refuses 1 "the input's content was" "${command[@]}"
}

test_each_signal_keeps_what_was_finished_and_leaves_no_process() {
    stalling
    local command=(sweep ./stall.so "${sweep[@]:2}" --seed random)
    for signal in INT TERM KILL; do
        cut_short $signal "${command[@]}"
        [[ $signal == KILL ]] || has err "--resume measures the rest"
        [[ $(grid) == "[1,10]" ]]
        expect 0 breakeven report run --json
        holds '(.complete | not) and (.warnings[0] | contains("incomplete"))'
        has run/report.html "incomplete"
        jq -s 'map(select(.size == 10))[0].samples_ns' run/results.jsonl >before
        printf '{"type":"measu' >>run/results.jsonl
        expect 0 breakeven "${command[@]}" --resume --json
        holds .complete
        [[ $(grid) == "[1,10,100,1000,10000]" ]]
        holds '[.measurements[].processes] | min >= 6'
        jq -se --slurpfile first before 'map(select(.size == 10))[0].samples_ns[:$first[0] | length] == $first[0]' run/results.jsonl
    done
}

test_finished_experiments_are_not_measured_again() {
    stalling
    local command=(experiments seeding ./stall.so timeline --quick --budget 2s --no-gpu --out run)
    cut_short TERM "${command[@]}"
    expect 0 breakeven "${command[@]}" --resume --json
    holds '.complete and [.experiments[].name] == ["seeding", "stall", "timeline"]'
    lacks err "measuring seeding"
    cp run/results.jsonl before
    expect 0 breakeven "${command[@]}" --resume
    cmp before run/results.jsonl
}

test_an_experiment_that_was_cut_short_begins_again() {
    local command=(experiments seeding --no-gpu --out run --resume --json)
    expect 0 breakeven "${command[@]}"
    sed -i '5,$d' run/results.jsonl
    expect 0 breakeven "${command[@]}"
    holds '.complete and (.experiments | length) == 1'
}

test_another_machine_or_other_options_are_refused_by_name() {
    expect 0 breakeven "${sweep[@]}" --budget 100ms
    refuses 1 "--budget was 100ms, and is now not given" "${sweep[@]}" --resume
    refuses 1 "seed was 1, and is now 2" "${sweep[@]}" --budget 100ms --resume --seed 2
    sed -i '1s/"model":"[^"]*"/"model":"Z80"/' run/results.jsonl
    refuses 1 "CPU was Z80" "${sweep[@]}" --budget 100ms --resume
    refuses 2 "--resume needs the --out folder" sweep reduce --resume
}

test_options_are_compared_by_what_they_mean() {
    local command=(sweep canny --executors pool --no-gpu --out run --resume)
    expect 0 breakeven "${command[@]}" --budget 200ms --sizes 1k,2k --threads 1:2 --param low=9 --param high=90
    expect 0 breakeven "${command[@]}" --budget 0.2s --sizes 1000:2e3 --threads 2,1 --param high=9e1 --param low=9 --pin compact
    refuses 1 "--param was" "${command[@]}" --budget 200ms --sizes 1k,2k --threads 1:2 --param low=9 --param high=91
}

test_the_last_complete_run_outlives_unfinished_ones() {
    stalling
    expect 0 breakeven "${sweep[@]}" --budget 100ms
    cp run/results.jsonl complete
    for _ in 1 2; do cut_short KILL sweep ./stall.so "${sweep[@]:2}"; done
    cmp complete run/results.previous.jsonl
    expect 0 breakeven report run/results.previous.jsonl --json
    holds '.complete and .experiments[0].name == "reduce"'
}

test_a_rebuilt_plugin_is_not_resumed() {
    stalling
    expect 0 breakeven sweep ./stall.so "${sweep[@]:2}" --budget 100ms
    cc -O2 -I"$ROOT/include" -shared -fPIC stall.c -o stall.so
    refuses 1 "plug-in 1 was build" sweep ./stall.so "${sweep[@]:2}" --budget 100ms --resume
}

test_half_a_race_gives_way_to_the_whole() {
    expect 0 breakeven "${sweep[@]}"
    jq -c 'select(.format or .type == "begin" or .type == "measurement")' run/results.jsonl | sed -n 1,5p >torn
    mv torn run/results.jsonl
    [[ $(grid) == "[1,10]" ]]
    expect 0 breakeven "${sweep[@]}" --resume --json
    holds '[.measurements[] | select(.stage == "grid") | .size] == [1, 1, 10, 10, 100, 100, 1000, 1000, 10000, 10000]'
}

test_results_that_cannot_be_read_are_not_replaced() {
    mkdir run
    echo '{"format":"breakeven-results","version":4}' | tee newer >run/results.jsonl
    refuses 1 "use a newer release" "${sweep[@]}"
    cmp newer run/results.jsonl
}

test_two_runs_cannot_write_one_folder() {
    mkdir run
    expect 1 flock run "$BUILD/breakeven" "${sweep[@]}"
    has err "another run is writing to 'run'"
}

# A limit on file sizes fails a write part-way, as a full disk does. The longest measurement fits
# under this one, and 26 of the shortest do not.
test_a_full_disk_is_named_and_the_run_goes_on_later() {
    local command=(sweep reduce --sizes 1:10k "${sweep[@]:4}")
    (ulimit -f 7 && refuses 1 "cannot write run/results.jsonl" "${command[@]}")
    expect 0 breakeven report run --json
    holds '(.complete | not) and (.experiments[0].measurements | length) > 0'
    expect 0 breakeven "${command[@]}" --resume --json
    holds '.complete and ([.measurements[].size] | max) == 10000'
    lacks run/results.jsonl '"again"'
}

run_tests
