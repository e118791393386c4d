#!/usr/bin/env bash
# tune -- COMMAND. Where a verdict is tested, the figures come from --metric, and so from no clock.
# shellcheck disable=SC2016 # the commands' own shells expand what is in single quotes
source tests/cli/programs.sh

test_a_command_is_raced_without_a_shell() {
    expect 0 breakeven tune --threads 1,3 --streams 2 --budget 1ms --allow-noise --json -- \
        sh -c 'echo "$OMP_NUM_THREADS $*" >>seen' sh '-j{threads}' '{streams}' '$(touch ran); *'
    diff <(sort -u seen) <(printf '%s\n' '1 -j1 2 $(touch ran); *' '3 -j3 2 $(touch ran); *')
    holds '[.measurements[] | [.threads, .streams]] == [[1, 2], [3, 2]]'
}

test_a_command_that_fails_or_hangs_is_never_recommended() {
    expect 1 breakeven tune --threads 1,2,3 --budget 1ms --allow-noise --timeout 1s --json -- \
        sh -c 'case $1 in 1) echo broken >&2; exit 3 ;; 2) sleep 0.01 ;; 3) setsid sleep 600 & echo $! >pid; wait ;; esac' sh '{threads}'
    holds '.threads == 2 and (.measurements | length) == 1'
    has err "1 thread: it ended with exit status 3: broken"
    has err "3 threads: it was stopped at the --timeout of 1 s"
    is_gone "$(cat pid)"
    refuses 1 "cannot run ./absent" tune --threads 1 -- ./absent
    refuses 2 "no {streams}" tune --streams 2 -- true
}

# Each knob alone leads to a=1, b=1, c=1. Only a=9 together with b=8 is better.
cost='echo >>runs; echo "warming up: 0"; echo "cost: $(( $1 == 9 && $2 == 8 ? 50 : 100 + 9 * $1 + 7 * $2 )) units"'
knobs=(--knob "a=1,2,3,4,5,6,7,8,9,10" --knob "b=1,2,3,4,5,6,7,8,9,10" --env "C=x,y" --metric 'cost: ([0-9]+)')

test_knobs_that_interact_are_found_in_few_runs() {
    tune "${knobs[@]}" --json -- sh -c "$cost" sh '{a}' '{b}'
    holds '.best | .a == 9 and .b == 8 and (has("threads") | not)'
    holds '(.ties | length) == 1 and .ties[0].C != .best.C and .effects.C == 1 and .effects.a == (100 + 90 + 56) / 50'
    holds '(.measurements | length) == 200 and .measurements[0].median == 50 and .measurements[0].runs >= 6'
    (($(wc -l <runs) < 300))
    [[ $(bash -c "$(jq -r .best_command out)" | tail -n 1) == "cost: 50 units" && -s run/command-knobs.svg ]]
    expect 0 breakeven report run
    has out "what matters, if changed alone: a (up to 4.92× worse), b"
    tune "${knobs[@]}" --higher --json -- sh -c "$cost" sh '{a}' '{b}'
    holds '.best.a == 10 and .best.b == 10 and .measurements[0].median > 259.9 and .measurements[0].median < 260.1'
}

test_a_lucky_run_does_not_win() {
    tune --knob k=steady,lucky,bad --metric '[0-9]+' --json -- \
        sh -c 'echo >>$1; case $1 in steady) echo 100 ;; bad) echo 300 ;; *) [ $(wc -l <$1) -le 1 ] && echo 90 || echo 130 ;; esac' sh '{k}'
    holds '.best.k == "steady" and .ties == []'
}

test_the_order_of_values_does_not_choose_among_ties() {
    for values in p,q,r r,q,p; do
        tune --threads 1,2 --knob a=$values --metric '[0-9]+' --json -- \
            sh -c 'case {threads}{a} in 2*) echo 1000 ;; 1p) echo 1045 ;; *) echo 1005 ;; esac'
        holds '.best == {threads: 1, a: "q"} and (.best_command | contains("case 1q in"))'
    done
}

