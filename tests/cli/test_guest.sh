#!/usr/bin/env bash
# The library inside other people's processes.
source tests/cli/lib.sh

GUEST=$ROOT/tests/cli/guest.c

plain_build() { ! nm -D "$BUILD"/libbreakeven.so.0.* | grep __asan_init >/dev/null || skip; }

test_a_loop_runs_on_the_least_stack_and_on_a_cancelled_thread_and_keeps_errno() {
    plain_build
    build_program -pthread "$GUEST" -o guest
    timeout 60 ./guest "$(getconf PTHREAD_STACK_MIN)"
    timeout 60 ./guest
    OMP_PROC_BIND=true LD_PRELOAD=libgomp.so.1 timeout 60 ./guest
    (ulimit -s 64 && ./guest 32768)
}

test_a_process_may_fork_or_exit_while_the_pool_is_being_made() {
    plain_build
    build_program -pthread "$GUEST" -o guest
    for delay in $(seq 0 40 1000); do
        timeout 60 ./guest fork "$delay"
        timeout 60 ./guest exit "$delay"
    done
}

# The plug-in has the library within it, or links it.
test_a_plugin_may_use_a_loop_in_its_constructor_and_be_unloaded_again_and_again() {
    plain_build
    cat >plugin.cpp <<'C'
#include <breakeven/loop.hpp>
#include <cstdlib>
extern "C" int gets_help();
static breakeven::loop site;
static int early = getenv("THREADS") ? gets_help() : (site(10, [](uint64_t, uint64_t) {}), 1);
extern "C" int was_helped() { return early; }
C
    cat >host.c <<'C'
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
int main(int argc, char **argv) {
    size_t first = 0;
    struct stat threads;
    for (int i = 0; i < atoi(argv[2]); i++) {
        void *plugin = dlopen(argv[1], RTLD_NOW);
        if (!((int (*)(void))dlsym(plugin, "was_helped"))() || dlclose(plugin) || dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) return 1;
        first = i == 5 ? mallinfo2().uordblks : first;
    }
    stat("/proc/self/task", &threads);
    printf("%zu KiB, %d threads\n", (mallinfo2().uordblks - first) >> 10, (int)threads.st_nlink - 2);
}
C
    cc host.c -ldl -o host
    cc -c -fPIC -I"$ROOT/include" "$GUEST"
    build_program -shared -fPIC plugin.cpp guest.o -lstdc++ -o linked.so
    # shellcheck disable=SC2046 # flags
    c++ -shared -fPIC -I"$ROOT/include" plugin.cpp guest.o "$BUILD/libbreakeven.a" $(pkg-config --libs hwloc jansson) -o within.so
    expect 0 timeout 60 ./host ./linked.so 500
    grep -qE '^[0-9] KiB, 1 threads' out
    THREADS=1 expect 0 timeout 60 ./host ./linked.so 8
    THREADS=1 expect 0 timeout 60 ./host ./within.so 8
    has out " 1 threads"
}

test_a_loop_takes_any_callable_or_says_why_not() {
    cat >bodies.cpp <<'C'
#include <breakeven/loop.hpp>
#include <functional>
#include <memory>
#include <vector>
static std::atomic<uint64_t> total;
static void plain(uint64_t begin, uint64_t end) { total += end - begin; }
struct changing { std::unique_ptr<int> own; bool operator()(size_t begin, size_t end, int) { return plain(begin, end), true; } };
struct once { void operator()(uint64_t, uint64_t) && {} };
struct solver { breakeven::loop step{"step"}; };
int main() {
    breakeven::loop site;
    changing body;
    const auto fixed = [](uint64_t begin, uint64_t end) { plain(begin, end); };
    site(1, plain), site(1, &plain), site(1, body), site(1, changing()), site(1, std::ref(body)), site(1, fixed);
    site(1, [](uint64_t &begin, uint64_t &end) mutable { plain(begin, end); });
    site(1, std::function<void(uint64_t, uint64_t)>(plain));
    std::vector<solver> solvers;
    for (int i = 0; i < 20; i++) solvers.emplace_back(), solvers.front().step(1, plain);
#ifdef BAD
    site(1, BAD);
#endif
    return total != 28;
}
C
    build_program -std=c++11 -Wall -Wextra -Werror -pedantic bodies.cpp -o bodies -lstdc++
    BREAKEVEN_REPORT=1 expect 0 ./bodies
    has err "step: 20 calls"
    has err "a loop: 8 calls"
    for bad in 'once()' '[](int) {}' 3; do
        expect 1 c++ -fsyntax-only -I"$ROOT/include" -DBAD="$bad" bodies.cpp
        [[ $(grep -c error: err) == 1 ]] && has err "body(begin, end)"
    done
}

