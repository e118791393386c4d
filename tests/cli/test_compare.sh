#!/usr/bin/env bash
# compare and export, and the files of format version 1, which every later release must read.
source tests/cli/lib.sh

RESULTS=$ROOT/tests/fixtures/results-v1.jsonl

# copy FOLDER [JQ-FILTER]
copy() { mkdir "$1" && jq -c "${2:-.}" "$RESULTS" >"$1/results.jsonl"; }
slower() { copy "$1" "(.samples_ns[]? *= $2) | if .machine then .machine.governor = \"powersave\" else . end"; }

test_version_1_results_open_whole() {
    copy old
    expect 0 breakeven report old --json
    holds '.complete and (.experiments | length) == 20 and all(.experiments[]; .summary | length > 0)'
    expect 0 breakeven export old --format csv
    [[ $(wc -l <out) == $(($(grep -c '"type":"measurement"' "$RESULTS") + 1)) ]]
}

test_a_version_1_profile_opens_whole() {
    local profile=$ROOT/tests/fixtures/profile-v1.json
    expect 0 breakeven advise canny --size 10k --profile "$profile" --json
    holds '.executor == "pool" and .threads == 8'
    expect 0 breakeven advise canny --size 10M --resident --profile "$profile" --json
    holds '.executor == "gpu-resident"'
    expect 0 breakeven advise --ns-per-item 100 --size 1M --profile "$profile" --json
    holds '.estimate and .threads == 16'
}

test_an_executor_that_this_build_lacks_is_still_drawn_and_compared() {
    copy new 'if .executor == "pool" then .executor = "fibers" | .label |= sub("pool"; "fibers") else . end'
    expect 0 breakeven report new --json
    holds 'any(.experiments[].break_even[]?; .challenger == "fibers" and .threads == 16)'
    has new/reduce-time.svg "fibers of"
    has new/report.html "<th scope=row>fibers of 16"
    expect 0 breakeven compare new new --json
    holds 'any(.comparisons[0].rows[]; .label | startswith("fibers of"))'
    expect 0 breakeven export new --format gbench
    has out "reduce/fibers of 16/"
}

test_rows_are_matched_by_config_and_not_by_label() {
    copy a
    copy renamed 'if .executor and .size > 0 then .label = "x" else . end'
    copy chunked 'if .executor == "pool" and .size > 0 then .chunk = 64 else . end'
    expect 0 breakeven compare a a --json
    local rows
    rows=$(jq '.comparisons[0].rows | length' out)
    expect 0 breakeven compare a renamed --json
    holds ".comparisons[0] | (.rows | length) == $rows and .missing == 0"
    expect 0 breakeven compare a chunked --json
    holds '.comparisons[0] | .missing > 0 and all(.rows[]; .label | startswith("pool of") | not)'
}

test_the_gate_fails_only_on_a_slower_run() {
    copy a
    slower "b's <é>" 1.6
    expect 0 breakeven compare a a --fail-above 1% --json
    holds '.comparisons[0] | .moved == 0 and (.rows | length) > 50 and any(.rows[]; .kind == "break_even")'
    refuses 1 "grown by more than 20%" compare a "b's <é>" --fail-above 20%
    has out "powersave"
    has out "slower"
    has plots/local/compare/report.html "b&#39;s &#60;é&#62;"
    has plots/local/compare/comparison-time-reduce.svg "</svg>"
    expect 0 breakeven compare a "b's <é>" --fail-above 70% --json
    holds '.differences == [{what: "governor", values: ["none", "powersave"]}] and .regressions == 0'
    expect 0 breakeven compare "b's <é>" a --fail-above 20%
    refuses 2 "write it like 20%" compare a a --fail-above 20
    refuses 2 "holds a run" compare a a --out a
}

test_machines_meet_at_their_best_whatever_their_thread_counts() {
    copy large
    # Half as fast, with other counts and no GPU.
    copy small 'select(.executor // "" | test("gpu|hybrid") | not) | (.samples_ns[]? *= 2) | (.threads | numbers | select(. > 1)) += 1 |
        if .machine then .machine += {model: "Tiny", gpus: []} else . end'
    expect 0 breakeven compare small large --json
    holds '.machines | (.hardware[0] | contains("Tiny")) and (.workloads | length > 3 and
        all(.best[0].time_ns > 1.99 * .best[1].time_ns and .fastest != 0) and any(.fastest_serial == 1 and (.serial_lead * 100 | round) == 200))'
    holds '.machines.break_even | any(.executor == "gpu" and .each[0] == null and .each[1].high > 0) and
        (map(select(.executor == "pool").each | [.[0].low, .[0].high] == [.[1].low, .[1].high]) | length > 3 and all)'
    expect 0 breakeven compare small large
    grep -q '^on large jobs, B (16 CPUs .* is the fastest at canny' out
    has out "start the CUDA context"
    lacks out "rows moved"
    has plots/local/compare/comparison-speedup-canny.txt "higher is faster"
    copy easier 'if .machine then .machine.model = "Tiny" | .options = {"--param": "degree=2"} else . end'
    expect 0 breakeven compare easier large
    has out "degree=2"
    lacks out "the fastest"
}

test_a_run_times_the_reference_operations() {
    expect 0 breakeven sweep empty --no-gpu --budget 500ms --out run
    jq -es '[.[] | select(.type == "reference").ns] | length > 1 and all(length == 4 and .[0] > 0 and .[1] > 0)' run/results.jsonl
}