test_a_failure_with_a_long_name_is_not_tried_again() {
    status=1 tune --knob "a=ok,x$(printf 'é%.0s' {1..110})" -- sh -c 'echo >>runs; test {a} = ok'
    (($(wc -l <runs) < 20))
}

test_a_tuning_is_resumed_and_compared() {
    local command=(tune --budget 1ms --allow-noise --out run --resume "${knobs[@]}" --json --
        sh -c "$cost"'; [ ! -e stall ] || [ $(wc -l <runs) -lt 120 ] || { touch stalled; sleep 600; }' sh '{a}' '{b}')
    touch stall
    "$BUILD/breakeven" "${command[@]}" >out 2>err &
    soon test -e stalled
    kill $!
    wait $! || true
    has err "--resume measures the rest"
    expect 0 breakeven report run --json
    holds '(.complete | not) and (.experiments[0].measurements | length) == 118'
    rm stall
    refuses 1 "the command was" "${command[@]}" more
    expect 0 breakeven "${command[@]}"
    holds '.complete and .best.a == 9 and (.measurements | length) == 200'
    (($(wc -l <runs) < 300))
    keep_as before
    tune "${knobs[@]}" -- sh -c "${cost/50/100}" sh '{a}' '{b}'
    keep_as after
    expect 1 breakeven compare before after --fail-above 20% --json
    holds 'any(.comparisons[0].rows[]; .moved and .ratio.value == 2 and (.label | contains("a=9, b=8")))'
}

test_mistakes_are_refused_before_anything_runs() {
    local ran=(sh -c 'touch ran')
    refuses 2 "did you mean {threads}?" tune -- "${ran[@]}" '-j{thread}'
    refuses 2 "did you mean {tile}?" tune --knob tile=1,2 -- "${ran[@]}" '{tile}' 'x {Tiel} y'
    refuses 2 "{depth}; it needs a --knob" tune --knob tile=1,2 -- "${ran[@]}" '{tile}' '--depth={depth}'
    refuses 2 "has no {tile}" tune --knob tile=1,2 -- "${ran[@]}" '${tile}'
    refuses 2 "give --sizes" tune -- "${ran[@]}" '{size}'
    refuses 2 "has no {size}" tune --sizes 1:10 -- "${ran[@]}"
    refuses 2 "given twice" tune --knob a=1 --env a=2 -- "${ran[@]}" '{a}'
    refuses 2 "a value is empty" tune --knob a=1,,2 -- "${ran[@]}" '{a}'
    refuses 2 'dynamic\,64' tune --env OMP_SCHEDULE=static,dynamic,4 -- "${ran[@]}"
    refuses 2 "over 2000 combinations" tune --knob a=1:1G --knob b=1:1G --knob c=1:1G -- "${ran[@]}" '{a}{b}{c}'
    refuses 2 "write [0-9]" tune --metric '(\d+)' -- "${ran[@]}"
    refuses 2 "is for a --metric" tune --higher -- "${ran[@]}"
    refuses 2 "--knob is for a command" tune reduce --knob a=1
    refuses 1 "cannot open absent" tune --stdin absent -- "${ran[@]}"
    [[ ! -e ran ]]
}

test_values_stay_text_and_other_braces_pass() {
    tune --knob 'v=a b;*, <i>"`touch ran`' --env 'OMP_SCHEDULE=dynamic\,4,' -- \
        sh -c 'v=own; echo "$1|${OMP_SCHEDULE-unset}|${v}|$2" | awk "{print}" >>seen' sh '{v}' '{a,b}{}'
    diff <(LC_ALL=C sort -u seen) <(printf '%s|own|{a,b}{}\n' '<i>"`touch ran`|'{dynamic\,4,unset} 'a b;*|'{dynamic\,4,unset})
    [[ ! -e ran && ! -e run/ran ]]
    lacks run/report.html '<i>"'
}

# 1000 + n / 2 passes n at 2000.
test_sizes_give_the_programs_break_even() {
    expect 0 breakeven tune --threads 2 --sizes 100:100k --metric '[0-9]+' --budget 60s --allow-noise --out run --json -- \
        sh -c 'echo $(({threads} == 1 ? {size} : 1000 + {size} / 2))'
    holds '.best.threads == 2 and (.break_even[0] | .verdict == "crosses" and .low < 2000 and 2000 < .high and .high < 1.5 * .low)'
    holds '.break_even[0].size | . > 1900 and . < 2100'
    [[ -s run/command-sizes.svg ]]
}

