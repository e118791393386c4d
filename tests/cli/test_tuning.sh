#!/usr/bin/env bash
# tune, advise, auto and export.
source tests/cli/lib.sh

tune() { expect 0 breakeven tune "$@" --sizes 1,1k,100k --budget "${budget:-300ms}" --quick --no-gpu --allow-noise; }

# A profile whose table and times are known, whatever this machine is like.
fixed_profile() {
    tune reduce --threads 2 --profile measured.json
    jq '.workloads.reduce |= (.candidates |= map(select(.executor != "spawn"))
        | .ranges = [{from: 0, candidate: 0}, {from: 18000, candidate: 1}]
        | .candidates[].points = [[1, 900, 1800, 0, 0], [100000, 5900, 11800, 0, 0]]
        | .candidates[0].points = [[1, 10, 10, 0, 0], [100000, 10000, 10000, 0, 0]])' measured.json >p.json
}

test_tuning_keeps_other_workloads_and_records_the_pattern() {
    tune reduce
    has out "the decision table"
    has out "CPU-seconds"
    tune "$BUILD/examples/roots.so" --gap 200us --cache cold --json
    holds '.experiments[-1].ranges[0].from == 0'
    cp "$(jq -r .profile out)" out
    holds '.version == 2 and (.workloads | keys) == ["reduce", "roots"] and [.overheads[].gap_ns] == [0, 200000]'
    holds '.workloads.roots | .gap_ns == 200000 and .cache == "cold"'
    [[ -e $(echo cache/breakeven/profile-*.json) ]]
    expect 0 breakeven advise "$BUILD/examples/roots.so" --size 10
    has out "a gap of 200 µs between calls, cold data"
}

test_entries_are_keyed_by_parameters_and_pattern() {
    tune polynomial --param degree=1
    tune polynomial
    tune polynomial --param degree=1 --json
    cp "$(jq -r .profile out)" p.json
    jq '[.workloads[], .others[] | [.parameters, .cache]] | sort' p.json >out
    holds '. == [["", "fresh"], ["", "warm"], ["degree=1", "fresh"], ["degree=1", "warm"]]'
    jq '(.workloads[], .others[]) |= ((1 + (.parameters | length) + (.cache | length) * 100) as $ns
        | .ranges = [{from: 0, candidate: 0}] | .candidates[0].points[][1] = $ns)' p.json >known.json
    expect 0 breakeven advise polynomial --size 1k --profile known.json --json
    holds '.predicted_ns == 401 and .fresh.predicted_ns == 501 and .warnings == []'
    expect 0 breakeven advise polynomial --size 1k --profile known.json --param degree=1.0 --cache fresh --json
    holds '.predicted_ns == 509 and (has("fresh") | not) and .warnings == []'
    expect 0 breakeven advise polynomial --size 1k --profile known.json --param degree=2 --cache cold
    has err "tuned with other parameters"
    has err "another call pattern"
    expect 0 breakeven export known.json --format c --param degree=1 --cache fresh
    has out "and a fresh cache"
    has out '"degree=1"'
}

test_own_input_replaces_the_entry_and_an_instruction_set_can_be_checked() {
    tune reduce --profile p.json
    echo 1 2 3 >three.txt
    tune reduce --input three.txt --profile p.json
    jq '[.workloads[], .others[] | .parameters]' p.json >out
    holds '. == ["own input of 3", "own input of 3"]'
    tune reduce --isa portable --profile q.json
    budget=3s tune reduce --isa portable --check --profile q.json
    refuses 2 "no workload has such a parameter" export p.json --format c --param colour=1
}

test_a_version_1_profile_keeps_its_entries_when_it_is_added_to() {
    # On the very machine that it is from, its entry would be replaced.
    sed 's/16 of 16 CPUs/16 of 17 CPUs/' "$ROOT/tests/fixtures/profile-v1.json" | tee old.json >p.json
    tune canny --profile p.json
    jq --slurpfile old old.json '.version == 2 and any(.others[]; . == $old[0].workloads.canny)' p.json >out
    holds .
}

test_a_rebuilt_plugin_makes_its_entry_stale() {
    cat >select.c <<'C'
#include <breakeven/profile.h>
int main(int argc, char **argv) {
    be_profile *profile;
    const be_tuning *tuning;
    be_tuning_options options = BE_TUNING_OPTIONS_INIT;
    be_error error = {"found"};
    options.cache = argv[argc - 1];
    if (be_profile_load(argv[1], &profile, &error) == BE_OK)
        be_profile_select(profile, "roots", &options, &tuning, &error);
    be_profile_free(profile);
    return puts(error.message) < 0;
}
C
    build_program select.c -o select
    cp "$BUILD/examples/roots.so" .
    tune ./roots.so --profile p.json
    [[ $(./select p.json fresh) == found && $(./select p.json cold) == *"another call pattern"* ]]
    jq '(.workloads[], .others[]).machine = "a Z80"' p.json >foreign.json
    [[ $(./select foreign.json warm) == *"another machine"* ]]
    echo >>roots.so
    [[ $(./select p.json warm) == *"is stale"* ]]
    for name in ./roots.so roots; do
        expect 0 breakeven advise $name --size 10 --profile p.json
        has err "is stale"
    done
    tune ./roots.so --profile p.json
    [[ $(./select p.json warm) == found && $(jq '.others | length' p.json) == 1 ]]
}

