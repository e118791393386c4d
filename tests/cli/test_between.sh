#!/usr/bin/env bash
# between: its answers, from commands that print a figure and from a client that makes its times up.
# shellcheck disable=SC2016 # the commands' own shells expand what is in single quotes
source tests/cli/programs.sh

between() { expect "${status:-0}" breakeven between --allow-noise --out run "$@"; }
made_up=(-- bash "$ROOT/tests/cli/made_up.sh")

# n² meets 20n + 800 at 40, and that meets 10n + 30800 at 3,000. All in microseconds.
a='a=1000*n*n' b='b=1000*(20*n+800)' c='c=1000*(10*n+30800)' d='d=1000*(30*n+40000)'
ranges='[.ranges[].alternative] == ["a", "b", "c"] and (.ranges[1].from | . > 37 and . < 43) and (.ranges[2].from | . > 2800 and . < 3200)'

test_every_range_is_found_in_any_order() {
    between --sizes 1:100k --json "${made_up[@]}" "$c" "$d" "$a" "$b"
    holds "$ranges"
    holds '[.break_even[] | [.baseline, .challenger, .verdict]] == [["a", "b", "crosses"], ["b", "c", "crosses"]]'
    holds '.break_even[0] | .low < 40 and .high > 40 and .high < 1.5 * .low'
    holds 'any(.summary[]; startswith("d is never the best")) and any(.summary[]; test("from 2\\.[0-9]+k to 3\\.[0-9]+k it hardly matters"))'
    [[ -s run/between-time.svg && -s run/between-lag.svg ]]
    has run/report.html "Which alternative is best at which size?"
    # The quadratic one would take 10 s at the largest size.
    awk '$1 == "a" && $2 > 1000 { exit 1 }' asked
    holds 'any(.notes[]; .what == "a at 500 and above")'
}

test_commands_have_metrics_input_and_set_up() {
    echo 800 >fixed
    between --sizes n=1:100k --metric 'cost ([0-9]+)' --stdin fixed --setup 'echo {alternative} >built' --same-output --json \
        b='cat built >>b; echo cost $((20 * {n} + $(cat)))' c='echo cost $((10 * {n} + 30800))' a='echo cost $(({n} * {n}))'
    holds "$ranges"
    [[ $(sort -u b) == b ]]
}

test_a_command_with_another_output_is_an_error_or_a_warning() {
    local race=(--sizes 10:1k --budget 1s --metric 'cost ([0-9]+)' a='echo 0, cost 5' b='echo $(({size} > 30)), cost 1')
    status=1 between --same-output --json "${race[@]}"
    has err "b gives a wrong answer at size 50, if a is right"
    holds '.ranges == null'
    refuses 1 "no advice" export run --format python
    between "${race[@]}"
    has out "the outputs of a and b differ"
}

test_one_that_fails_or_hangs_drops_out_and_the_rest_go_on() {
    status=1 between --sizes 10:10k --timeout 1s --metric '[0-9]+' --json \
        a='[ {size} -lt 100 ] || { echo no room >&2; exit 3; }; echo 1' b='[ {size} -lt 1000 ] || sleep 600; echo 2' c='echo 3 # {size}'
    has err "a at 100: it ended with exit status 3: no room"
    has err "b at 1000: it was stopped at the --timeout of 1 s"
    holds '[.ranges[] | [.from, .alternative]] == [[10, "a"], [51, "b"], [501, "c"]] and (.notes | length) == 2'
}

test_a_large_fixed_cost_is_not_taken_for_a_lost_race() {
    between --sizes 1:1M --budget 2s --json "${made_up[@]}" 'local=100000+n*200' 'remote=100000000+n+noise*100000'
    holds '.notes == [] and (.ranges[1] | .alternative == "remote" and .from > 450000 and .from < 600000)'
}

test_start_up_is_repaid_after_so_many_calls() {
    between --sizes 10:100k --json "${made_up[@]}" 'cpu=1000*n' 'gpu=1000000+10*n+first*490000000'
    holds '.start_up[1] | .first_call_ns == 490e6 and .processes >= 2 and .repaid_at == 100000 and .repaid_after_calls == 5'
    holds '.one_call == [{from: 10, alternative: "cpu"}] and .ranges[1].alternative == "gpu"'
    holds 'any(.summary[]; contains("after an estimated 5 calls"))'
}

test_the_gate_holds_fails_or_cannot_tell() {
    local race=(--sizes 10:1k --budget 2s --json "${made_up[@]}" "$a" "$b")
    between --expect a,42,b "${race[@]}"
    holds '.expect.verdict == "holds"'
    status=1 between --expect a,160,b "${race[@]}"
    holds '.expect | .size == 159 and (.cost * 100 | round) == 635 and (.measured | test("^a,(39|40|41),b$"))'
    has err "at size 159, a is 6.35×"
    status=1 between --expect a,10,b "${race[@]}"
    between --expect a,50,b --fail-above 40% "${race[@]}"
    status=1 between --expect a,50,b --fail-above 30% "${race[@]}"
    status=3 between --sizes 10,20,50 --budget 1ms --expect a --json "${made_up[@]}" 'a=1200000' 'b=1000000'
    has err "cannot be judged"
}

