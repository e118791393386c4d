#!/usr/bin/env bash
# experiments and report.
source tests/cli/lib.sh

small_sweep() { breakeven sweep reduce --sizes 1:1k --executors pool --threads 2 --budget 200ms "$@"; }

test_quick_experiments_draw_every_plot() {
    command -v gnuplot >/dev/null || skip
    expect 0 breakeven experiments --quick --budget 8s --no-gpu
    grep -qE '^  workload +new threads +a pool' out
    (($(grep -c . out) <= 26))
    has out "--no-gpu was given"
    has err "measuring reduce"
    lacks err $'\033'
    for plot in two-determinants timers-host timeline-threads precision-error deadline-miss seeding winners \
        overheads threads-compute {empty,determinant,reduce,polynomial,atoi,canny}-{time,speedup,overhead}; do
        has "plots/local/$plot.svg" "</svg>"
        [[ -s plots/local/$plot.dat && -s plots/local/$plot.gp ]]
    done
    has out "quick and rough"
    has plots/local/report.html "quick and rough"
    # Every command that the page advises runs.
    local advised
    mapfile -t advised < <(grep -oP '<code>\Kbreakeven run [^<]+' plots/local/report.html)
    [[ ${#advised[@]} -ge 5 && ${advised[0]} == *"--cache fresh"* ]]
    for line in "${advised[@]}"; do
        read -ra words <<<"$line"
        expect 0 "${words[@]}" --budget 1ms
    done
    has plots/local/report.html "he seed that such a run records replays its data"
    has plots/local/report.html "he thread count does not change the data"
    has plots/local/report.html "determinants you could have computed meanwhile"
    head -n 1 plots/local/results.jsonl >out
    holds '.version == 3 and .seed == 1 and .machine.usable_cpus > 0 and (.command | startswith("breakeven experiments"))'
}

reference() { mkdir run && gzip -dc "$ROOT/plots/reference/results.jsonl.gz" >run/results.jsonl; }

test_cuda_has_one_cost_with_its_teardown() {
    reference
    expect 0 breakeven report run --json
    local total
    total=$(jq -s '[.[] | select(.experiment == "startup" and .group == "lazy loading (default)" and .label == "all steps").samples_ns[]]' run/results.jsonl)
    # shellcheck disable=SC2016 # for jq
    jq -e --argjson total "$total" '[.experiments[].measurements[]?.one_off_ns | select(.startup) | .startup + .teardown | round] | unique |
        length == 1 and .[0] >= ($total | min) and .[0] <= ($total | max)' out
}

test_every_executor_pays_for_its_first_call() {
    expect 0 breakeven sweep empty --no-gpu --threads 2 --sizes 1,10 --budget 200ms --json
    # No runtime starts a thread in under a microsecond.
    holds '[.measurements[] | select(.executor != "serial").one_off_ns.create] | length > 2 and all(. > 1000)'
}

test_tables_fit_the_terminal_and_are_not_repeated() {
    expect 0 breakeven sweep reduce --no-gpu --sizes 1k,10k,100k --budget 300ms
    has out "on fresh data"
    lacks out "fresh: a pool"
    lacks out "plots/reference"
    (($(grep '^  ' out | LC_ALL=C.UTF-8 wc -L) <= 100))
}

test_the_table_of_answers_agrees_with_the_plots_and_the_verdicts() {
    command -v gnuplot >/dev/null || skip
    reference
    expect 0 breakeven report run --json
    local first
    first=$(jq '[.experiments[] | select(.name == "reduce").break_even[] |
        select(.baseline == "serial" and .challenger == "gpu" and .verdict == "crosses" and .until == null).size] | min' out |
        awk '{ if ($1 < 999500) printf "%.3gk", $1 / 1e3; else printf "%.3gM", $1 / 1e6 }')
    expect 0 breakeven report run
    grep -qE "^  reduce, warm .* from $first$" out
    grep -qE "^>gpu, .*: from $first \(" run/reduce-time.txt
    has run/reduce-time.gp "series = 5"
    has run/reduce-time.svg ">1 µs<"
    has run/reduce-time.txt "pool, best count"
    has run/overview.txt ">reduce"
    has run/report.html 'alt="reduce/fresh: time'
    lacks out "reduce: warm: a pool of"
    expect 0 breakeven report run --all
    has out "reduce: warm: a pool of"
    if grep -E '<td[^>]*>(<|$)| 1 (matrices|items|records|pixels)\b' run/report.html | grep -v '^<figure'; then false; fi
}

test_plots_come_as_pdf_and_png_with_the_curves_that_were_asked_for() {
    gnuplot -e 'set terminal pdfcairo' >/dev/null 2>&1 || skip
    expect 0 small_sweep --out run
    expect 0 breakeven report run --format pdf --slides --executors spawn
    [[ $(head -c 4 run/reduce-time.pdf) == %PDF ]]
    has run/reduce-time.gp "series = 1"
    expect 0 breakeven report run --format png --executors pool
    [[ $(head -c 4 run/reduce-time.png | tail -c 3) == PNG ]]
    has run/reduce-time.txt ">pool of"
    refuses 2 "name pdf or png" report run --format "pdf'"
}

test_gpu_classics_reach_their_conclusions() {
    need_gpu
    expect 0 breakeven experiments timers timeline first-call overlap precision deadline --quick --budget 1s --json
    holds '.complete and all(.experiments[]; (.summary | length) > 0 and (.plots | length) == if .name == "precision" or .name == "deadline" then 3 else 2 end)'
    lacks plots/local/report.html "plots/reference/"
}

test_an_executor_skipped_in_one_place_is_named_with_it() {
    expect 0 small_sweep --out run
    sed -i '2a {"type":"skipped","experiment":"reduce","what":"pool","why":"no time"}' run/results.jsonl
    breakeven report run >out 2>err || has err gnuplot
    has out "Skipped pool in reduce: no time"
}

test_disturbed_points_are_crossed_out() {
    command -v gnuplot >/dev/null || skip
    expect 0 breakeven sweep reduce --sizes 10,100 --executors pool --out run
    mkdir calm noisy
    jq -c 'if .flagged then .flagged = [] else . end' run/results.jsonl >calm/results.jsonl
    jq -c 'if .flagged and .size == 100 then .flagged = [range(200)] else . end' \
        calm/results.jsonl >noisy/results.jsonl
    expect 0 breakeven report calm
    expect 0 breakeven report noisy
    for plot in time speedup; do
        lacks "calm/reduce-$plot.svg" ">disturbed<"
        has "noisy/reduce-$plot.svg" ">disturbed<"
    done
    [[ $(sed '1,/were disturbed/d' noisy/reduce-time.dat | cut -d ' ' -f 1 | sort -u) == 1.000000000e+02 ]]
}

test_without_gnuplot_report_draws_later() {
    command -v gnuplot >/dev/null || skip
    PATH=/nonexistent expect 0 small_sweep --out later
    has err "gnuplot is not installed"
    [[ -s later/results.jsonl && ! -e later/reduce-time.svg ]]
    expect 0 breakeven report later
    has later/reduce-time.svg "</svg>"
    PATH=/nonexistent expect 1 breakeven report later
    has err "left as they were"
    [[ -s later/reduce-time.svg ]]
}

test_a_failing_gnuplot_leaves_no_empty_picture() {
    mkdir bin
    printf '#!/bin/sh\necho no such terminal >&2\nexit 1\n' >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH expect 1 small_sweep --out broken
    has err "no such terminal"
    [[ -s broken/results.jsonl && -z $(find broken -name '*.svg*') ]]
}

test_a_failed_redraw_keeps_the_plots_and_claims_nothing() {
    command -v gnuplot >/dev/null || skip
    expect 0 small_sweep --out run
    cp -r run before
    mkdir bin
    printf '#!/bin/sh\n' >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=$PWD/bin:$PATH expect 1 breakeven report run
    has err "without drawing a whole svg picture"
    lacks err disk
    lacks out " are in "
    diff -r before run
}

test_closed_standard_files_spoil_nothing() {
    small_sweep --out no-stderr 2>&- <&- >out
    ! small_sweep --out no-stdout >&- 2>err || false
    has err "cannot write the output"
    for folder in no-stderr no-stdout; do
        jq -s '.[-1]' $folder/results.jsonl >out
        holds '.type == "end"'
    done
}

test_a_budget_that_cannot_be_kept_is_announced_first() {
    for command in "run reduce --size 1 --gap 2s" "sweep reduce --gap 2s" experiments; do
        # shellcheck disable=SC2086 # the command comes with its options
        "$BUILD/breakeven" $command --budget 500ms --no-gpu 2>err &
        soon grep -q "a --budget of 500 ms cannot be kept: .* about [0-9][0-9]* s" err
        kill $!
        wait $! || true
        ! grep -qs '"samples_ns"' plots/local/results.jsonl || [[ $(head -n 1 err) == *"cannot be kept"* ]]
    done
    expect 0 breakeven run reduce --size 1 --budget 20s
    lacks err "cannot be kept"
}

test_names_and_labels_stay_text() {
    command -v gnuplot >/dev/null || skip
    local folder="|it's <é> \`touch ran\`"
    expect 0 small_sweep --out "$folder"
    local label="\\\`touch ran\\\`<b>'x\\\\\\\\\\\"_"
    sed -i -e "s/\"label\":\"pool of [0-9]*/\"label\":\"$label/" -e 's/"experiment":"reduce/&;<i>/' "$folder/results.jsonl"
    sed -i 's/\\\\"_/\\"_/' "$folder/results.jsonl"
    expect 0 breakeven report "$folder"
    has "$folder/reduce--i--time.svg" "\`touch ran\`&lt;b>'x"
    has "$folder/reduce--i--time.svg" '"_'
    has "$folder/report.html" "reduce;&#60;i&#62;"
    [[ -z $(find . -name ran) && ! -e $folder/reduce-time.svg ]]
}

test_an_unusable_folder_is_refused_before_measuring() {
    touch file
    refuses 1 "cannot create the folder 'file/x'" experiments --no-gpu --out file/x
    lacks err "measuring"
    refuses 1 "cannot open nowhere/results.jsonl" report nowhere
}

run_tests
