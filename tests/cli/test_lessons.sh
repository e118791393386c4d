#!/usr/bin/env bash
# The lessons' experiments and programs.
source tests/cli/lib.sh

test_each_lesson_gives_a_finding_a_reason_and_a_plot() {
    (($(nproc) > 1)) || skip
    command -v gnuplot >/dev/null || skip
    expect 0 breakeven experiments false-sharing contention imbalance oversubscription scaling --quick --json
    holds '.complete and (.experiments | length) == 5 and all(.experiments[]; (.summary | length) >= 2 and (.plots | length) == 1)'
}

test_the_atoi_experiment_takes_the_classic_records_unless_told_otherwise() {
    local six='[.experiments[0].measurements[] | select(.size >= 100) | .input_bytes / .size < 6.5] | unique'
    expect 0 breakeven experiments atoi --quick --no-gpu --json
    holds "$six == [true]"
    expect 0 breakeven experiments atoi --quick --no-gpu --param fixed=0 --json
    holds "$six == [false]"
}

# A quarter of 800 µs is serial, so 4 threads take 350 µs. The job that grows always takes 800 µs.
test_scaling_finds_the_serial_fraction_of_made_up_times() {
    jq -nc '{format: "breakeven-results", version: 2, machine: {}}, {type: "begin", experiment: "scaling", kind: "scaling"},
        ((1, 2, 4) as $threads | (["strong: the same job", 2e5 + 6e5 / $threads], ["weak: a job that grows", 8e5]) as [$name, $ns] |
            {type: "measurement", "label": $name, size: $threads, race: 1, threads: 0, streams: 0, pin: "none", memory: "pinned",
             chunk: 0, entrant: 0, challenger: 0, stage: "grid", input_bytes: 0, output_bytes: 0, batch: 1, stop: "budget",
             samples_ns: [range(6) | $ns]}),
        {type: "done"}, {type: "end"}' >results.jsonl
    breakeven report . --json >out || true # gnuplot may be missing
    holds '.experiments[0] | (.serial_fraction - 0.25 | fabs) < 1e-3 and (.summary[0] | contains("2.29× as fast") and contains("3.7× as fast"))'
}

test_every_program_builds_as_the_manual_says_and_runs() {
    local program
    for program in "$ROOT"/docs/lessons/*.c; do
        cc -O2 -pthread "$program" -lm -Wall -Wextra -Werror
        ./a.out >"$(basename "$program" .c)"
        has "$ROOT/docs/teaching.md" "(lessons/$(basename "$program"))"
    done
    has float-sum "in float:    134217728.0, where floats lie 16 apart"
    has float-sum "exact:       609999990.5"
    has unused-result "for 18.9979" # ln n + 0.5772
    [[ $(grep -c "10000000 of 10000000" contention) -ge 3 ]]
}

run_tests
