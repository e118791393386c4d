#!/usr/bin/env bash
# The probe never changes what a program does, and keeps what it has recorded.
# shellcheck disable=SC2016
. tests/cli/lib.sh

audit() { expect "${status:-0}" breakeven audit --budget 1ms --allow-noise --json --out run "$@"; }
regions() { expect 0 breakeven tune --threads 1,2 --regions --budget 1ms --allow-noise --json --out run "$@"; }

# unchanged COMMAND...: it prints the same, and ends in the same way, plainly and watched.
unchanged() {
    rm -f printed
    audit --timeout 60s -- sh -c '{ "$@" 2>&1; echo "status $?"; } | tr "\n" " " >>printed; echo >>printed' sh "$@"
    [[ $(wc -l <printed) == 2 && $(sort -u printed | wc -l) == 1 ]] || { cat printed && false; }
}

summing_module() {
    cat >module.c <<'C'
long total(void) {
    long sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < 1000; i++) sum += i;
    return sum;
}
C
    cc -g -fopenmp -fPIC -c module.c
}

test_a_region_goes_to_the_runtime_that_its_module_is_bound_to() {
    summing_module
    sed 's/libgomp\.so\.1/libgomq.so.1/' "$(cc -print-file-name=libgomp.so.1)" >libgomq.so.1
    cc -shared module.o libgomq.so.1 -Wl,-rpath,"$PWD" -o module.so
    cc -shared module.o -o underlinked.so
    echo 'long total(void), (*keep)(void) = total;' | cc -shared -fPIC -xc - -xnone -Wl,--no-as-needed ./underlinked.so libgomq.so.1 -Wl,-rpath,"$PWD" -o parent.so
    cat >host.c <<'C'
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    if (strchr(argv[2], 'b')) dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
    long (*total)(void) = dlsym(dlopen(argv[1], strchr(argv[2], 'l') ? RTLD_LAZY : RTLD_NOW), "total");
    if (strchr(argv[2], 'a')) dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
    printf("%ld\n", total());
}
C
    cc host.c -ldl -o host
    # The system's runtime is loaded before or after the module, which is bound lazily or now.
    unchanged sh -c 'for how in n l na la nb lb; do ./host ./module.so $how; ./host ./parent.so $how; done'
    [[ $(grep -o 499500 printed | wc -l) == 24 ]]
    holds '[.costs[] | select(.kind == "openmp").calls] | add == 12'
}

test_a_constructor_may_wait_for_threads_that_are_watched() {
    summing_module
    cat >early.c <<'C'
#include <pthread.h>
#include <stdio.h>
long total(void);
static void *add_up(void *unused) { return printf("%ld\n", total()), NULL; }
__attribute__((constructor)) static void start(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, add_up, NULL), pthread_join(thread, NULL);
}
C
    cc -g -shared -fPIC -fopenmp early.c module.o -o early.so
    echo 'void *dlopen(const char *, int); int main(void) { return !dlopen("./early.so", 1); }' | cc -xc - -ldl -o loads
    echo 'int main(void) { return 0; }' | cc -xc - -xnone -Wl,--no-as-needed ./early.so -o links
    for host in loads links; do
        unchanged "./$host"
        has printed "499500 status 0"
        holds 'any(.costs[]; .kind == "thread-create" and .line == 7)'
    done
}

test_a_site_keeps_its_identity_when_modules_come_and_go() {
    for name in one two; do
        printf 'void %s(void) {\n#pragma omp parallel\n__asm__ volatile("");\n}\n' $name >$name.c
        cc -g -O1 -fopenmp -fPIC -shared $name.c -o $name.so
    done
    cat >host.c <<'C'
#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>
static void use(const char *file, const char *name, int calls) {
    void *library = dlopen(file, RTLD_NOW);
    void (*work)(void) = dlsym(library, name);
    chdir("/");
    while (calls--) work();
    dlclose(library);
}
int main(int argc, char **argv) {
    omp_get_max_threads();
    use("./one.so", "one", 3), use(argv[1], "two", 20), use(argv[2], "one", 4);
}
C
    cc -fopenmp -w host.c -ldl -o host
    OMP_WAIT_POLICY=passive regions -- sh -c 'cp one.so copy$$.so; ./host "$PWD/two.so" "$PWD/copy$$.so"; rm copy$$.so'
    holds '[.regions[] | [.function, .line, .calls]] | sort == [["one", 2, 7], ["two", 2, 20]]'
}