test_amdahls_law_is_stated_only_where_it_was_tested_and_holds() {
    tune --threads 1,2,4 --metric '[0-9]+' -- sh -c 'echo $((400 + 600 / {threads}))'
    has out "Amdahl's law 40% of"
    tune --threads 1,2 --metric '[0-9]+' -- sh -c 'echo $((400 + 600 / {threads}))'
    lacks out Amdahl
    tune --threads 1,2,4 --metric '[0-9]+' -- sh -c 'echo $((400 + 600 * {threads}))'
    lacks out Amdahl
}

test_a_narrowing_gap_suggests_larger_sizes_and_a_ring_lies_on_the_curves() {
    local cost='echo $((1000 * ({threads} - 1) + {size} / {threads}))'
    tune --threads 1,2 --sizes 10,100,1000 --metric '[0-9]+' -- sh -c "$cost"
    has out "from 100× at 10 to 1.5× at 1k, so try larger --sizes"
    tune --threads 1,2 --sizes 10,1k,100k --budget 2s --metric '[0-9]+' -- sh -c "$cost"
    lacks out "try larger"
    # One thread costs as much as the size, and two cost the same at 2000.
    awk -F'[=;]' '/^mark\[1\]/ { near = $2 > 1800 && $2 < 2200 && $8 / $2 > 0.99 && $8 / $2 < 1.01 } END { exit !near }' run/command-sizes.gp
}

test_every_run_gets_the_same_input() {
    seq 100000 >data
    local count=(--threads "1,2" -- sh -c 'wc -c >>seen')
    tune --stdin data "${count[@]}"
    tune "${count[@]}" <data
    seq 100000 | tune --stdin - "${count[@]}"
    tune --stdin 'made{threads}' --prepare 'cp data made{threads}' "${count[@]}"
    [[ $(sort -u seen) == $(wc -c <data) && $(wc -l <seen) -ge 48 ]]
    echo | tune "${count[@]}"
    has err "--stdin -"
    lacks out "standard input"
    lacks out "command: "
}

test_state_is_reset_or_warned_of() {
    local build=(--threads "1,2" --metric '[0-9]+' -- sh -c '[ -e built ] && echo 1 || echo 500; touch built')
    tune "${build[@]}"
    has out "the first run was 500× as slow"
    tune --prepare 'rm built' --json "${build[@]}"
    holds 'all(.measurements[]; .median == 500) and all(.summary[]; contains("first run") | not)'
    status=1 tune --prepare 'echo no room >&2; false' "${build[@]}"
    has err "--prepare: it ended with exit status 1: no room"
}

test_the_command_finds_what_a_shell_gives_and_leaves_nothing() {
    cat >look <<'SH'
#!/bin/sh
[ -p /dev/stdout ] && [ -p /dev/stderr ] || exit 1
echo "$OMP_NUM_THREADS $MKL_NUM_THREADS $OPENBLAS_NUM_THREADS $RAYON_NUM_THREADS $GOMAXPROCS ${OMP_THREAD_LIMIT-no}" >>seen
grep SigBlk /proc/self/status >>blocked
sleep 600 & echo $! >>pids
setsid sh -c 'sleep 600 & echo $! >>pids'
head -c 20000000 /dev/zero >&2
SH
    chmod +x look
    MKL_NUM_THREADS=9 OMP_THREAD_LIMIT=1 tune --threads 3 -- ./look
    [[ $(sort -u seen) == "3 3 3 3 3 no" && $(sort -u blocked) == $(grep SigBlk /proc/self/status) ]]
    has out "it left processes running"
    has out "run it as: env -u OMP_THREAD_LIMIT OMP_NUM_THREADS=3 OPENBLAS_NUM_THREADS=3"
    while read -r pid; do is_gone "$pid"; done <pids
}