test_a_program_that_openmp_has_bound_can_use_the_profile() {
    cat >bound.c <<'C'
#include <breakeven/profile.h>
#include <omp.h>
int main(void) {
    be_profile *profile;
    const be_tuning *tuning;
    be_pool *pool;
    if (be_profile_load(NULL, &profile, NULL) || be_profile_select(profile, "reduce", NULL, &tuning, NULL) ||
        be_pool_create(NULL, &pool, NULL))
        return 1;
    printf("%u %d %d\n", be_pool_threads(pool), be_pool_pinned(pool), omp_get_proc_bind());
    be_pool_destroy(pool);
    be_profile_free(profile);
}
C
    build_program -fopenmp bound.c -o bound
    tune reduce
    [[ $(OMP_PROC_BIND=true ./bound) == "$(breakeven machine --no-gpu --json | jq .usable_cpus) 1 1" ]]
}

test_the_header_gives_a_pragma_that_compiles() {
    fixed_profile
    jq '.workloads.reduce.candidates |= .[:2] + [first(.[] | select(.executor == "openmp")) | .chunk = 0]' p.json >even.json
    jq '.workloads.reduce.candidates |= . + [.[2] | .chunk = 64 | .points[1][1] = 2900]' even.json >uneven.json
    cat >loop.c <<'C'
#include "tuned.h"
#include <omp.h>
#include <stdio.h>
static int team(long n) {
    int threads = 0;
#pragma omp parallel for if(n >= BREAKEVEN_OMP_FROM_reduce) num_threads(breakeven_omp_threads_reduce(n)) schedule(BREAKEVEN_OMP_SCHEDULE_reduce(n)) reduction(max : threads)
    for (long i = 0; i < n; i++)
        threads = omp_get_num_threads();
    return threads;
}
int main(void) { return printf("%d %d\n", team(1000), team(50000)) < 0; }
C
    # 900 + 0.05 n is 5% under 10 + 0.1 n from 19,700 on.
    breakeven export even.json --format c >tuned.h
    grep -qE 'if\(n >= 2[0-2]000\) num_threads\(2\) schedule\(static\)' tuned.h
    cc -fopenmp -Wall -Wextra -Werror loop.c -o loop
    [[ $(./loop) == "1 2" ]]
    breakeven export uneven.json --format c >tuned.h
    has tuned.h "schedule(dynamic, 64)"
    cc -fopenmp -Wall -Wextra -Werror loop.c -o loop
    [[ $(./loop) == "1 2" ]]
    expect 0 breakeven advise reduce --size 1 --profile uneven.json --json
    holds '.executor == "serial" and .openmp.num_threads == 2 and .openmp.schedule == "dynamic, 64"'
}

test_without_a_profile_the_command_to_run_is_named() {
    refuses 1 "Run: breakeven tune reduce" advise reduce --size 1k
    refuses 1 "Run: breakeven tune canny --profile p.json" run canny --executor auto --profile p.json
    refuses 1 "Run: breakeven tune" advise --ns-per-item 2 --size 1k
    refuses 2 "needs --size" advise reduce
    refuses 2 "needs either a WORKLOAD" advise --size 1
    refuses 2 "'sum' is not a workload" advise sum --size 1
}

test_advice_and_its_warnings() {
    fixed_profile
    expect 0 breakeven advise reduce --size 18k --profile p.json --json
    holds '.executor == "pool" and .threads == 2 and .streams == 0 and .predicted_ns > 0'
    holds '.runner_up.label != .label and (.why | length) > 0 and .warnings == [] and (.estimate | not)'
    expect 0 breakeven advise reduce --size 1G --profile p.json
    has err "this is extrapolated"
    expect 0 breakeven advise --ns-per-item 50 --bytes-per-item 8 --size 1M --profile p.json
    has out "An estimate"
    refuses 1 "not measured on a GPU" advise reduce --size 1 --resident --profile p.json
    jq '.workloads.reduce.machine = "elsewhere"' p.json >foreign.json
    expect 0 breakeven advise reduce --size 5 --profile foreign.json
    has err "from another machine or allocation (elsewhere)"
}

