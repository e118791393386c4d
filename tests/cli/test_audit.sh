#!/usr/bin/env bash
# What `audit` sees and says. Its estimates are tested on made-up traces, in test_audit.c.
# shellcheck disable=SC2016
. tests/cli/lib.sh

BENCHMARK=$ROOT/experiments/benchmarks/audit

audit() { expect "${status:-0}" breakeven audit --budget 1ms --allow-noise --out run "$@"; }

# has_cost KIND FILE CONDITION: at the line that is marked as planted.
has_cost() {
    holds "any(.costs[]; .kind == \"$1\" and .line == $(grep -n planted "$2" | cut -d: -f1) and (.file | endswith(\"${2##*/}\")) and $3)"
}

two_teams() {
    cat >app.cpp <<'C'
#include <future>
#include <thread>
#include <vector>
template <class F> static void start(std::vector<std::thread> &team, F work) { team.emplace_back(work); }
void crew(int count) {
    std::vector<std::thread> team;
    while (count--) start(team, [] {});
    for (auto &thread : team) thread.join();
}
int main() {
    for (int i = 0; i < 50; i++) {
        std::thread([] {}).join();
        std::thread([] {}).join(), crew(3);
        if (i % 5 == 0) std::async(std::launch::async, [] {}).get();
    }
}
C
    "$@" app.cpp -pthread -o app
}

test_threads_are_counted_at_the_users_lines_through_scripts() {
    local flags
    for flags in "c++ -O0" "c++ -O2" "clang++ -O2 -gdwarf-4"; do
        command -v "${flags%% *}" >/dev/null || continue
        # shellcheck disable=SC2086
        two_teams $flags -g
        audit --json -- sh -c './app; ./app'
        holds '.threads_created == 520 and .wall_ns > 0'
        holds '[.costs[] | select(.kind == "thread-create") | [.line, .calls]] | sort == [[4, 300], [12, 100], [13, 100], [14, 20]]'
        holds 'all(.costs[]; .ns <= $ARGS.named.wall and (.saving_ns // 0) <= .ns and (.remedy | length) > 0)' --argjson wall "$(jq .wall_ns out)"
    done
}

test_without_debug_information_a_cost_has_a_function_or_a_module() {
    two_teams c++ -O0
    audit --json -- ./app
    holds '[.costs[] | select(.kind == "thread-create") | [.file, (.function | sub(".*start<.*"; "start")), .calls]] | sort == [[null, "main", 10], [null, "main", 50], [null, "main", 50], [null, "start", 150]]'
    strip app
    audit --json -- ./app
    holds '[.costs[] | select(.kind == "thread-create")] | all(.module | endswith("/app")) and (map(.calls) | add) == 260'
}

test_each_kind_of_cost_is_found_at_its_line() {
    cat >app.c <<'C'
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t held;
static int hold(void *unused) {
    pthread_mutex_lock(&lock), sem_post(&held), usleep(300000), pthread_mutex_unlock(&lock);
    return 0;
}
int main(void) {
    thrd_t holder;
    sem_init(&held, 0, 0), pthread_barrier_init(&barrier, NULL, 1);
    thrd_create(&holder, hold, NULL), sem_wait(&held);
    pthread_mutex_lock(&lock);
    thrd_join(holder, NULL);
    for (int i = 0; i < 7; i++) pthread_barrier_wait(&barrier);
    for (int i = 0; i < 6; i++) free(memset(malloc(40 << 20), 1, 40 << 20));
    for (int i = 0; i < 6; i++) memset(malloc(1 << 20), 1, 1 << 20); /* and is kept */
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++) usleep(1);
}
C
    cc -g -fopenmp app.c -o app
    audit --json -- ./app
    holds '[.costs[] | select(.line and .line != 23 and ([.kind, .line] | IN(["wait", 17], ["thread-create", 22]) | not)) | [.kind, .line, .calls]] | sort == [["lock", 18, 1], ["page-faults", 21, 5], ["thread-create", 17, 1], ["wait", 20, 7]]'
    holds 'any(.costs[]; [.kind, .line, .calls] == ["openmp", 23, 1])'
}