# count(executor) runs a plan that adds one to each cell, and returns their sum, or -1 for an error.
counting() {
    cat >count.cpp <<'C'
#include <breakeven/plan.h>
#include <cstring>
#include <numeric>
#include <sys/wait.h>
#include <unistd.h>
static void (*before_range)();
static int cells[100000];
static long count(const char *executor, int calls = 1) {
    be_workload workload = {};
    workload.version = BE_WORKLOAD_VERSION, workload.struct_size = sizeof workload, workload.name = "count";
    workload.buffers[0] = {BE_INOUT, sizeof(int), 0};
    workload.range = [](const be_range *r) {
        if (before_range) before_range();
        for (uint64_t i = r->begin; i < r->end; i++) ((int *)r->buffers[0])[i]++;
    };
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = executor, options.threads = 2, options.chunk = 1000;
    be_plan *plan;
    void *buffers[] = {cells};
    memset(cells, 0, sizeof cells);
    if (be_plan_create(&workload, 100000, &options, &plan, nullptr)) _exit(77);
    bool failed = false;
    for (int call = 0; call < calls; call++) failed |= be_plan_run(plan, buffers, nullptr, nullptr) != BE_OK;
    be_plan_destroy(plan);
    return failed ? -1 : std::accumulate(cells, cells + 100000, 0L) / calls;
}
static bool counts_in_a_child(const char *executor) {
    int status;
    if (!fork()) alarm(30), _exit(count(executor, 3) != 100000);
    return wait(&status), status == 0;
}
C
    cat >>count.cpp
    build_program count.cpp "$@" -lstdc++ -lm -o count
}

test_an_openmp_plan_runs_whole_beside_a_second_runtime_and_after_a_fork() {
    local second=()
    echo 'int main(void) {}' | cc -xc - -l:libomp.so.5 -o linked && second=("-Wl,--no-as-needed" -lgomp -l:libomp.so.5)
    counting -fopenmp "${second[@]}" <<'C'
int main() {
#pragma omp parallel num_threads(2)
    __asm__ volatile("");
    return !counts_in_a_child("openmp") || count("openmp") != 100000 || !counts_in_a_child("openmp");
}
C
    ASAN_OPTIONS=detect_leaks=0 timeout 100 ./count
}

test_a_tbb_plan_runs_whole_in_a_cancelled_context_or_says_that_it_has_not() {
    [[ -e $BUILD/libbreakeven-tbb.so ]] || skip
    counting -ltbb <<'C'
#include <tbb/task.h>
#include <tbb/task_group.h>
int main() {
    long within = 0;
    tbb::task_group group;
    group.run_and_wait([&] { group.cancel(), within = count("tbb"); });
    if (within != 100000) return 1;
    for (int child = 0; child < 200; child++) if (count("tbb") != 100000 || !counts_in_a_child("tbb")) return 1;
    before_range = [] { tbb::task::current_context()->cancel_group_execution(); };
    return count("tbb") != -1;
}
C
    ASAN_OPTIONS=detect_leaks=0 timeout 100 ./count
}

test_threadsanitizer_reports_only_the_programs_own_races() {
    plain_build
    { echo 'int main(void) {}' | cc -fsanitize=thread -xc - -o empty && setarch -R ./empty; } || skip
    counting -fsanitize=thread -g <<'C'
#include <breakeven/loop.hpp>
#include <thread>
#include <vector>
static void bump(void *all, uint64_t begin, uint64_t end, unsigned) { while (begin < end) ((long *)all)[begin++]++; }
static void use(be_pool *pool) {
    static breakeven::loop site;
    std::vector<long> own(50000);
    for (int call = 0; call < 150; call++) {
        own[49999] = own[0];
        be_pool_for(pool, 0, own.size(), call % 2 * 100, bump, own.data());
        site(own.size(), [&](uint64_t begin, uint64_t end) { bump(own.data(), begin, end, 0); });
        breakeven::loop()(10, [](uint64_t, uint64_t) {});
    }
}
int main(int argc, char **) {
    be_pool *pool;
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 2;
    be_pool_create(&options, &pool, nullptr);
    if (argc > 1) be_pool_for(pool, 2, 2, 0, [](void *, uint64_t, uint64_t, unsigned worker) { usleep(20000 * worker), cells[0]++; }, nullptr);
    std::thread other(use, pool);
    use(pool), other.join(), be_pool_destroy(pool);
    return count("pool", 50) != 100000 || count("openmp", 5) != 100000;
}
C
    expect 0 timeout 200 setarch -R ./count
    TSAN_OPTIONS=halt_on_error=1 expect 66 setarch -R ./count racing
}

test_the_version_is_in_the_headers_and_the_library() {
    printf '%s\n' '#include <breakeven/pool.h>' \
        'int main(void) { printf("%s %s %d.%d.%d", be_version(), BE_VERSION, BE_VERSION_MAJOR, BE_VERSION_MINOR, BE_VERSION_PATCH); }' >version.c
    build_program version.c -o version
    read -r _ number _ < <(breakeven --version)
    [[ $(./version) == "$number $number $number" ]]
}

run_tests
