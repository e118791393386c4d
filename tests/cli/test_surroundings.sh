#!/usr/bin/env bash
# Odd drivers, locales and neighbours.
source tests/cli/lib.sh

small=(--sizes "1,1k" --threads 2 --budget 200ms)

test_an_old_driver_is_named_and_the_cpu_goes_on() {
    breakeven --version | grep -q "with CUDA" || skip
    echo 'int cuDriverGetVersion(int *version) { *version = 11040; return 0; }' | cc -shared -fPIC -xc - -o libcuda.so.1
    LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-} expect 0 breakeven sweep reduce "${small[@]}"
    has out "the driver supports CUDA 11.4"
    has out "pool of 2"
}

# The plug-in takes up the locale, as many libraries do.
test_decimal_commas_in_the_locale_change_nothing() {
    command -v gnuplot >/dev/null || skip
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 2>/dev/null || skip
    local german=(env LOCPATH="$PWD" LC_ALL=de_DE.UTF-8)
    [[ $("${german[@]}" printf %.1f 1) == 1,0 ]]
    printf '#include <locale.h>\n__attribute__((constructor)) void local(void) { setlocale(LC_ALL, ""); }\n' >local.c
    cc -I"$ROOT/include" -shared -fPIC local.c "$ROOT/docs/examples/roots.c" -o local.so -lm
    expect 0 "${german[@]}" "$BUILD/breakeven" sweep ./local.so "${small[@]}" --no-gpu --out run --json
    holds '.measurements[0].median_ns > 0'
    cp -r run plain
    expect 0 breakeven report plain
    for file in roots-time.svg roots-time.dat report.html; do cmp run/$file plain/$file; done
}

test_busy_neighbours_flag_rows_and_stop_a_tuning() {
    [[ $(nproc) == $(breakeven machine --no-gpu --json | jq .usable_cpus) ]] || skip
    local cpu
    cpu=$(breakeven machine --no-gpu --json | jq '.cpus[0]')
    for _ in 1 2 3; do
        timeout 120 taskset -c "$cpu" sh -c 'while :; do :; done' &>/dev/null &
    done
    trap 'jobs -p | xargs -r kill' EXIT
    # A call that is shorter than a time slice may run undisturbed.
    expect 1 taskset -c "$cpu" "$BUILD/breakeven" tune reduce --quick --sizes 20M,50M --no-gpu --profile p.json
    has err "so the profile keeps what it had for reduce"
    expect 0 taskset -c "$cpu" "$BUILD/breakeven" sweep reduce --sizes 5M:20M --executors spawn --budget 2s --json
    holds 'any(.measurements[]; .flagged != []) and any(.warnings[]; contains("another program"))'
}

run_tests