# Sleeping stands for work, so that the shares are the same on any machine.
contenders() {
    cat >app.c <<'C'
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *contend(void *unused) {
    pthread_mutex_lock(&lock), usleep(200000), pthread_mutex_unlock(&lock);
    return NULL;
}
static void *work(void *length) { return usleep(atoi(length)), NULL; }
static void *lead(void *length) {
    pthread_t team[3];
    pthread_create(&team[0], NULL, contend, NULL), pthread_create(&team[1], NULL, contend, NULL);
    pthread_create(&team[2], NULL, work, length);
    for (int i = 0; i < 3; i++) pthread_join(team[i], NULL);
    return NULL;
}
int main(int argc, char **argv) { lead(argv[1]); }
C
    cc -g -pthread app.c -o app
}

test_a_saving_follows_the_critical_path() {
    contenders
    audit --json -- ./app 0
    holds '.costs[0].kind == "lock" and .costs[0].saving_ns / .wall_ns > 0.3'
    audit --json -- ./app 800000
    holds '.costs[] | select(.kind == "lock") | .ns > 0 and (.saving_ns // 0) < .ns / 4'
}

test_idle_threads_and_too_many_busy_ones_are_named() {
    cat >app.c <<'C'
#include <pthread.h>
#include <time.h>
#include <unistd.h>
static void *idle(void *unused) { return pause(), NULL; }
static void *busy(void *unused) {
    for (struct timespec own = {0}; own.tv_nsec < 60000000;) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return NULL;
}
int main(void) {
    pthread_t team[6];
    for (int i = 0; i < 3; i++) pthread_create(team, NULL, idle, NULL);
    for (int i = 0; i < 6; i++) pthread_create(team + i, NULL, busy, NULL);
    for (int i = 0; i < 6; i++) pthread_join(team[i], NULL);
}
C
    cc -g -pthread app.c -o app
    [[ -e /proc/self/schedstat ]] || skip
    expect 0 taskset -c "$(taskset -pc $$ | grep -oE '[0-9]+$')" "$BUILD/breakeven" audit --budget 1ms --out run -- ./app
    has out "the 3 threads that app.c:11 in main creates are idle"
    grep -qE 'on average [2-6](\.[0-9]+)? threads are ready to run, on only 1 CPU\.' out
}

test_what_cannot_be_seen_is_shown_as_such() {
    echo 'int usleep(int); int main(void) { return usleep(200000); }' | cc -static -xc - -o alone
    audit --json -- ./alone
    holds '.unexplained_ns == .wall_ns and .costs == [] and any(.summary[]; contains("linked statically")) and all(.summary[]; contains("little overhead") | not)'
    for command in './alone; true' 'exec ./alone' 'sleep 0.2'; do
        audit --json -- sh -c "$command"
        holds '.unexplained_ns / .wall_ns > 0.7 and any(.summary[]; contains("is unexplained"))'
    done
    CUDA_INJECTION64_PATH=/another/profiler.so audit -- sh -c 'echo $CUDA_INJECTION64_PATH >>seen'
    has out "another profiler"
    [[ $(sort -u seen) == /another/profiler.so ]]
}

test_a_program_with_little_overhead_is_told_just_that() {
    echo 'int main(void) { for (volatile int i = 0; i < 2e8; i++); }' | cc -xc - -o app
    audit -- ./app
    [[ $(grep -v 'rough\|^Warning' out | grep -c '[a-z]') == 2 ]] || { cat out && false; }
    has out "the program has little overhead"
    lacks out "estimated saving"
}

test_report_and_compare_take_the_folder_and_the_trace_is_whole() {
    two_teams c++ -g
    mv app $'a"<b>\\\xff'
    audit --json -- $'./a"<b>\\\xff'
    cp out first.json && cp -r run before
    has run/report.html "app.cpp:4"
    has run/audit-timeline.svg "creating"
    lacks run/report.html "<b>\\"
    jq -e '[.traceEvents[] | select(.cat == "thread-create" and (.name | contains("app.cpp:12")) and .dur > 0)] | length == 50' run/trace.json >/dev/null
    jq -e '[.traceEvents[] | select(.cat == "thread").tid] | unique | length == 261' run/trace.json >/dev/null
    expect 0 breakeven report run --json
    holds '.experiments[0].costs == $ARGS.named.first[0].costs' --slurpfile first first.json
    audit -- true
    expect 0 breakeven compare before run --json --out compared
    holds '.comparisons[0] | .rows[0].label == "a run" and any(.costs[]; .kind == "thread-create" and .before_ns > 0 and .after_ns == 0)'
}