test_calls_within_calls_and_processes_side_by_side_are_not_added_up() {
    cat >app.c <<'C'
#include <unistd.h>
static void halve(int depth) {
    if (!depth) { usleep(6000); return; }
#pragma omp parallel for
    for (int side = 0; side < 2; side++) halve(depth - 1);
}
int main(void) { halve(4); }
C
    cc -g -fopenmp app.c -o app
    OMP_WAIT_POLICY=passive regions -- sh -c './app & ./app & ./app & ./app; wait'
    holds '.regions[0].by_threads[0] as $one | $one.calls < 30 and $one.time_ns > 90e6 and $one.time_ns < 2 * .measurements[0].median_ns'
}

test_older_and_other_ways_into_a_region_are_seen() {
    cat >old.c <<'C'
#include <omp.h>
#include <stdio.h>
void GOMP_parallel_start(void (*)(void *), void *, unsigned), GOMP_parallel_end(void);
static void body(void *sum) { __atomic_fetch_add((int *)sum, 1 + omp_get_thread_num(), __ATOMIC_RELAXED); }
int main(void) {
    int sum = 0;
    for (int i = 0; i < 5; i++) GOMP_parallel_start(body, &sum, 3), body(&sum), GOMP_parallel_end();
    return sum != 30;
}
C
    cc -g -fopenmp old.c -o old
    regions -- ./old
    holds '[.regions[] | [.line, .calls, .own_threads]] == [[4, 5, 3]]'
}

# wide COUNT: a region that shares so many variables.
wide() {
    printf 'int main(void) { int %s sum;\n#pragma omp parallel num_threads(3)\n#pragma omp single\nsum = %s 0; return sum != %d; }' \
        "$(seq "$1" | sed 's/.*/v& = &,/')" "$(seq -f 'v%g +' "$1")" $(($1 * ($1 + 1) / 2)) | clang -fopenmp=libomp -xc - -o "wide$1"
}

test_clang_passes_any_number_of_variables_and_its_own_thread_count() {
    wide 1 || skip
    wide 7 && wide 20 && wide 200 && wide 700
    regions -- sh -c './wide1 && ./wide7 && ./wide20 && ./wide200 && ./wide700'
    holds '[.regions[] | [.calls, .own_threads]] == [range(4) | [1, 3]]'
}

test_programs_with_sanitizers_or_plans_are_watched() {
    cat >app.c <<'C'
#include <breakeven/plan.h>
#include <stdio.h>
#include <stdlib.h>
static void bump(const be_range *r) { for (uint64_t i = r->begin; i < r->end; i++) __atomic_fetch_add((int *)r->buffers[0] + i, 1, __ATOMIC_RELAXED); }
static const be_workload workload = {BE_WORKLOAD_HEADER, .name = "bump", .buffers = {{BE_INOUT, sizeof(int), 0}}, .range = bump};
int main(void) {
    int *cells = calloc(100000, sizeof *cells), sum = 0;
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = "openmp", options.threads = 2;
    be_plan *plan;
    be_error error;
    if (be_plan_create(&workload, 100000, &options, &plan, &error) || be_plan_run(plan, (void *[]){cells}, NULL, &error)) return 2;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < 100000; i++) sum += cells[i];
    printf("%d\n", sum), be_plan_destroy(plan), free(cells);
}
C
    build_program -g -fopenmp -fsanitize=address app.c -o app
    unchanged ./app
    has printed "100000 status 0"
    holds 'any(.costs[]; .kind == "openmp" and .line == 13)'
}