test_auto_the_library_and_the_header_agree() {
    fixed_profile
    breakeven export p.json --format c >tuned.h
    local strict=(-Wall -Wextra -pedantic -Werror -I. "$ROOT/docs/examples/pick_exported.cpp")
    cc -xc -std=c99 "${strict[@]}" -o as_c
    c++ -std=c++11 "${strict[@]}" -o as_cpp
    for pick in "17999 serial 1 0" "18000 pool 2 0"; do
        [[ $(./as_c "${pick%% *}") == "${pick#* }" && $(./as_cpp "${pick%% *}") == "${pick#* }" ]]
        [[ $("$BUILD/examples/pick" "${pick%% *}" p.json) == "${pick#* }" ]]
    done
    expect 0 breakeven sweep reduce --sizes 17999,18000 --no-gpu --budget 100ms --profile p.json --json
    holds '[.measurements[] | select(.executor == "auto" and .stage == "grid") | .picked] == ["serial", "pool of 2"]'
}

test_names_stay_text_in_the_header() {
    fixed_profile
    jq '.workloads = {"a*/b": (.workloads.reduce | .machine = "*/ ??/ \"\n#error")}' p.json >odd.json
    breakeven export odd.json --format c >odd.h
    echo 'int main(void) { return !breakeven_pick_a__b(1); }' | cc -Wall -Werror -include odd.h -xc - -o odd
    ./odd
}

# Starting two threads takes thousands of times as long as summing a few numbers, on any machine.
test_check_reports_regret() {
    tune reduce --threads 2 --profile measured.json
    jq '.workloads.reduce |= (.ranges = [{from: 0, candidate: ([.candidates[].executor] | index("spawn"))}])' \
        measured.json >p.json
    expect 0 breakeven tune reduce --check --quick --sizes 2:100 --budget 2s --no-gpu --profile p.json --json
    holds '.experiments[-1] | .kind == "check" and all(.sizes[]; .chosen == "spawn of 2" and .best != .chosen)'
    holds '.experiments[-1] | .regret.profile.geometric_mean > 10 * .regret.always_serial.geometric_mean'
    holds '.experiments[-1] | .regret.profile.worst / ([.sizes[] | .chosen_ns / .best_ns] | max) | . > 0.999 and . < 1.001'
    local check=(tune reduce --check --quick --sizes 2:100 --budget 1s --no-gpu --profile p.json)
    refuses 1 "over --fail-above 100%" "${check[@]}" --fail-above 100%
    expect 0 breakeven "${check[@]}" --fail-above 90000000%
    refuses 2 "is for --check" tune reduce --fail-above 20%
    budget=3s tune reduce --check --json
    holds '.experiments[-1].sizes | length > 3 and all(.size | . != 1 and . != 1000 and . != 100000)'
}

test_a_check_skips_the_sizes_that_do_not_fit() {
    tune reduce --profile p.json
    expect 0 breakeven tune reduce --check --quick --sizes 2:1T --budget 500ms --no-gpu --profile p.json
    has out "that tuning never saw"
    has out "items and more: "
}

test_a_check_leaves_the_profile_alone() {
    tune reduce --profile p.json
    cp p.json before.json
    refuses 1 "another call pattern" tune reduce --check --gap 1ms --profile p.json
    refuses 2 "tune it again first" tune reduce --check --threads 2 --profile p.json
    refuses 1 "no new size" tune reduce --check --sizes 1k --no-gpu --profile p.json
    refuses 1 "needs a --budget of at least" tune reduce --quick --gap 1s --no-gpu --profile q.json
    cmp p.json before.json
}

# heat FOLDER: a point of heat spreads as a coin is tossed 200 times, so the middle is C(200, 100) / 2^200.
heat() {
    cp "$1/heat.so" .
    PATH=$BUILD:$PATH expect 0 "$1/heat"
    has out "the middle is at 0.0563"
}

test_a_module_that_holds_the_gpu_library_can_be_loaded() {
    [[ -e $BUILD/examples/gpu/heat.so ]] || skip
    expect 0 breakeven list "$BUILD/examples/gpu/heat.so"
    has out heat
}

test_the_example_tunes_and_runs_a_stencil() {
    heat "$BUILD/examples"
}

test_gpu_runs_the_example_stencil() {
    need_gpu
    heat "$BUILD/examples/gpu"
    local profile=(cache/breakeven/profile-*.json)
    jq '.workloads.heat |= (.ranges = [{from: 0, candidate: ([.candidates[].executor] | index("gpu"))}])' \
        "${profile[0]}" >p.json
    mv p.json "${profile[0]}"
    ln -s /bin/true breakeven
    PATH=$PWD:$PATH expect 0 "$BUILD/examples/gpu/heat"
    has out "on gpu, the middle is at 0.0563"
}

test_gpu_configs_are_tuned() {
    need_gpu
    expect 0 breakeven tune polynomial --sizes 1,100k,2M --budget 2s --quick --allow-noise
    expect 0 breakeven advise polynomial --size 2M --resident --json
    holds '.executor == "gpu-resident"'
    expect 0 breakeven run polynomial --size 2M --executor auto --budget 20ms --json
    holds '.verified and .executor == "auto" and (.picked | length) > 0'
}

run_tests
