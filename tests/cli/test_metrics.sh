#!/usr/bin/env bash
# tune -- COMMAND, judged by a --metric.
# shellcheck disable=SC2016 # the commands' own shells expand what is in single quotes
source tests/cli/programs.sh

test_a_metric_that_is_not_there_shows_the_end_of_the_output() {
    status=1 tune --metric 'rate ([0-9]+)' -- sh -c 'echo >>runs; seq 5000; echo "Rate: 7"'
    has err "4999|5000|Rate: 7"
    [[ $(wc -l <runs) == 1 ]]
    tune --threads 1 --metric 't=([0-9.e-]+)$' --json -- sh -c 'printf "t=9\r\nt=2.5e-3" >&2'
    holds '.measurements[0].median == 0.0025'
}

test_any_figure_is_stored_and_shown_as_printed() {
    local values=(--knob "v=5e-07,0,-3,-12.5,123456789.25" --metric 'is ([0-9.-]+)')
    tune "${values[@]}" --json -- echo 'is {v}'
    holds '.best.v == "-12.5" and all(.measurements[]; .median == (.values.v | tonumber))'
    tune "${values[@]}" --higher -- echo 'is {v}'
    has out "use v=123456789.25, confirmed on 6 new runs: 123456789.25 ("
    has run/results.jsonl '"samples_ns":[-12.5'
    expect 0 breakeven export run --format csv --samples
    grep -qE '"v=5e-07".*,5e-07,.*"higher"$' out
    expect 0 breakeven export run --format gbench
    holds 'any(.benchmarks[]; .metric == 123456789.25)'
    tune --threads 1,2,3 --metric 'is ([0-9]+|-[0-9]+)' --json -- sh -c 'echo is $((2 - {threads}))'
    holds '.threads == 3 and .serial_fraction == null and (.plots | length) == 1'
}

test_a_figure_that_cannot_be_trusted_ends_the_tuning() {
    status=1 tune --knob 'v=2,1\,5' --metric '[0-9]+' --json -- echo '{v}'
    has err "'1,5', which has a decimal comma"
    holds '.best == null'
    status=1 tune --knob 'v=950 ms,1.2 s' --metric '[0-9.]+' -- echo '{v}'
    has err "its unit changes"
    expect 0 breakeven report run
    lacks out "use v="
}

test_a_slow_run_can_have_the_best_metric() {
    tune --knob effort=0,6 --metric 'score ([0-9]+)' --higher --json -- \
        sh -c '[ -e slept{effort} ] || sleep {effort}; touch slept{effort}; echo score 1{effort}'
    holds '.best.effort == 6 and .notes == []'
}

test_compare_shows_a_metric_as_printed_and_refuses_another() {
    local rate
    for rate in 1000 500; do
        tune --threads 1 --metric '[0-9]+' --higher -- echo $rate
        keep_as $rate
    done
    expect 1 breakeven compare 1000 500 --fail-above 20%
    grep -qE '1 thread +1000 +500 +2× .* worse' out
    expect 0 breakeven compare 500 1000 --fail-above 20% --json
    holds '.comparisons[0].rows[0] | .kind == "metric" and .before.value == 500 and .after.value == 1000'
    tune --threads 1 --metric '[0-9]+' -- echo 1000
    refuses 1 "cannot be compared" compare 1000 run
    tune --threads 1 -- echo 1000
    refuses 1 "by the clock" compare 1000 run
}

# All settings lie within 3%, and the day decides which reach the final.
test_an_unchanged_program_passes_whatever_reaches_the_final() {
    local day
    for day in 0 9 400; do
        echo $day >day
        tune --knob x=0,1,2,3,4 --knob y=0,1,2,3,4,5 --metric '[0-9]+' -- \
            sh -c 'echo $((1000 + $(cat day) + ({x} * 6 + {y} + $(cat day)) % 30))'
        keep_as "day$day"
    done
    expect 0 breakeven compare day0 day9 --fail-above 20%
    expect 1 breakeven compare day0 day400 --fail-above 20%
    has out "the best setting"
}

test_a_rate_from_format_2_is_shown_as_it_was_printed() {
    mkdir old
    gzip -dc "$ROOT/tests/fixtures/rate-v2.jsonl.gz" >old/results.jsonl
    expect 0 breakeven report old --json
    holds '.experiments[0] | .best.k == "12345.6" and [.measurements[].median] == [12345.6, 999, 260]'
    holds 'all(.experiments[0].summary[]; contains("first run") | not)'
}

run_tests
