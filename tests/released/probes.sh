# shellcheck shell=bash
# Each probe prints one side of the interface, a fact to a line. VERSION/PROBE holds what that release
# printed, and every later one must print at least those lines.
RESULTS=$ROOT/tests/fixtures/results-v1.jsonl
PROFILE=$ROOT/tests/fixtures/profile-v1.json
PROFILE_2=$ROOT/tests/fixtures/profile-v2.json

# unpack NAME: a stored run of format 2, into a folder of that name.
unpack() { mkdir -p "$1" && gzip -dc "$ROOT/tests/fixtures/$1-v2.jsonl.gz" >"$1/results.jsonl"; }

probe_options() {
    local command
    for command in $(breakeven --help | sed -nE 's/^  ([a-z]+) .*/\1/p'); do
        breakeven "$command" --help | sed -nE "s/^  (--[a-z-]+)( [^ ])?.*/$command \1\2/p" | sed -E 's/( --[^ ]+) .$/\1 VALUE/'
    done
    breakeven list --json | jq -r 'to_entries[] | .key as $kind | .value[] | "\($kind) \(.name)", "param \(.name) \(.params[]? | "\(.name)=\(.default + 0)")"'
}

# keys NAME: the paths in the JSON on standard input, but for those that depend on the machine.
keys() {
    jq -r --arg name "$1" 'paths | "\($name) \(map(if type == "number" then "[]" else "." + . end) | join(""))"' |
        grep -vE '\.(flagged|warnings|caches|notes|plots)\[\]|\.(phases|one_off)_ns\.|\.two_speeds' | sort -u
}

probe_keys() {
    local small=(--sizes "1,1k" --threads 2 --budget 300ms --no-gpu)
    breakeven machine --no-gpu --json | keys machine
    breakeven list --json | keys list
    breakeven run reduce --size 1k --executor pool --budget 10ms --json | keys run
    breakeven sweep reduce --sizes 1,1k --executors pool --threads 2 --out swept --json | keys sweep
    keys results <swept/results.jsonl
    breakeven experiments seeding --no-gpu --json | keys experiments
    breakeven tune reduce "${small[@]}" --quick --allow-noise --profile p.json --json | keys tune
    keys profile <p.json
    breakeven tune reduce --check --quick --sizes 2:100 --budget 2s --no-gpu --profile p.json --json | keys check
    breakeven tune --threads 1,2 --budget 1ms --allow-noise --json -- true | keys command
    breakeven advise canny --size 1M --calls 10 --profile "$PROFILE" --json | keys advise
    cp "$RESULTS" results.jsonl
    breakeven report . --json | keys report
    breakeven compare . . . --fail-above 20% --out compared --json | keys compare
    breakeven export . --format gbench | keys gbench
    breakeven export . --format csv | sed -n 1p | tr , '\n' | cat -n
    breakeven export . --format csv --samples | sed -n 1p | tr , '\n' | cat -n
    breakeven sweep reduce --sizes 1k --executors pool --threads 2 --callers 1,2 --no-gpu --json | keys callers
    breakeven tune --knob k=1,2 --threads 1,2 --sizes 10,100 --metric '[0-9]+' --budget 1ms --allow-noise --json -- \
        echo '{size}{k}' | keys knobs
    breakeven advise polynomial --size 1M --profile "$PROFILE_2" --json | keys advise-2
    unpack results
    breakeven report results --json | keys report-2
}

probe_verdicts() {
    cp "$RESULTS" results.jsonl
    # With the experiment "startup", the GPU's calls to repay are corrected for CUDA's teardown.
    grep -v '"experiment":"startup"' results.jsonl >uncorrected.jsonl
    breakeven report uncorrected.jsonl --json | jq -c '.experiments[] | .name as $name | .break_even[]? |
        [$name, .baseline, .challenger, .threads, .streams, .memory, .verdict, .size, .low, .high, .until, .withheld,
         .largest_size, .repaid_after_calls, (.speedup_at_largest * 1000 | round)]'
    breakeven export . --format gbench | jq -r '[.benchmarks[] | select(.run_type == "iteration").name] | unique[]' | sed -n '1~10p'
    local size options
    for size in 1 1k 10k 100k 1M 10M 1G; do
        for options in "" "--calls 1" "--calls 1k" --resident "--memory pageable"; do
            # shellcheck disable=SC2086 # an option comes with its value
            breakeven advise canny --size $size $options --profile "$PROFILE" --json |
                jq -c --arg asked "$size $options" '[$asked, .label, .executor, .threads, .streams, .memory, (.predicted_ns | round), .runner_up.label]'
        done
        breakeven advise --ns-per-item 3 --bytes-per-item 8 --size $size --profile "$PROFILE" --json | jq -c '[.size, .label]'
    done
    breakeven export "$PROFILE" --format c | grep -E '^ *(\{"|if|return|static)'
    verdicts_of_format_2
}

verdicts_of_format_2() {
    unpack results && unpack command
    breakeven report results --json | jq -c '.experiments[] | (., .fresh) | .workload as $name | .break_even[] |
        [$name, .baseline, .challenger, .threads, .streams, .memory, .verdict, .size, .low, .high, .until, .withheld,
         .largest_size, .repaid_after_calls, (.speedup_at_largest * 1000 | round)]'
    breakeven report command --json | jq -c '.experiments[] | [.best, .ties, .runs, .best_command], .break_even[]
        | if type == "object" then [.baseline, .challenger, .verdict, .size, .low, .high] else . end'
    local size
    for size in 1 1k 10k 100k 1M; do
        breakeven advise polynomial --size $size --profile "$PROFILE_2" --json |
            jq -c '[.size, .label, (.predicted_ns | round), .fresh.label, .openmp.num_threads]'
    done
}
