#!/usr/bin/env bash
# What each release has promised. Nothing under tests/released/VERSION is ever edited.
source tests/cli/lib.sh
source tests/released/probes.sh
RELEASED=$ROOT/tests/released

# keeps PROBE
keeps() {
    "probe_$1" >found 2>err || { cat err && false; }
    sort -u "$RELEASED"/*/"$1" | comm -23 - <(sort -u found) | diff - /dev/null
}

test_commands_options_and_names_remain() { keeps options; }
test_json_keys_and_csv_columns_remain() { keeps keys; }
test_stored_results_and_profiles_give_the_same_verdicts() { keeps verdicts; }

test_symbols_and_the_soname_remain() {
    nm -gD --defined-only -j "$BUILD"/libbreakeven.so.0.* | sort -u >found
    sort -u "$RELEASED"/*/symbols | comm -23 - found | diff - /dev/null
    readelf -d "$BUILD"/libbreakeven.so.0.* >out
    has out "[libbreakeven.so.0]"
}

# runs_as_before VERSION PROFILE
runs_as_before() {
    local headers
    for headers in "$RELEASED/$1/include" "$ROOT/include"; do
        build_program -I"$headers" "$RELEASED/program-$1.c" -o program
        ./program "$2" | diff - "$RELEASED/$1/program"
    done
}

test_old_programs_run_as_built_and_when_rebuilt() {
    runs_as_before 0.1 "$PROFILE"
    runs_as_before 0.2 "$PROFILE_2"
}

test_an_old_plugin_runs_as_built_and_when_rebuilt() {
    local headers executor
    for headers in "$RELEASED"/*/include "$ROOT/include"; do
        cc -shared -fPIC -I"$headers" "$RELEASED/plugin.c" -o old.so
        for executor in serial "spawn --threads 3" "pool --threads 3" "pool --chunk 7"; do
            # shellcheck disable=SC2086 # the executor comes with its options
            expect 0 breakeven run ./old.so --executor $executor --param factor=2 --output sum.txt --budget 1ms
            [[ $(cat sum.txt) == 999000 ]] # n (n - 1)
        done
        printf 'ab' | expect 0 breakeven run ./old.so --input - --output sum.txt --budget 1ms
        [[ $(cat sum.txt) == $((3 * (97 + 98))) ]]
    done
}

run_tests