test_every_way_to_end_leaves_the_program_as_it_is_and_the_records_readable() {
    cat >app.c <<'C'
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t posted;
static void *quit(void *result) { pthread_exit(result); }
static void start(int count) {
    for (pthread_t thread; count--;) pthread_create(&thread, NULL, quit, NULL), pthread_join(thread, NULL);
}
static void unlock(void *unused) { printf("unlocked %d\n", pthread_mutex_unlock(&lock)); }
static void *stay(void *unused) {
    pthread_cancel(pthread_self());
    errno = 77, free(malloc(1 << 20)), pthread_mutex_lock(&lock);
    const int kept = errno, again = pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, NULL);
    if (kept == 77 && again == EDEADLK) pthread_cond_wait(&never, &lock);
    pthread_cleanup_pop(0);
    return NULL;
}
static void post(int signal) { sem_post(&posted); }
int main(int argc, char **argv) {
    pthread_attr_t small;
    pthread_t thread;
    void *result;
    setbuf(stdout, NULL), start(3);
    pthread_attr_init(&small), pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    pthread_create(&thread, &small, stay, NULL), pthread_join(thread, &result);
    sem_init(&posted, 0, 0), signal(SIGUSR1, post), raise(SIGUSR1), sem_wait(&posted);
    printf("cancelled %d, next file %d\n", result == PTHREAD_CANCELED, dup(1));
    if (!fork()) start(4), _exit(0);
    if (!vfork()) _exit(0);
    while (wait(NULL) > 0) continue;
    if (!strcmp(argv[1], "exec")) execl(argv[0], argv[0], "_exit", NULL);
    if (!strcmp(argv[1], "pthread_exit")) pthread_exit(NULL);
    if (!strcmp(argv[1], "_exit")) _exit(5);
    raise(atoi(argv[1]));
}
C
    cc -g -pthread app.c -o app
    ulimit -c 0
    for way in _exit:5:7 exec:5:14 pthread_exit:0:7 9:137:7 11:139:7; do
        IFS=: read -r how code threads <<<"$way"
        unchanged ./app "$how"
        has printed "unlocked 0 cancelled 1"
        has printed "status $code"
        holds "[.costs[] | select(.kind == \"thread-create\" and .line == 16).calls] == [$threads]"
    done
    status=1 audit -- ./app 11
    has err "crashed (Segmentation fault)"
    holds '.threads_created == 8'
}

test_special_mutexes_and_threadsanitizer_see_no_difference() {
    cat >app.c <<'C'
#include <pthread.h>
#include <stdio.h>
static pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER, robust;
static int count;
static void *add(void *unused) {
    for (int i = 0; i < 1000; i++) pthread_mutex_lock(&plain), count++, pthread_mutex_unlock(&plain);
    return NULL;
}
static void *die(void *unused) { return pthread_mutex_lock(&robust), NULL; }
int main(int argc, char **argv) {
    pthread_t thread;
    pthread_mutexattr_t kind;
    pthread_create(&thread, NULL, add, NULL), add(NULL), pthread_join(thread, NULL);
    if (argc == 1) return count != 2000;
    pthread_mutexattr_init(&kind), pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST), pthread_mutex_init(&robust, &kind);
    pthread_create(&thread, NULL, die, NULL), pthread_join(thread, NULL);
    printf("%d", pthread_mutex_lock(&robust)), pthread_mutex_unlock(&robust);
    for (int i = 0; i < 3; i++) printf(" %d", pthread_mutex_lock(&robust));
}
C
    cc -pthread app.c -o app
    unchanged timeout 10 ./app robust
    for compiler in gcc clang; do
        { $compiler -fsanitize=thread app.c -o app && setarch -R ./app; } || continue
        unchanged setarch -R ./app
    done
}

test_a_recursive_program_cannot_fill_the_table() {
    cat >app.c <<'C'
#include <pthread.h>
static pthread_barrier_t barrier;
static void left(int depth), right(int depth);
static void step(int depth) { depth ? left(depth - 1), right(depth - 1) : (void)pthread_barrier_wait(&barrier); }
static void left(int depth) { step(depth); }
static void right(int depth) { step(depth); }
int main(void) { pthread_barrier_init(&barrier, NULL, 1), step(17); }
C
    cc -g -pthread app.c -o app
    audit -- ./app
    holds 'all(.limits[]; contains("full") | not) and [.costs[] | [.kind, .line, .calls]] == [["wait", 4, 131072]]'
}

test_debug_information_is_never_asked_of_the_network() {
    strace -o /dev/null true || skip
    summing_module
    echo 'long total(void); int main(void) { return total() != 499500; }' | cc -fopenmp -xc - -xnone module.o -s -o app
    DEBUGINFOD_URLS=file://$PWD/server ASAN_OPTIONS=detect_leaks=0 expect 0 strace -f -e trace=file -o calls "$BUILD/breakeven" \
        audit --try --budget 1ms --out run -- sh -c './app; echo $DEBUGINFOD_URLS >>seen'
    lacks calls "$PWD/server"
    lacks calls debuginfod_client
    [[ $(sort -u seen) == "file://$PWD/server" ]]
}

run_tests