# It is slow unless malloc is told to keep its memory.
test_try_races_what_the_findings_point_to_and_prints_a_command_that_runs() {
    cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    for (int i = 0; i < 3; i++) free(memset(malloc(33 << 20), 1, 33 << 20));
    usleep(getenv("MALLOC_TRIM_THRESHOLD_") ? 0 : 150000);
    printf("%s\n", argv[1]);
}
C
    cc -g app.c -o app
    audit --try --json -- ./app '{threads} $x'
    holds '.tried | length == 1 and .[0].low <= .[0].ratio and .[0].ratio <= .[0].high and .[0].high < 1'
    holds '.command | startswith("MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=")'
    [[ $(sh -c "$(jq -r .command out)") == '{threads} $x' ]]
    audit --try --json -- sh -c './app same; echo $MALLOC_MMAP_MAX_'
    holds '.tried == [] and (.command | startswith("sh -c")) and any(.notes[]; .why | contains("prints something else"))'
    audit --try --json -- sleep 0.01
    holds '.tried == [] and .command == "sleep 0.01"'
}

test_bad_usage_names_the_cause() {
    refuses 2 "name a command after --" audit ./app
    refuses 2 "name a command after --" audit --
    refuses 1 "cannot run ./missing" audit --out run -- ./missing
    status=1 audit -- sh -c 'echo oh >&2; exit 3'
    has err "exit status 3: oh"
    audit --ok-status 3 -- sh -c 'exit 3'
    echo input >file
    audit --stdin file -- grep -q input
}