test_nothing_outlives_a_tuning_that_is_killed() {
    "$BUILD/breakeven" tune --out run -- sh -c 'setsid sleep 600 & echo $! >pid; wait' >out 2>err &
    soon test -s pid
    kill -KILL $!
    is_gone "$(cat pid)"
}

test_a_combination_that_hangs_is_left_out_without_a_timeout() {
    tune --knob pause=0,600 --json -- sleep '{pause}'
    holds '.best.pause == 0 and .notes[0].what == "pause=600" and (.notes[0].why | contains("hangs"))'
    holds '.effects.pause == null and any(.summary[]; contains("cannot be judged"))'
}

test_nothing_outlives_a_process_group_that_is_killed() {
    setsid "$BUILD/breakeven" tune --out run --setup 'sleep 600 & echo $! >server' -- \
        sh -c 'sleep 600 & echo $! >pid; wait' >out 2>err &
    soon test -s pid
    kill -KILL -- "-$!"
    is_gone "$(cat pid)"
    is_gone "$(cat server)"
}

test_a_run_that_is_interrupted_is_cleaned_up() {
    "$BUILD/breakeven" tune --out run --cleanup 'rm lock' -- sh -c 'touch lock; sleep 600' >out 2>err &
    soon test -e lock
    kill $!
    wait $! || true
    [[ ! -e lock ]]
}

test_no_run_starts_while_the_tuning_is_stopped() {
    "$BUILD/breakeven" tune --out run --threads 1 --allow-noise -- \
        sh -c 'echo >>runs; until [ -e go ]; do sleep 0.01; done' >out 2>err &
    soon test -s runs
    kill -STOP $!
    soon grep -q '^State:.T' "/proc/$!/status"
    touch go
    sleep 0.3
    cp runs seen
    kill -CONT $!
    wait $!
    [[ $(wc -l <seen) == 1 && $(wc -l <runs) -gt 6 ]]
}

test_a_count_that_is_ignored_gets_no_advice() {
    tune --threads 1,2,4 --metric '[0-9]+' --json -- sh -c 'sleep 0.02; echo 7'
    holds '.ignores_threads and .threads == null and .best.threads == null and .best_command == null'
    holds 'any(.summary[]; contains("changes nothing")) and all(.summary[]; startswith("use") | not)'
    tune --threads 1,2 --knob k=5,3 --metric '[0-9]+' --json -- sh -c 'sleep 0.02; echo {k}'
    holds '.best == {threads: null, k: 3} and (.summary[0] | startswith("use k=3,"))'
    tune --threads 1,2 --metric '[0-9]+' --json -- sh -c 'echo $((1000 + 600 / {threads}))'
    holds '.threads == 2 and (.ignores_threads | not) and (.serial_fraction * 1600 | round) == 1000'
}

test_where_leaves_combinations_out() {
    tune --knob tile=16:128 --knob unroll=1,2,4 --where 'tile*unroll <= 128' --where 'tile != 128' \
        --metric '[0-9]+' --higher --json -- sh -c 'echo {tile} {unroll} >>seen; echo $(({tile} * {unroll} + {tile}))'
    holds '.best == {tile: 64, unroll: 2} and (.measurements | length) == 8 and .notes == []'
    awk '$1 * $2 > 128 || $1 == 128 { exit 1 }' seen
    refuses 2 "'tiel' is no number" tune --knob tile=1,2 --where 'tiel < 2' -- true '{tile}'
}

test_a_setting_with_other_output_cannot_win() {
    local wrong=(--knob "k=30,20,10" --metric 'cost ([0-9]+)' --json -- sh -c 'echo "sum $(({k} == 10)), cost {k}"')
    tune --same-output "${wrong[@]}"
    holds '.best.k == 20 and [.notes[] | [.what, .why]] == [["k=10", "its output differs from that of k=30"]]'
    tune "${wrong[@]}"
    holds '.best.k == 10 and ([.summary[] | select(contains("output differs"))] | length) == 1'
    local varying=(--knob "k=30,20" --metric 'cost ([0-9]+)' --json -- sh -c 'echo "pid $$, cost {k}"')
    tune "${varying[@]}"
    holds '.best.k == 20 and all(.summary[]; contains("output differs") | not)'
    status=1 tune --same-output "${varying[@]}"
    has err "the output of k=30 differs between its own runs"
    holds '.best == null'
    tune --same-output --sizes 10,100,1000 --knob k=30,20,10 --metric 'cost ([0-9]+)' --json -- \
        sh -c 'echo "sum $(({size} + ({k} == 10 && {size} == 10))), cost $(({k} * {size}))"'
    holds '.best.k == 20 and all(.ranges[]; .values.k == 20) and (.best_command | contains("20 *"))'
}

