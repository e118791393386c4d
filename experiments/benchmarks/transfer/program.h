/* What the three programs share: main, which times one way of running the loop with a plain clock.
 * Each is also a plug-in, so that breakeven can measure the same loop.
 *
 *     PROGRAM serial|openmp|plan|advised|loop|tbb warm|fresh THREADS FILE SIZE [mean]
 *
 * prints the nanoseconds of one cycle: the median, or the mean after 200 cycles. A fresh cycle also
 * writes the input and reads the output. FILE is the profile for `advised`, and the shared object
 * with oneTBB's loop for `tbb`. */
#ifndef BE_EXPERIMENTS_BENCHMARKS_TRANSFER_PROGRAM_H
#define BE_EXPERIMENTS_BENCHMARKS_TRANSFER_PROGRAM_H

#include "experiments/peers/runtimes/peer.h"

#include <breakeven/loop.h>
#include <breakeven/plan.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct arrays {
    size_t n;
    float *x, *y;
    void *state;
} arrays;

extern const be_workload be_plugin;

/* Each program has these. Its input has two floats more than its output. */
static void *make_state(size_t n);
static void run_range(const arrays *data, size_t begin, size_t end);
static void openmp_loop(const arrays *data, int threads);

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static void write_input(float *x, size_t n, int step) {
    for (int i = 0; i < (int)n + 2; i++)
        x[i] = (float)((i + step) & 1023);
}

static void read_output(const float *y, size_t n) {
    int positive = 0;
    for (size_t i = 0; i < n; i++)
        positive += y[i] > 0;
    volatile int kept = positive;
    (void)kept;
}

static be_status set_up(be_job *job, be_error *error) {
    (void)error;
    write_input(job->buffers[0], job->size, 0);
    job->state = make_state(job->size);
    return BE_OK;
}

static void tear_down(be_job *job) {
    free(job->state);
}

#define PLUGIN(title, function, largest)                                                           \
    BE_PLUGIN = {BE_WORKLOAD_HEADER,        .name = (title),                                       \
                 .default_size = (largest), .buffers = {{BE_INPUT, 4, 8}, {BE_OUTPUT, 4, 0}},      \
                 .setup = set_up,           .teardown = tear_down,                                 \
                 .range = (function)}

typedef struct way {
    bool fresh, openmp, loop;
    int threads;
    be_plan *plan;
    const be_peer *tbb;
} way;

static void loop_range(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    run_range(context, begin, end);
}

static double time_cycles(const way *how, const arrays *data, int cycles) {
    static be_loop loop = BE_LOOP_INIT("transfer");
    void *const buffers[] = {data->x, data->y};
    const be_job job = {
        .size = data->n, .units = data->n, .buffers = {data->x, data->y}, .state = data->state};
    const double start_ns = now_ns();
    for (int step = 0; step < cycles; step++) {
        if (how->fresh)
            write_input(data->x, data->n, step);
        if (how->plan)
            be_plan_run(how->plan, buffers, NULL, NULL);
        else if (how->openmp)
            openmp_loop(data, how->threads);
        else if (how->loop)
            be_loop_for(&loop, data->n, loop_range, (void *)data);
        else if (how->tbb)
            how->tbb->run(&(be_peer_call){.job = &job, .range = be_plugin.range});
        else
            run_range(data, 0, data->n);
        if (how->fresh)
            read_output(data->y, data->n);
    }
    return now_ns() - start_ns;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_cycle_ns(const way *how, const arrays *data) {
    int cycles = 1;
    /* New threads may need a few scheduler ticks to reach CPUs of their own, and the last cache
     * several passes to fill. */
    for (const double end_ns = now_ns() + 15e6; now_ns() < end_ns;)
        cycles *= time_cycles(how, data, cycles) < 2e5 ? 2 : 1;
    double times_ns[5];
    for (size_t i = 0; i < 5; i++)
        times_ns[i] = time_cycles(how, data, cycles) / cycles;
    qsort(times_ns, 5, sizeof *times_ns, ascending);
    return times_ns[2];
}

/* Another runtime's threads also get the time that they need to spread. */
static double mean_cycle_ns(const way *how, const arrays *data) {
    const double end_ns = now_ns() + (how->tbb || (how->openmp && how->threads > 1) ? 15e6 : 0);
    double warm_up_ns = time_cycles(how, data, 200), total_ns = 0;
    while (now_ns() < end_ns)
        warm_up_ns = time_cycles(how, data, 200);
    int cycles = 0;
    for (const int batch = warm_up_ns < 1e5 ? 2000 : 200; total_ns < 10e6; cycles += batch)
        total_ns += time_cycles(how, data, batch);
    return total_ns / cycles;
}

static be_status time_size(char **argv, const be_profile *profile, size_t n, be_error *error) {
    const size_t bytes = (n + 1026) / 1024 * 4096;
    arrays data = {n, aligned_alloc(4096, bytes), aligned_alloc(4096, bytes), make_state(n)};
    way how = {.fresh = strcmp(argv[2], "fresh") == 0,
               .openmp = strcmp(argv[1], "openmp") == 0,
               .loop = strcmp(argv[1], "loop") == 0,
               .threads = (int)strtol(argv[3], NULL, 10)};
    if (strcmp(argv[1], "tbb") == 0 && !(how.tbb = dlsym(dlopen(argv[4], RTLD_NOW), "loop")))
        abort();
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.state = data.state;
    options.threads = (unsigned)how.threads;
    options.cache = argv[2];
    if (strcmp(argv[1], "plan") == 0)
        options.executor = "pool";
    if (strcmp(argv[1], "advised") == 0)
        options.tuning = be_profile_find(profile, be_plugin.name);
    const be_status status = options.executor || options.tuning
                                 ? be_plan_create(&be_plugin, n, &options, &how.plan, error)
                                 : BE_OK;
    if (options.tuning && how.plan && strcmp(be_plan_config(how.plan)->executor, "serial") == 0) {
        be_plan_destroy(how.plan); /* the advice is to leave the loop as it is */
        how.plan = NULL;
    }
    if (status == BE_OK) {
        write_input(data.x, n, 0);
        printf("%.1f\n", (argv[6] ? mean_cycle_ns : median_cycle_ns)(&how, &data));
    }
    be_plan_destroy(how.plan);
    free(data.x), free(data.y), free(data.state);
    return status;
}

int main(int argc, char **argv) {
    be_error error = {"usage: PROGRAM WAY CACHE THREADS FILE SIZE [mean]"};
    be_profile *profile = NULL;
    be_status status = argc == 6 || argc == 7 ? BE_OK : BE_INVALID;
    if (status == BE_OK && strcmp(argv[1], "advised") == 0)
        status = be_profile_load(argv[4], &profile, &error);
    if (status == BE_OK)
        status = time_size(argv, profile, strtoul(argv[5], NULL, 10), &error);
    be_profile_free(profile);
    if (status != BE_OK)
        fprintf(stderr, "%s\n", error.message);
    return status != BE_OK;
}

#endif