test_the_answer_is_exported_as_c_and_python() {
    between --sizes 1:100k --json "${made_up[@]}" "$a" "${b/b/b \"*/ é}" "$c"
    jq -r '.ranges | .[1].from, .[2].from' out | xargs >thresholds
    expect 0 breakeven export run --format c
    mv out pick.h
    cat >use.c <<'C'
#include "pick.h"
#include <stdio.h>
int main(void) {
    printf("%d %d\n", BREAKEVEN_B________FROM, BREAKEVEN_C_FROM);
    for (unsigned long long size = 10; size < 1000000; size *= 100)
        puts(breakeven_name(breakeven_pick(size)));
    return breakeven_pick(BREAKEVEN_C_FROM) != BREAKEVEN_USE_C || breakeven_pick(BREAKEVEN_C_FROM - 1) == BREAKEVEN_USE_C;
}
C
    cc -std=c99 -Wall -Wextra -Werror -pedantic use.c -o use
    printf '%s\n' a 'b "*/ é' c >names
    ./use | diff - <(cat thresholds names)
    expect 0 breakeven export run --format python
    mv out chosen.py
    python3 -c 'from chosen import pick; print(pick(10), pick(1000), pick(100000), sep="\n")' | diff - names
}

# m * n meets 14000 + m * n / 100 at 14,141.
test_two_sizes_give_a_map_and_a_rule() {
    between --sizes m=1:1k --sizes n=1:1k --budget 12s --json "${made_up[@]}" 'loop=100*m*n' 'blas=1400000+m*n'
    holds '.rule | (.text | test("^blas if m\\*n >= 1[2-6](\\.[0-9])?k, else loop$")) and .new_points == 16 and .regret.worst < 1.2'
    holds '(.map | length) == 49 and all(.map[]; (.sizes[0] * .sizes[1] > 14141) == (.alternative == "blas"))'
    [[ -s run/between-map.svg ]]
    expect 0 breakeven export run --format python
    mv out chosen.py
    [[ $(python3 -c 'from chosen import pick; print(pick(100, 100), pick(20, 1000))') == "loop blas" ]]
    expect 0 breakeven export run --format c
    echo 'int main(void) { return breakeven_pick(20, 1000) != BREAKEVEN_USE_BLAS; }' >>out
    cc -Wall -Wextra -Werror -xc out -o use && ./use
    between --sizes m=1,9 --sizes n=1,9 --where 'm <= n' --budget 1ms --metric '[0-9]+' --json a='echo {m} {n} >>seen; echo {m}' b='echo {n}'
    awk '$1 > $2 { exit 1 }' seen
}

test_compare_shows_a_break_even_that_moved() {
    between --sizes 10:1k "${made_up[@]}" "$a" "$b"
    keep_as before
    between --sizes 10:1k "${made_up[@]}" "$a" 'b=1000*(20*n+8000)'
    keep_as after
    expect 0 breakeven compare before after --json
    holds 'any(.comparisons[0].rows[]; .kind == "break_even" and .label == "b against a" and .moved and .after.value > 95)'
}

test_a_run_is_resumed() {
    cp "$ROOT/tests/cli/made_up.sh" .
    local command=(between --allow-noise --out run --resume --sizes 1:100k --json -- bash made_up.sh "$a" "$b" "$c")
    touch stall
    "$BUILD/breakeven" "${command[@]}" >out 2>err &
    soon test -e stalled
    kill $!
    wait $! || true
    has err "--resume measures the rest"
    rm stall
    echo >>made_up.sh
    refuses 1 "made_up.sh has changed" "${command[@]}"
    cp "$ROOT/tests/cli/made_up.sh" .
    expect 0 breakeven "${command[@]}"
    holds ".complete and $ranges"
    [[ $(grep -c '"type":"begin"' run/results.jsonl) == 1 ]]
}

test_mistakes_are_refused_before_anything_runs() {
    local two=(a='touch ran {size}' b='true {size}')
    refuses 2 "one of three ways" between --sizes 1:9
    refuses 2 "needs --sizes" between "${two[@]}"
    refuses 2 "there is 1" between --sizes 1:9 a='touch ran {size}'
    refuses 2 "two alternatives are named 'a'" between --sizes 1:9 "${two[@]}" a=true
    refuses 2 "needs a name" between --sizes 1:9 './old --n={size}' './new {size}'
    refuses 2 "has no {size}" between --sizes 1:9 a='touch ran' b=true
    refuses 2 "has no {n}" between --sizes m=1:9 --sizes n=1:9 a='touch ran {m}' b=true
    refuses 2 "different names" between --sizes 1:9 --sizes 1:9 "${two[@]}"
    refuses 2 "'c' is no alternative; they are 'a', 'b'" between --sizes 1:9 --expect a,5,c "${two[@]}"
    refuses 2 "outside --sizes" between --sizes 1:9 --expect a,50,b "${two[@]}"
    refuses 2 "NAME,SIZE,NAME" between --sizes 1:9 --expect a,5 "${two[@]}"
    refuses 2 "--tolerance is for a Python file" between --sizes 1:9 --tolerance 1 "${two[@]}"
    refuses 2 "--metric is for alternatives that are commands" between --sizes 1:9 --metric 1 -- true
    refuses 1 "cannot open absent.py" between --sizes 1:9 absent.py
    refuses 1 "must call be_between" between --sizes 1:9 -- true
    refuses 1 "cannot run ./absent" between --sizes 1:9 -- ./absent
    [[ ! -e ran && ! -e plots ]]
}

run_tests