test_setup_runs_once_for_each_setting_and_cleanup_after_each_run() {
    tune --knob k=7,5,9 --setup 'echo {k} | tee built >>log' --prepare 'echo before >>log' --cleanup 'echo after >>log' \
        --metric '[0-9]+' --json -- sh -c 'echo run >>log; cat built'
    holds '.best.k == 5 and all(.measurements[]; .low == .values.k and .high == .values.k and .runs == 6)'
    [[ $(grep '[0-9]' log | sort | xargs) == "5 5 7 9" ]] # once more for the line to paste
    [[ $(grep -v '[0-9]' log | paste - - - | sort -u | xargs) == "before run after" ]]
    status=1 tune --threads 1 --cleanup 'touch cleaned' -- false
    [[ -e cleaned ]]
    status=1 tune --knob k=0,1 --setup 'exit {k}' --json -- true
    has err "k=1: --setup: it ended with exit status 1"
    holds '.best.k == 0'
}

# The server becomes a daemon only after its step has ended, and prints more than a pipe holds.
test_a_server_lives_through_the_runs_that_it_serves() {
    cat >serve <<'SH'
rm -f server
(sleep 0.05; setsid sh -c 'head -c 3000000 /dev/zero && echo $$ $K | tee -a all >server && exec sleep 600' &) &
SH
    local step pid
    for step in --setup --prepare; do
        tune --env K=1,2 $step 'sh serve' --timeout 20s -- \
            sh -c 'until [ -s server ]; do sleep 0.01; done; read -r pid k <server; kill -0 $pid && [ $k = $K ]'
        lacks out "left processes"
        while read -r pid _; do is_gone "$pid"; done <all
    done
}

test_other_statuses_can_be_accepted() {
    tune --knob k=0,1 --ok-status 0,1 --json -- sh -c 'exit {k}'
    holds '.notes == [] and .best_command != null'
    status=1 tune --knob k=1,2 --ok-status 0,1 -- sh -c 'exit {k}'
    has err "k=2: it ended with exit status 2"
}

test_a_colon_is_escaped_or_its_list_is_shown() {
    tune --knob 'r=4\:3,1\:2,0\:3' --json -- true '{r}'
    holds '[.measurements[].values.r] | sort == ["0:3", "1:2", "4:3"]'
    lacks err "has the values"
    tune --knob r=4:3,1:2 -- true '{r}'
    has err "r has the values 4:3, 1, 2."
}

test_control_characters_never_reach_the_terminal() {
    local command=(--knob $'k=a\e[31m\tb\x7f\xc2\x9b,c\nd' -- sh -c 'printf "\033]0;x\007\177\302\233" >&2; [ "$1" != "$(printf "c\nd")" ]' sh '{k}')
    status=1 tune "${command[@]}"
    has out 'use k=a\x1b[31m\tb\x7f\x9b,'
    cat out err >all
    status=1 tune --json "${command[@]}"
    holds '.best.k == "a\u001b[31m\tb\u007f\u009b"'
    cat out err >>all
    refuses 2 '\x1b' tune --threads $'\e[2J' -- true
    LC_ALL=C expect 1 grep -P '[\x00-\x09\x0b-\x1f\x7f]|\xc2[\x80-\x9f]' all
}

test_the_help_has_a_group_for_each_job() {
    expect 0 breakeven tune --help
    sed -n '/^For workloads/,/^$/p' out >workloads
    sed -n '/^For a command/,$p' out >commands
    has workloads --check
    lacks workloads --knob
    has commands --where
    lacks commands --profile
}

