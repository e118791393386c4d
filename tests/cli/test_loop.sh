#!/usr/bin/env bash
# The loop and the pool in whole programs.
source tests/cli/lib.sh

# The sums are 2/3 n^1.5 - sqrt(n)/2 + zeta(-1/2) + 1/(24 sqrt(n)), by Euler and Maclaurin.
test_the_example_sums_and_reports_only_if_asked() {
    expect 0 "$BUILD/examples/loop"
    has out "  1000 21065.833"
    has out "100000 21081692.746"
    [[ ! -s err ]]
    BREAKEVEN_REPORT=1 BREAKEVEN_THREADS=1 expect 0 "$BUILD/examples/loop"
    has out "100000 21081692.746"
    has err "breakeven: roots: 2500 calls; no break-even up to 100k items: serial; saved about 0"
}

# Sleeping is as parallel as work can be, on however busy a machine.
test_the_report_finds_the_break_even_and_the_saving() {
    (($(nproc) > 1)) || skip
    cat >naps.c <<'C'
#include <breakeven/loop.h>
#include <unistd.h>
static void nap(void *large, uint64_t begin, uint64_t end, unsigned worker) { if (large) usleep(500 * (end - begin)); }
int main(void) {
    static be_loop loop = BE_LOOP_INIT("naps");
    for (int call = 0; call < 12; call++)
        be_loop_for(&loop, call % 2 ? 200 : 3, nap, call % 2 ? &loop : NULL);
}
C
    build_program naps.c -o naps
    BREAKEVEN_REPORT=1 BREAKEVEN_THREADS=2 expect 0 ./naps
    grep -E '^breakeven: naps: 12 calls; break-even between 3 and 200 items, 2 threads at 200; saved about [0-9.]+ m?s ' err
}

# rows CALLS [MICROSECONDS]: rows of one column and of many, in turn. It prints how many wide calls had help, and
# then the CPUs of the last helper, and the workers that there can be.
rows() {
    (($(nproc) > 1)) || skip
    cat >rows.c <<'C'
#define _GNU_SOURCE
#include <breakeven/loop.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>
static _Atomic int helped, cpus, row_us = 200;
static void nap(void *wide, uint64_t begin, uint64_t end, unsigned worker) {
    cpu_set_t mask;
    if (wide) usleep(row_us * (end - begin));
    if (wide && worker) sched_getaffinity(0, sizeof mask, &mask), cpus = CPU_COUNT(&mask), helped = 1;
}
int main(int argc, char **argv) {
    static be_loop loop = BE_LOOP_INIT("rows");
    int count = 0;
    if (argc > 2) row_us = atoi(argv[2]);
    for (int call = 0; call < atoi(argv[1]); call++, count += helped, helped = 0)
        be_loop_for_work(&loop, 64, call % 2 ? 64 * 4096 : 64, nap, call % 2 ? &loop : NULL);
    printf("%d %d %u\n", count, cpus, be_loop_workers());
    return chdir("/");
}
C
    build_program rows.c -o rows
}

test_work_tells_unlike_calls_apart_and_variables_set_the_threads() {
    rows
    read -r helped cpus _ < <(./rows 40)
    ((helped >= 10 && cpus == 1))
    read -r _ cpus _ < <(BREAKEVEN_PIN=none ./rows 40)
    ((cpus > 1))
    [[ $(OMP_NUM_THREADS=1,4 ./rows 4) == "0 0 1" && $(OMP_NUM_THREADS=1 BREAKEVEN_THREADS=2 ./rows 0) == "0 0 2" ]]
}

test_the_state_is_kept_and_a_bad_file_does_no_harm() {
    rows
    export BREAKEVEN_STATE=state BREAKEVEN_THREADS=2
    for _ in 1 2 3 4; do ./rows 20 10 >/dev/null & done
    wait
    [[ $(cat state) =~ ^"breakeven-loop-state 1 $(uname -n)"$'\n'[0-9]+" 2 "[0-9]+$ ]]
    # It starts from a file that says that no call should have threads, and soon tries them anyway.
    sed -E '2s/[0-9]+$/252/' state >serial
    cp serial state
    [[ $(./rows 6 10) == "0 "* ]]
    soon sh -c 'cp serial state && ./rows 600 10 | grep -v "^0 "'
    for damage in '1s/$/x/' '2s/ 2 / 3 /' '2s/^/1/' '2s/$/z/' d; do
        sed -E "$damage" serial >state
        ./rows 12 10 >/dev/null
        [[ $(sed -n 2p state) == *" 2 0" ]] || { echo "$damage" && false; }
        [[ $(head -1 state) == "breakeven-loop-state 1 $(uname -n)" ]]
    done
    for other in 'my thesis' 'breakeven-loop-state 2 2 x' '\0data'; do
        printf '%b\n' "$other" | tee other >state
        ./rows 4 >/dev/null
        cmp state other
    done
    rm state && mkfifo state && timeout 20 ./rows 2 >/dev/null
    BREAKEVEN_STATE=missing/state ./rows 2 >/dev/null
}