# A stand-in for the driver and CUPTI, so that their path through the probe is tested without a GPU.
stand_in_for_cupti() {
    local real
    real=$(grep -aom1 '/[^[:cntrl:]]*/libcupti\.so\.[0-9]*' "$BUILD/probe.so") || skip
    cat >cupti.c <<'C'
#include <cupti.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static const char *names[] = {0, "cuDevicePrimaryCtxRetain", "cuMemAlloc_v2", "cuMemFree_v2", "cuLaunchKernel", "cuCtxSynchronize", "cuMemcpyHtoD_v2", "cuCtxGetDevice"};
static CUpti_CallbackFunc callback;
static CUpti_TimestampCallbackFunc now;
static CUpti_BuffersCallbackCompleteFunc deliver;
static union { CUpti_ActivityKernel8 kernel; CUpti_ActivityMemcpy5 copy; } records[100];
static int enabled[8], count, next;
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *s, CUpti_CallbackFunc f, void *u) { return callback = f, getenv("TAKEN") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : 0; }
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle s) { return 0; }
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain d, uint32_t id, const char **name) { return id > 7 || !(*name = names[id]); }
CUptiResult cuptiEnableCallback(uint32_t on, CUpti_SubscriberHandle s, CUpti_CallbackDomain d, CUpti_CallbackId id) { return !(enabled[id] = on); }
CUptiResult cuptiGetResultString(CUptiResult r, const char **text) { return 1; }
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc f) { return !(now = f); }
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc r, CUpti_BuffersCallbackCompleteFunc f) { return !(deliver = f); }
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return 0; }
CUptiResult cuptiActivityGetNextRecord(uint8_t *b, size_t n, CUpti_Activity **record) { return *record = (void *)&records[next], next++ == count; }
CUptiResult cuptiActivityFlushAll(uint32_t flag) { return deliver(0, 0, malloc(1), 1, 1), 0; }
void cuda(int id, uint64_t first, uint64_t second, uint64_t third) {
    static uint32_t calls;
    if (!calls++ && getenv("CUDA_INJECTION64_PATH")) ((int (*)(void))dlsym(dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection"))();
    if (!enabled[id]) return;
    CUpti_CallbackData call = {.functionParams = (uint64_t[]){first, second, third}, .functionReturnValue = &(CUresult){0}, .correlationId = calls};
    callback(0, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
    const uint64_t start = now();
    usleep(100);
    if (id == 4) records[count++].kernel = (CUpti_ActivityKernel8){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .start = start, .end = start + 10, .correlationId = calls};
    if (id == 6) records[count++].copy = (CUpti_ActivityMemcpy5){.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .start = start, .end = now(), .correlationId = calls, .bytes = third, .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE};
    call.callbackSite = CUPTI_API_EXIT;
    callback(0, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
}
C
    cc -shared -fPIC -I"${real%/*}/../include" cupti.c -Wl,-soname,"${real##*/}" -o "${real##*/}"
    cc -g app.c "./${real##*/}" -Wl,-rpath,"$PWD" -o app
}

test_cudas_calls_are_found_at_their_lines_or_the_cause_is_given() {
    cat >app.c <<'C'
#include <stdint.h>
void cuda(int id, uint64_t first, uint64_t second, uint64_t third);
int main(void) {
    uint64_t block = 4096;
    cuda(1, 0, 0, 0);
    for (int i = 0; i < 9; i++) {
        cuda(2, (uint64_t)&block, 8, 0);
        cuda(6, block, 8192, 1 << 20);
        cuda(4, 0, 0, 0), cuda(4, 0, 0, 0);
        cuda(5, 0, 0, 0);
        cuda(3, block, 0, 0), cuda(7, 0, 0, 0);
    }
}
C
    stand_in_for_cupti
    audit --json -- ./app
    holds '[.costs[] | select(.kind | startswith("cuda")) | [.line, .kind, .calls, .pageable_bytes]] | sort == [[5, "cuda-start", 1, null],
        [7, "cuda-alloc", 9, null], [8, "cuda-copy", 9, 9437184], [9, "cuda-launch", 18, null], [10, "cuda-sync", 9, null]]'
    has run/audit-timeline.txt "stream 0"
    TAKEN=1 audit -- ./app
    has out "another profiler is using CUPTI"
}

# on_gpu KIND: audits the benchmark's program, cut to a hundredth of its steps.
on_gpu() {
    need_gpu
    sed -E 's/(step < [0-9]+)00;/\1;/; s/step < 150;/step < 5;/' "$BENCHMARK/$1.cu" >app.cu
    "${NVCC:-nvcc}" -arch=native "${@:2}" -g -I"$BENCHMARK" app.cu -o app
    ./app >printed
    audit --json -- sh -c './app >>printed'
    [[ $(sort -u printed | wc -l) == 1 ]]
    holds 'all(.limits[]; contains("rough")) and .kernel_ns > 0'
}

test_gpu_start_is_a_cost_and_fewer_connections_are_tried() {
    on_gpu cuda-start
    holds '.costs[0].kind == "cuda-start"'
    has_cost cuda-start app.cu '.calls == 1'
    audit --try --json -- ./app
    holds 'any(.tried[]; .change == "CUDA_DEVICE_MAX_CONNECTIONS=1")'
}

test_gpu_allocation_is_found_through_thrust() {
    on_gpu cuda-alloc
    has_cost cuda-alloc app.cu '.calls == 40 and .saving_ns > 0'
}

test_gpu_launches_and_synchronising_have_their_lines() {
    on_gpu cuda-sync -O2
    has_cost cuda-sync app.cu '.calls == 700 and .saving_ns > 0'
    has run/audit-timeline.txt stream
    jq -e '[.traceEvents[] | select(.cat == "kernel" and (.name | contains("app.cu")))] | length == 700' run/trace.json >/dev/null
    on_gpu cuda-launch
    has_cost cuda-launch app.cu '.calls == 3000'
}

test_gpu_copies_say_whether_they_were_pageable() {
    on_gpu cuda-copy
    has_cost cuda-copy app.cu '.calls == 5 and .bytes == 5 * 67108864 and .pageable_bytes == .bytes'
    on_gpu cuda-copy -DMENDED=1
    has_cost cuda-copy app.cu '.bytes == 5 * 67108864 and .pageable_bytes == null and .saving_ns == null'
}

test_gpu_the_rest_works_when_cupti_is_taken_or_missing() {
    need_gpu
    cat >app.cu <<'C'
#include <cupti.h>
#include <thread>
static void ignore(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *) {}
int main() {
#ifdef TAKEN
    CUpti_SubscriberHandle mine;
    if (cuptiSubscribe(&mine, ignore, nullptr)) return 1;
#endif
    std::thread([] {}).join(); /* planted */
    return cudaFree(nullptr);
}
C
    "${NVCC:-nvcc}" -g -DTAKEN app.cu -lcupti -o app
    audit --json -- ./app
    holds 'any(.summary[]; contains("another profiler"))'
    has_cost thread-create app.cu '.calls == 1'
    cc -shared -xc /dev/null -o "$(ldd app | grep -om1 'libcupti[^ ]*' | head -1)"
    "${NVCC:-nvcc}" -g app.cu -o app
    LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-} audit --json -- ./app
    holds 'any(.summary[]; contains("CUPTI cannot be loaded"))'
    has_cost thread-create app.cu '.calls == 1'
}

run_tests