# Sleeping makes the verdicts the same on any machine: one region gains by its threads, and one loses.
regions() {
    cat >app.c <<'C'
#include <omp.h>
#include <stdio.h>
#include <unistd.h>
__attribute__((noinline)) static void gains(void) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 2; i++)
        usleep(40000);
}
__attribute__((noinline)) static long loses(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    long j = 10, k = 11, l = 12, m = 13, n = 14, o = 15, p = 16, q = 17, sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += (usleep(8000 * omp_get_thread_num()), a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q);
    return sum;
}
int main(void) {
    gains();
    for (int i = 0; i < 5; i++)
        if (loses(1, 2, 3, 4, 5, 6, 7, 8, 9) != 153 * omp_get_max_threads())
            return 1;
}
C
    "$@" app.c -o app
}

judge_regions() {
    tune --threads 2 --regions --json -- sh -c './app; ./app'
    holds '[.regions[] | [(.file | endswith("app.c")), .line, .function, .calls, .best_threads]] == [[true, 11, "loses", 10, 1], [true, 5, "gains", 2, 2]]'
    holds '.regions[0] | .slower_than_serial and .advice == "if(parallel: 0)" and .gain_ns > 40e6 and .forking_ns > 0'
    holds '.regions[1].advice == null and any(.summary[]; contains("wrong answers"))'
}

test_regions_of_gcc() {
    regions gcc -O2 -g -fopenmp
    judge_regions
    regions gcc -O2 -s -fopenmp
    tune --threads 2 --regions -- ./app
    grep -qE '^  app\+0x[0-9a-f]+ +5 ' out
}

test_regions_of_clang() {
    regions clang -O2 -g -fopenmp=libomp || skip
    judge_regions
}

# A region loses on two threads, and so does the rest of the program, by more.
test_no_edit_is_advised_that_one_thread_beats_or_that_rests_on_noise() {
    regions gcc -O2 -g -fopenmp
    tune --threads 2 --regions --json -- sh -c './app; sleep 0.$((2 * OMP_NUM_THREADS - 2))'
    holds '.threads == 1 and all(.regions[]; .advice == null) and any(.summary[]; contains("does not beat 1 thread"))'
    tune --threads 2 --regions --json -- ./app
    holds '.regions[0].advice != null'
    jq -c 'del(.facts.allow_noise, .options["--allow-noise"]) | if .flagged then .flagged = [.samples_ns | keys[]] else . end' run/results.jsonl >noisy.jsonl
    expect 0 breakeven report noisy.jsonl --json
    holds '.experiments[0] | all(.regions[]; .advice == null) and .threads == null and .rough and (.summary | join(" ") | test("^this is rough.* try if"))'
    expect 0 breakeven report noisy.jsonl --json --allow-noise
    holds '.experiments[0] | .regions[0].advice != null and .threads != null and (.rough | not)'
}

test_starting_the_threads_is_not_charged_to_the_first_region() {
    printf '%s\n' '#define _GNU_SOURCE' '#include <dlfcn.h>' '#include <unistd.h>' \
        'int pthread_create(void *a, void *b, void *c, void *d) { usleep(50000);' \
        'return ((int (*)(void *, void *, void *, void *))dlsym(RTLD_NEXT, "pthread_create"))(a, b, c, d); }' |
        cc -shared -fPIC -xc - -o slow.so
    printf 'int main(void) {\n#pragma omp parallel\n__asm__ volatile("");\n}' | cc -fopenmp -xc - -o app
    tune --threads 2 --regions --json -- sh -c 'LD_PRELOAD=$LD_PRELOAD:./slow.so ./app'
    holds '.regions[0].time_ns < 50e6'
}

test_a_program_without_regions_to_watch_is_told_so() {
    tune --threads 2 --regions --json -- true
    holds '.regions == [] and any(.summary[]; contains("no OpenMP parallel regions"))'
    echo 'int main(void) { return 0; }' | cc -static -xc - -o alone
    tune --threads 2 --regions -- ./alone
    has out "static binary"
}

run_tests