test_a_class_hands_in_folders_of_runs_and_copies_are_named() {
    local student number=0
    for student in "a [1]/lab" b c/lab d/lab e/lab; do
        mkdir -p "class/$student"
        slower "class/$student/4" "1.0$((++number))"
        slower "class/$student/5" "2.$number"
    done
    cp class/b/5/results.jsonl class/e/lab/5/
    expect 0 breakeven compare class/* --json
    holds '[.runs[].copy_of] == [null, null, null, null, "class/b"]'
    grep -q '^"class/e",.*,"class/b"$' plots/local/compare/runs.csv
    expect 0 breakeven compare class/b class/c --json
    holds '[.comparisons[0].rows[].experiment] | index("4/reduce") and index("5/reduce")'
}

test_the_gate_does_not_pass_without_evidence() {
    copy a
    copy other 'if .experiment then .experiment += "2" else . end'
    copy unfinished 'select(.type != "end")'
    copy noisy 'if .flagged then .flagged = [range(200)] else . end'
    refuses 1 "no measurement in common" compare a other
    refuses 1 "unfinished is incomplete" compare a unfinished --fail-above 20%
    refuses 1 "no undisturbed measurement" compare a noisy --fail-above 20%
    copy no-gpu 'select((.executor // "") | test("gpu|hybrid") | not)'
    refuses 1 "lacks over a quarter" compare a no-gpu --fail-above 20%
    has out "curves are missing"
    expect 0 breakeven compare a a a a other
    has out "1 of them could not be judged"
}

test_the_gate_sets_each_of_many_runs_against_the_first() {
    copy a
    slower b 3
    refuses 1 "grown by more than 20%" compare a b b b b --fail-above 20%
    refuses 1 "grown by more than 20%" compare a a a a b --fail-above 20%
    expect 0 breakeven compare a a a a a --fail-above 20%
}

test_a_group_is_described_by_its_majority() {
    copy a
    slower odd 3
    copy big 'if .machine then .machine.usable_cpus = 64 else . end'
    expect 0 breakeven compare odd a a a big --json
    holds '[.differences[].what] == ["usable CPUs"]'
    expect 0 breakeven compare a a a odd odd odd
    has out "scatters by a factor of 2."
}

test_long_names_that_end_alike_keep_their_own_curves() {
    local ending=experiments-with-a-long-name-that-is-the-same
    copy 1-$ending
    slower 2-$ending 2
    expect 0 breakeven compare {1,2}-$ending --out .
    has comparison-time-reduce.txt "serial, run 1 ("
    has comparison-time-reduce.txt "serial, run 2 ("
}

test_many_runs_are_grouped_and_the_outlier_is_named() {
    for node in n1 n2 n4 n5; do copy $node; done
    slower n3 2
    copy big 'if .machine then .machine.usable_cpus = 64 else . end'
    expect 1 breakeven compare n? big lost --json
    has err "cannot open lost/results.jsonl"
    holds '[.groups[].runs | length] == [5, 1] and [.groups[].outliers[].after] == ["n3"]'
    expect 0 breakeven compare n?
    has out "outlier n3"
    has out "its governor is powersave"
}

test_a_class_gets_one_table_one_plot_and_a_csv() {
    local n
    for n in 1 2 3 4 5 6 7; do
        copy "m$n" "(.samples_ns[]? *= $((n == 7 ? 5 : 1))) | if .machine then .machine += {model: \"CPU $n\", host: \"=h$n\"} else . end"
    done
    expect 0 breakeven compare m? --out class
    has out "7 runs on 7 kinds of hardware"
    [[ $(grep ^outlier out) == "outlier m7: "* ]]
    lacks out "from m1 to"
    grep -qE '^  m7 +=h7 .* 5× +5× +5× +1× +among all$' out
    has class/comparison-runs.txt "All 7 runs"
    [[ $(wc -l <class/runs.csv) == 8 ]]
    grep -qE "^\"m3\",\"'=h3\",\".* CPU 3.*\",\"\",1,1,1,1,\"[^,]*\"$" class/runs.csv
    expect 0 breakeven export m3 --format csv
    [[ $(head -n 1 out) == *,host && $(tail -n 1 out) == *",\"'=h3\"" ]]
}

test_csv_is_tidy_and_text_stays_text() {
    copy odd 'if .label == "read the clock" then .label = "=1+\"é\",x" else . end'
    expect 0 breakeven export odd --format csv
    has out "\"overheads\",\"\",\"'=1+\"\"é\"\",x\",\"serial\","
    [[ $(sed -E 's/"[^"]*"//g; s/[^,]//g' out | sort -u | wc -l) == 1 ]]
    expect 0 breakeven export odd --format csv --samples
    [[ $(wc -l <out) == $(jq -s '[.[].samples_ns[]?] | length + 1' "$RESULTS") ]]
    refuses 2 "name csv or gbench" export odd
}

test_gbench_has_what_its_tools_need() {
    expect 0 breakeven export "$RESULTS" --format gbench
    holds '.context.json_schema_version == 1 and all(.benchmarks[]; .real_time > 0 and .cpu_time > 0 and .time_unit == "ns")'
    # compare.py's geometric mean is over all repetitions together.
    holds '.benchmarks | group_by(.run_name) | all(map(.aggregate_name) == [range(6) | null] + ["mean", "median", "stddev"])'
    holds "(.benchmarks[] | select(.name == \"overheads/read the clock_median\") | .real_time) /
           $(jq 'select(.label == "read the clock") | .samples_ns | sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2' "$RESULTS") - 1 | fabs < 1e-6"
}

run_tests
