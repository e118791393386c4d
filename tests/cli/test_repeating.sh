#!/usr/bin/env bash
# The line that tune -- COMMAND gives to paste, and what --resume takes for the same command.
# shellcheck disable=SC2016 # the commands' own shells expand what is in single quotes
source tests/cli/programs.sh

# What a run sees goes into a file for each value of K, and K=1 wins.
make_witness() {
    cat >witness <<'SH'
#!/bin/sh
{ env | grep -E 'THREAD|PROCS|^K=|^GONE' | sort; printf '[%s]' "$@"; cat; cat steps 2>/dev/null; } >"seen$K"
cp -n "seen$K" "first$K"
echo "$K"
SH
    chmod +x witness
}

# The line from the terminal, in any shell, shows the witness what the first timed run showed it.
repeats() {
    sed -n 's/^run it as: //p' out >line
    local shell
    for shell in sh bash; do
        rm seen1
        $shell line </dev/null >/dev/null
        cmp seen1 first1
    done
    rm first1
}

test_the_line_repeats_the_run_exactly() {
    make_witness
    export GONE=here OMP_THREAD_LIMIT=9
    local run=(--threads 3 --env "K=2,1" --env GONE= --metric '[0-9]+') long
    long=$(seq 20000)
    tune "${run[@]}" -- ./witness '' "it's \$HOME!" "${long//$'\n'/ }" "${long//$'\n'/-}"
    has first1 POLARS_MAX_THREADS=3
    repeats
    tune "${run[@]}" --setup 'echo "built $K" >base' --prepare 'cp base steps' --cleanup 'rm steps' -- \
        ./witness $'\xff\e[0m\\n\n\n' 'é'
    rm base
    has first1 "built 1"
    repeats
    [[ ! -e steps ]]
}

test_the_line_has_the_input() {
    make_witness
    seq 1000 >"my data"
    local run=(--env "K=2,1" --metric '[0-9]+' -- ./witness)
    tune --stdin "my data" "${run[@]}"
    has out "./witness < 'my data'"
    repeats
    tune "${run[@]}" <"my data"
    repeats
    seq 5 | tune --stdin - "${run[@]}"
    repeats
    { read -r _ && tune "${run[@]}"; } <"my data"
    repeats
}

test_a_line_that_fails_is_not_given() {
    status=1 tune --threads 1 --json -- sh -c 'echo >>runs; [ $(wc -l <runs) -le 7 ]'
    has err "the command to paste: it ended with exit status 1"
    holds '.threads == 1 and .best_command == null'
    status=1 tune --threads 1 --ok-status 0,1 --setup 'mkdir once' -- true
    has err "the command to paste: it ended with exit status 125"
}

test_resume_notices_another_command_program_or_input() {
    mkdir bin
    printf '#!/bin/sh\necho "$1" >"$3"; cat "$2"\n' >bin/app
    chmod +x bin/app
    echo 5 >data
    PATH=$PWD/bin:$PATH
    local long options=(tune --budget 1ms --allow-noise --out run --resume --metric '[0-9]+')
    long=$(seq -s ' ' 2000)
    local command=(-- sh -c 'app {k} data result' "$long")
    touch result
    expect 0 breakeven "${options[@]}" --knob k=1,2 --env E=1,2 "${command[@]}" $'\xfe'
    cp run/results.jsonl before
    refuses 1 "the command was" "${options[@]}" --knob k=1,2 --env E=1,2 "${command[@]}" $'\xff'
    refuses 1 "another order" "${options[@]}" --env E=1,2 --knob k=1,2 "${command[@]}" $'\xfe'
    local same=("${options[@]}" --knob "k=1,2" --env "E=1,2" "${command[@]}" $'\xfe')
    echo 6 >data
    refuses 1 "data has changed" "${same[@]}"
    echo 5 >data
    echo other >result
    expect 0 breakeven "${same[@]}"
    echo >>bin/app
    refuses 1 "app has changed" "${same[@]}"
    cmp before run/results.jsonl
}

run_tests
