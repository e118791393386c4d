#!/usr/bin/env bash
# tune -- COMMAND. Where a verdict is tested, the figures come from --metric, and so from no clock.
# shellcheck disable=SC2016 # the commands' own shells expand what is in single quotes
source tests/cli/lib.sh

tune() { expect "${status:-0}" breakeven tune --budget 1ms --allow-noise --out run "$@"; }

test_a_command_is_raced_without_a_shell() {
    expect 0 breakeven tune --threads 1,3 --streams 2 --budget 1ms --allow-noise --json -- \
        sh -c 'echo "$OMP_NUM_THREADS $*" >>seen' sh '-j{threads}' '{streams}' '$(touch ran); *'
    diff <(sort -u seen) <(printf '%s\n' '1 -j1 2 $(touch ran); *' '3 -j3 2 $(touch ran); *')
    holds '(.threads == 1 or .threads == 3) and .streams == 2 and has("serial_fraction")'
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
    mv run before
    tune "${knobs[@]}" -- sh -c "${cost/50/100}" sh '{a}' '{b}'
    sed -i -E 's/"flagged": ?\[[0-9, ]*\]/"flagged":[]/' {before,run}/results.jsonl # this machine may be busy
    expect 1 breakeven compare before run --fail-above 20% --json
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

test_a_metric_that_is_not_there_shows_the_end_of_the_output() {
    status=1 tune --metric 'rate ([0-9]+)' -- sh -c 'echo >>runs; seq 5000; echo "Rate: 7"'
    has err "4999|5000|Rate: 7"
    [[ $(wc -l <runs) == 1 ]]
    status=1 tune --metric 'n=([0-9,]+)' -- echo n=1,500
    has err "'1,500', which is not a plain number"
    tune --threads 1 --metric 't=([0-9.e-]+)$' --json -- sh -c 'printf "t=9\r\nt=2.5e-3" >&2'
    holds '.measurements[0].median == 0.0025'
}

# 1000 + n / 2 passes n at 2000.
test_sizes_give_the_programs_break_even() {
    expect 0 breakeven tune --threads 2 --sizes 100:100k --metric '[0-9]+' --budget 60s --allow-noise --out run --json -- \
        sh -c 'echo $(({threads} == 1 ? {size} : 1000 + {size} / 2))'
    holds '.best.threads == 2 and (.break_even[0] | .verdict == "crosses" and .low < 2000 and 2000 < .high and .high < 1.5 * .low)'
    holds '.break_even[0].size | . > 1900 and . < 2100'
    [[ -s run/command-sizes.svg ]]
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
    has out "no standard input"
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
    has out "run it as: env -u OMP_THREAD_LIMIT OMP_NUM_THREADS=3 OPENBLAS_NUM_THREADS=3 MKL_NUM_THREADS=3"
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
    holds '.regions[0] | .slower_than_serial and .advice == "if(0)" and .gain_ns > 40e6 and .forking_ns > 0'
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
    printf 'int main(void) { int %s sum;\n#pragma omp parallel\n#pragma omp single\nsum = %s 0; return sum != 820; }' \
        "$(seq 40 | sed 's/.*/v& = &,/')" "$(seq -f 'v%g +' 40)" | clang -fopenmp=libomp -xc - -o wide
    tune --threads 2 --regions --json -- ./wide
    holds '[.regions[].calls] == [1]'
}

test_a_program_without_regions_to_watch_is_told_so() {
    tune --threads 2 --regions --json -- true
    holds '.regions == [] and any(.summary[]; contains("no OpenMP parallel regions"))'
    echo 'int main(void) { return 0; }' | cc -static -xc - -o alone
    tune --threads 2 --regions -- ./alone
    has out "static binary"
}

run_tests