# Its one call is long enough for threads to be chosen, and too short for them to be made.
test_the_report_names_no_threads_that_never_came() {
    printf '%s\n' '#include <breakeven/loop.h>' 'int usleep(unsigned);' \
        'static void nap(void *c, uint64_t begin, uint64_t end, unsigned w) { if (end == 2) usleep(300); }' \
        'int main(void) { static be_loop loop = BE_LOOP_INIT("once"); be_loop_for(&loop, 2, nap, 0); }' >once.c
    build_program once.c -o once
    BREAKEVEN_REPORT=1 expect 0 ./once
    has err "serial;"
    lacks err threads
}

test_short_loops_within_one_long_serial_call_get_threads() {
    (($(nproc) > 1)) || skip
    cat >nested.c <<'C'
#include <breakeven/loop.h>
static _Atomic int helped;
static void inner(void *c, uint64_t begin, uint64_t end, unsigned worker) {
    for (volatile uint64_t i = begin; i < end; i++);
    helped |= worker > 0;
}
static void outer(void *c, uint64_t begin, uint64_t end, unsigned worker) {
    static be_loop loop = BE_LOOP_INIT("inner");
    for (int call = 0; call < 100000 && !helped; call++) be_loop_for(&loop, 20000, inner, 0);
}
int main(void) {
    static be_loop loop = BE_LOOP_INIT("outer");
    be_loop_for(&loop, 1, outer, 0);
    return !helped;
}
C
    build_program nested.c -o nested
    ./nested
}

test_a_forked_child_earns_its_own_pool() {
    (($(nproc) > 1)) || skip
    cat >child.c <<'C'
#include <breakeven/loop.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
static void work(void *c, uint64_t begin, uint64_t end, unsigned w) { for (volatile uint64_t i = begin; i < end; i++); }
int main(void) {
    static be_loop loop = BE_LOOP_INIT("work");
    struct stat threads;
    int status;
    for (int call = 0; call < 2000; call++) be_loop_for(&loop, 8000, work, 0);
    if (fork()) return wait(&status), status != 0;
    static be_loop own = BE_LOOP_INIT("own");
    be_loop_for(&own, 2000, work, 0);
    _exit(stat("/proc/self/task", &threads) || threads.st_nlink != 3);
}
C
    build_program child.c -o child
    ./child
}

# The sum of 1/i to 100,000 is ln(n) + gamma + 1/(2n), to ten places.
test_cpp_and_fortran_reduce_to_the_same_bits_on_any_threads() {
    cat >sum.cpp <<'C'
#include <breakeven/loop.hpp>
#include <cstring>
#include <functional>
#include <string>
int main() {
    breakeven::loop site, words, flags;
    uint64_t bits;
    for (int call = 0; call < 100; call++) {
        const double sum = site.reduce(100000, 0.0, [](uint64_t i, uint64_t end) { double s = 0; while (i < end) s += 1.0 / ++i; return s; }, std::plus<double>());
        memcpy(&bits, &sum, 8), printf("%.10f %lX\n", sum, bits);
    }
    return words.reduce(26, 1 << 20, std::string(), [](uint64_t i, uint64_t) { return std::string(1, char('a' + i)); }, std::plus<std::string>()) != "abcdefghijklmnopqrstuvwxyz" ||
           !flags.reduce(0, true, [](uint64_t, uint64_t) { return false; }, std::logical_and<bool>());
}
C
    cat >sum.f90 <<'F'
module terms
    real(8) :: inverses(100000)
contains
    recursive subroutine fill(first, last)
        integer, intent(in) :: first, last
        do i = first, last; inverses(i) = 1d0 / i; end do
    end subroutine
    recursive real(8) function add(first, last)
        integer, intent(in) :: first, last
        add = sum(inverses(first:last))
    end function
end module
program main
    use breakeven_loop
    use terms
    type(be_loop), save :: filling = be_loop("filling"), adding
    real(8) :: total
    integer :: round
    do round = 1, 100
        call be_loop_for(filling, 100000, fill)
        total = be_loop_sum(adding, 100000, add)
        print '(f0.10, 1x, z16)', total, total
    end do
    call be_loop_end(filling)
end program
F
    build_program -std=c++11 -Wall -Wextra -Werror -pedantic sum.cpp -o sum -lstdc++
    { ./sum && BREAKEVEN_THREADS=1 ./sum; } >sums
    if command -v gfortran >/dev/null; then
        gfortran -std=f2008 -Wall -Wextra -Werror -c "$ROOT/include/breakeven/loop.f90"
        gfortran -c sum.f90
        build_program sum.o loop.o -o sum -lgfortran
        BREAKEVEN_REPORT=1 ./sum >>sums 2>err
        has err "filling: 100 calls"
    fi
    [[ $(sort -u sums) =~ ^12\.0901461299\ [0-9A-F]{16}$ ]]
}

test_exceptions_reach_the_caller_after_the_workers_have_ended() {
    build_program -std=c++11 -Wall -Wextra -Werror -pedantic "$ROOT/tests/cli/throwing.cpp" -o throwing -lstdc++
    timeout 60 ./throwing
}

run_tests
